import re

import pytest
from playwright.sync_api import expect
from provider import Says

from carre.engine import Ledger

pytestmark = pytest.mark.real


def test_a_call_in_the_console(serve, page):
    _, link = serve()
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(link)
    expect(page.get_by_label("Message")).to_be_focused()

    def say(text):
        page.keyboard.press("Alt+c")
        page.keyboard.type(f"{text}\n")
        expect(page.locator("#log > :last-child")).to_have_class("theirs")
        return page.locator("#log > :last-child")

    expect(say("0042-abcde wants to cancel")).to_contain_text("price sensitivity")
    expect(page.locator("#script")).to_contain_text("8% off")
    expect(say("she won't sign anything")).not_to_contain_text("year contract")
    expect(page.locator("#offers")).not_to_contain_text("contract")
    expect(say("autopay accepted")).to_contain_text("Recorded")
    expect(page.locator("#history")).to_contain_text("accepted automatic card payments")

    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#history")).to_have_count(0)
    page.reload()
    page.get_by_label("Find by id").fill("0042-abcde")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="No contract at all").first.click()
    expect(page.locator("#offers")).not_to_contain_text("contract")
    assert Ledger().export()["outcome"].tolist() == ["accepted", "undone", "declined"]

    page.get_by_text("What would it take?").click()
    expect(page.locator("#routes li").first).to_contain_text("risk after")
    page.get_by_label("Get the risk below").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator("#routes")).to_contain_text("No allowed changes get the risk below 1%")

    page.get_by_text("Profile and what-if").click()
    page.get_by_role("combobox", name="contract").select_option("Two year")
    expect(page.locator(".what-if output")).to_contain_text("→")

    page.get_by_role("button", name="Do not contact").click()
    expect(page.locator("#campaign")).to_contain_text("never call them first")
    assert Ledger().history("0042-ABCDE")[-1].outcome == "opted_out"
    page.get_by_role("button", name="Allow contact").click()
    expect(page.locator("#campaign")).to_have_count(0)

    page.set_viewport_size({"width": 380, "height": 700})
    page.keyboard.press("Alt+s")
    page.keyboard.insert_text("<img")
    expect(page.locator("#calls li")).to_have_text([re.compile("^<img")])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#card h1")).to_have_text("<img src=x onerror=alert(1)>/1")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert all(url.startswith(link.partition("?")[0]) for url in requested)


def test_the_card_does_not_wait_for_the_model(serve, page, provider):
    provider.says(Says("They pay $95.50 a month, so offer 8% off.", stall=2))
    _, link = serve(*provider.options)
    page.goto(link.partition("?")[0])
    page.get_by_label("Your token").fill(link.partition("=")[2])
    page.keyboard.press("Enter")
    page.get_by_label("Find by id").fill("0042-abcde")
    page.keyboard.press("Enter")
    expect(page.locator("#explanation")).to_contain_text("a pattern that suggests")
    expect(page.locator("#explanation")).to_contain_text("so offer 8% off", timeout=15_000)
