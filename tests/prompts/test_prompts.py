from pathlib import Path

import pytest

from carre.agent import create_prescription_chain
from carre.agent.chain.reasoning import reason_request
from carre.prompts import PromptError, load_prompt


@pytest.mark.parametrize("name", ["v2", "v3", "explain", "repair", "judge"])
def test_a_prompt_is_known_by_its_name_and_text(name):
    built_in = load_prompt(name)
    Path("copy.txt").write_text(built_in.text.replace("\n", "\r\n"), "utf-8-sig", newline="")
    Path("edit.txt").write_text(built_in.text + " Please.")
    assert (built_in.name, load_prompt("copy.txt").name) == (name, "copy")
    assert load_prompt("copy.txt").hash == built_in.hash != load_prompt("edit.txt").hash


def test_the_rules_come_from_the_playbook(edited):
    playbook = edited(lambda data: data["reasons"][1]["when"][1].update(at_most=9))
    v2, v3 = (
        reason_request(load_prompt(name), playbook, {"tenure": 2}, 0.5, {})[0].text
        for name in ("v2", "v3")
    )
    assert "Step 2: Contract is Month-to-month AND tenure is at most 9 -> CONTRACT_RISK" in v2
    assert set(v2.splitlines()) < set(v3.splitlines())
    assert "Steps 2 and 5 both hold: answer CONTRACT_RISK, not LOW_ENGAGEMENT" in v3
    assert "Step 4 needs all 3" in v3


def test_a_users_file_works_wherever_a_name_does(advisor, record, provider):
    Path("mine.txt").write_text('Reply as {{"text": 1}}.\n{profile}\n{reason}\n{offer}')
    provider.says("Offer 8% off.")
    create_prescription_chain(advisor, provider.model(), explain_prompt="mine.txt").invoke(record)
    assert provider.prompts[0].startswith('Reply as {"text": 1}.\ntenure: 2 months')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{profile} {reason}", "lacks {offer}"),
        ("{profile} {reason} {offer} {gender}", "has the unknown {gender}"),
        ("{profile} {reason} {offer} {", "Write a literal brace twice"),
        ("{profile.__class__} {reason} {offer}", "mine.txt"),
        ("", "lacks {offer}, {profile}, {reason}"),
    ],
)
def test_a_wrong_variable_is_reported_on_loading(text, message):
    Path("mine.txt").write_text(text)
    with pytest.raises(PromptError) as refusal:
        load_prompt("mine.txt", "explain")
    assert message in str(refusal.value)


def test_a_reason_prompt_cannot_ask_for_the_offer():
    with pytest.raises(PromptError, match=r"unknown .*\{offer\}"):
        load_prompt("explain", "reason")
