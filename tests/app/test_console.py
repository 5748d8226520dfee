import re

import pytest
from playwright.sync_api import expect
from provider import Says

from carre.engine import Ledger
from carre.engine.ledger import Staff

pytestmark = [pytest.mark.real, pytest.mark.downloads]

ID, OTHER = "0042-ABCDE", "SYNTHETIC-3"


def say(page, text):
    page.keyboard.press("Alt+c")
    page.keyboard.type(f"{text}\n")
    expect(page.locator("#log > :last-child")).to_have_class("theirs")
    return page.locator("#log > :last-child")


def find(page, typed, found):
    page.get_by_label("Find by id").fill(typed)
    page.keyboard.press("Enter")
    expect(page.locator("#card h1")).to_have_text(found)


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def sign_in(page, address, token):
    page.goto(address)
    page.get_by_label("Your token").fill(token)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Message")).to_be_focused()
    return page


def written(url=None, columns=("outcome", "action")):
    return Ledger(url).export()[[*columns]].fillna("").to_numpy().tolist()


def test_a_whole_call_from_the_keyboard(serve, page):
    _, link = serve("--keep-text")
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(link)
    expect(page.get_by_label("Message")).to_be_focused()

    expect(say(page, "0042-abcde wants to cancel, the bill is too high")).to_contain_text(ID)
    expect(page.locator("#script")).to_contain_text("8% off")
    expect(page.get_by_role("button", name="the price")).to_have_attribute("aria-pressed", "true")
    say(page, "she refuses any contract")
    expect(page.locator("#offers")).not_to_contain_text("contract")
    page.reload()
    expect(page.locator("#pending li")).to_have_count(2)
    expect(page.locator("#log")).to_contain_text("she refuses any contract")
    assert page.url.endswith(f"#/customers/{ID}")
    assert written() == []
    click(page, "Mark this answer as wrong")
    expect(page.locator("#log")).to_contain_text("Marked for review.")

    page.keyboard.press("F2")
    expect(page.locator("#history li")).to_have_count(2)
    page.keyboard.press("Alt+r")
    expect(page.locator("#offers")).not_to_contain_text("8% off")
    on_screen = page.locator(".offer-name[aria-pressed=true]").inner_text()
    expect(say(page, "she took it")).to_contain_text(f"accepted {on_screen.lower()}")
    page.keyboard.press("F2")
    expect(page.locator("#history li")).to_have_count(4)
    expect(page.locator("#script")).to_have_count(0)
    page.keyboard.press("Alt+w")
    expect(page.locator("#notice")).to_have_text("Copied.")
    note = page.evaluate("navigator.clipboard.readText()")
    assert all(part in note for part in [ID, "Concern: the price", "Declined 8% off", "Accepted"])
    assert {*map(tuple, written(columns=["concern", "asked_to_leave"]))} == {("PRICE", True)}

    page.keyboard.press("Alt+n")
    expect(page.locator("#card h1")).not_to_have_text(ID)
    page.get_by_role("link", name="Results").click()
    expect(page.get_by_role("row", name="the price")).to_contain_text("1 (100%)")
    assert all(url.startswith(link.partition("?")[0]) for url in requested)


def test_the_card(serve, page):
    page.goto(serve()[1])
    find(page, "0042", ID)
    assert "MonthlyCharges" not in page.locator("#card").inner_text()
    page.get_by_role("button", name="the tech support add-on", exact=True).click()
    expect(page.locator("#script")).to_contain_text("tech support")
    expect(say(page, "she took it")).to_contain_text("accepted the tech support add-on")
    click(page, "Discard")

    click(page, "No contract at all")
    page.get_by_text("What would it take?").click()
    expect(page.locator("#routes li").first).to_contain_text("risk after")
    expect(page.locator("#routes")).not_to_contain_text("contract")
    page.get_by_text("Profile and what-if").click()
    page.get_by_role("textbox", name="monthly charge").fill("-20%")
    page.keyboard.press("Enter")
    expect(page.locator(".what-if output")).to_contain_text("cannot judge")

    page.get_by_role("button", name="Accepted").first.dblclick()
    expect(page.locator("#history li")).to_have_count(2)
    page.get_by_role("button", name="Undo").first.dblclick()
    expect(page.locator("#history li")).to_have_count(1)
    assert [outcome for outcome, _ in written()] == ["declined", "accepted", "undone"]

    click(page, "Do not contact")
    find(page, OTHER, OTHER)
    find(page, "0042 abcde", ID)
    expect(page.locator("#calls li")).to_have_text([re.compile("do not contact")])
    for size in ({"width": 1280, "height": 600}, {"width": 380, "height": 700}):
        page.set_viewport_size(size)
        page.get_by_text("Profile and what-if").scroll_into_view_if_needed()
        expect(page.locator("#card h1")).to_be_in_viewport()
        expect(page.get_by_text("never call them first").first).to_be_in_viewport()

    find(page, "<img", "<img src=x onerror=alert(1)>/1")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    page.get_by_label("Find by id").fill("nobody")
    page.keyboard.press("Enter")
    expect(page.locator("#card h1")).to_have_count(0)
    page.get_by_label("Find by id").fill("")
    click(page, "Show more")
    expect(page.locator("#calls li")).to_have_count(100)


def test_a_slow_or_failed_save(serve, page):
    page.goto(serve()[1])
    find(page, ID, ID)
    held = []
    page.route("**/api/call/outcomes", lambda route: held.append(route))
    click(page, "Declined")
    find(page, OTHER, OTHER)
    held.pop().continue_()
    expect(page.locator("#notice")).to_have_text(f"Recorded for {ID}.")
    expect(page.locator("#card h1")).to_have_text(OTHER)
    page.reload()
    expect(page.locator("#card h1")).to_have_text(OTHER)

    page.unroute("**/api/call/outcomes")
    page.context.set_offline(True)
    click(page, "No answer")
    expect(page.locator("#notice")).to_contain_text("Not saved")
    page.get_by_label("Message").fill("no answer")
    page.keyboard.press("Enter")
    expect(page.locator("#log .failed")).to_contain_text("Not saved")
    page.context.set_offline(False)
    click(page, "Send again")
    expect(page.locator("#pending")).to_contain_text(f"{OTHER} did not answer")
    assert written(columns=["customer_id"]) == [[ID]]


def test_a_team_on_two_servers_behind_a_proxy(serve, new_page, postgres, proxy):
    url = postgres()
    staff = Staff(Ledger(url))
    servers = [serve("--ledger", url) for _ in range(2)]
    address = proxy(*(link for _, link in servers))
    first, second = (sign_in(new_page(), address, staff.add(name)) for name in ("a", "b"))

    for page in (first, second):
        click(page, "Next customer")
        expect(page.locator("#card h1")).to_be_visible()
    mine, yours = (page.locator("#card h1").inner_text() for page in (first, second))
    assert mine != yours
    expect(first.locator("#calls li", has_text=yours)).to_contain_text("with b", timeout=5_000)
    click(second, "No answer")
    click(second, "Next customer")
    expect(first.locator("#calls").get_by_text(yours, exact=True)).to_have_count(0, timeout=5_000)

    find(second, mine, mine)
    expect(second.locator("#campaign")).to_contain_text("a has them in hand")
    second.route("**/api/call?*", lambda route: route.abort())
    click(first, "Accepted")
    expect(first.locator("#history")).to_contain_text("accepted")
    with second.expect_response("**/api/call/outcomes"):
        click(second, "Declined")
    second.unroute("**/api/call?*")
    expect(second.locator("#history")).to_contain_text("· a", timeout=5_000)
    assert written(url, ["staff", "outcome"]) == [["b", "no_answer"], ["a", "accepted"]]

    say(first, f"{ID} said no to the discount")
    servers[0][0].kill()
    first.goto(address)
    expect(first.locator("#pending")).to_contain_text(f"{ID} declined 8% off")

    tab = first.context.new_page()
    tab.goto(f"{address}?token={staff.add('c')}")
    expect(tab.locator("#staff")).to_have_text("c")
    click(first, "Confirm")
    expect(first.locator("#history")).to_contain_text("· a")
    assert all(each["secure"] and each["path"] == "/retention" for each in tab.context.cookies())

    click(tab, "Sign out")
    expect(tab.get_by_text("You are signed out")).to_be_visible()
    staff.revoke("b")
    expect(second.get_by_text("no longer valid")).to_be_visible(timeout=5_000)
    second.get_by_label("Your token").fill("wrong")
    second.keyboard.press("Enter")
    expect(second.get_by_text("That token is wrong")).to_be_visible()


def test_the_card_does_not_wait_for_the_model(serve, page, provider):
    provider.says(Says("They pay $95.50 a month, so offer 8% off.", stall=2))
    page.goto(serve(*provider.options)[1])
    find(page, "0042-abcde", ID)
    expect(page.locator("#explanation")).to_contain_text("a pattern that suggests")
    expect(page.locator("#explanation")).to_contain_text("so offer 8% off", timeout=15_000)
