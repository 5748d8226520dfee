"""The assistant with no language model."""

import pandas as pd
import pytest

from carre.agent import create_assist_agent
from carre.catalog import Playbook
from carre.engine import Advisor

pytestmark = pytest.mark.downloads

ID, CALM = "0042-ABCDE", "7001-CALMS"
LEAVING = f"{ID} wants to cancel"


def test_a_call_from_start_to_end(chat):
    first = chat("0042-abcde wants to cancel")
    assert all(part in first for part in ["price sensitivity", "8% off", "Say: I can take 8% off"])
    assert "Offer 8% off" not in chat("no luck with the discount, what else")
    assert "year contract" not in chat("she refuses any contract").partition("To record")[0]
    assert f"To record: customer {ID} accepted automatic card" in chat("autopay accepted")
    assert (chat.written, chat.call["offer"]) == ([], None)
    proposed = chat.pending
    assert chat("Confirm").startswith("Recorded")
    assert chat.written == proposed
    assert [outcome for *_, outcome in proposed] == ["declined"] * 3 + ["accepted"]
    assert (chat.pending, chat.ledger.history(ID)[0].staff) == ([], "agent-12")


@pytest.mark.parametrize(
    ("text", "proposed"),
    [
        (
            "no to discount, yes to autopay",
            [["A_PRICE_DISCOUNT", "declined"], ["A_PAYMENT_AUTOPAY", "accepted"]],
        ),
        ("wasn't sure at first but accepted the discount", [["A_PRICE_DISCOUNT", "accepted"]]),
        ("offered autopay and she said yes", [["A_PAYMENT_AUTOPAY", "accepted"]]),
        ("she cancelled anyway", [[None, "left"]]),
        ("went to voicemail", [[None, "no_answer"]]),
        ("she asked not to be called again", [[None, "opted_out"]]),
        ("she signed a two year contract with a competitor", []),
        ("her husband took the discount", []),
        ("she took it up with her bank", []),
        ("she wants the tech support removed", []),
        ("shes done", []),
        ("did she accept the discount?", []),
        ("she might accept the discount", []),
        ("the first caller took autopay", []),
    ],
)
def test_a_note_is_only_ever_a_proposal(chat, text, proposed):
    assert ID in chat(LEAVING, text)
    assert chat.pending == [[ID, *each] for each in proposed]
    assert chat.written == []


def test_it_means_the_offer_on_screen(chat):
    chat(LEAVING)
    first = chat.call["offer"]
    chat("no")
    second = chat.call["offer"]
    chat("log it", "she took it")
    assert chat.pending == [[ID, first, "declined"], [ID, second, "accepted"]]
    chat("discard")
    assert (chat.pending, chat.call["offer"], chat.written) == ([], first, [])


@pytest.mark.parametrize("between", [[], ["undo"], ["confirm", "undo"]])
def test_a_correction_leaves_one_contract(chat, between):
    chat(LEAVING, "she took the 1 yr", *between, "she took the 2 yr", "confirm")
    assert chat.written == [[ID, "A_CONTRACT_24M", "accepted"]]


def test_an_offer_is_asked_for_when_none_was_on_screen(chat):
    assert "Which offer was accepted" in chat(f"{ID} accepted")
    chat("the discount")
    assert chat.pending == [[ID, "A_PRICE_DISCOUNT", "accepted"]]


def test_a_proposal_outlives_its_call(chat):
    chat(f"{ID} wants to cancel, the bill is too high", "she took it")
    assert "Still waiting from an earlier call" in chat(
        f"done with {ID}, now {CALM} wants to cancel"
    )
    assert chat.call["customer_id"] == CALM
    chat("confirm")
    assert [(each.concern, each.asked_to_leave) for each in chat.ledger.history(ID)] == [
        ("PRICE", True)
    ]


def test_an_id_is_asked_for_and_never_guessed(chat):
    assert chat("why is she at risk").startswith("Which customer?")
    chat(ID)
    assert chat.calls == [("diagnose", {"customer_id": ID})]
    for text in [
        "0042-abcdf wants to cancel",
        "next caller wants to cancel",
        f"{ID} and {CALM} want to cancel",
    ]:
        chat(LEAVING, text)
        assert chat("she accepted the discount").startswith("Which customer?")
        assert chat.pending == []
        chat("discard")


@pytest.mark.parametrize(
    "text",
    [
        "been with us since 2019",
        "invoice 88213",
        "her card is 4111 1111 1111 1111",
        "her zip is 90210",
    ],
)
def test_a_number_in_a_sentence_is_never_looked_up(chat_with, advisor, record, text):
    asked = []

    def look_up(customer_id):
        asked.append(customer_id)
        return record if customer_id == ID else None

    chat = chat_with(advisor, look_up)
    assert "Bad arguments" not in chat(text, LEAVING, text)
    assert ({*asked}, chat.call["customer_id"]) == ({ID}, ID)


def test_a_caller_who_asks_to_leave_is_ranked_as_leaving(chat, advisor, book):
    assert advisor.prescribe(book).iloc[-1]["action"] == "NONE"
    reply = chat(f"{CALM} wants to cancel")
    assert all(part in reply for part in ["70% risk of leaving, assumed", "Say: "])
    assert advisor.advise(book.iloc[-1].to_dict(), asked_to_leave=True).offer.score > 0


@pytest.mark.parametrize(
    ("text", "concern", "said", "unsaid"),
    [
        ("she says her wifi keeps dropping", "SERVICE", "Offer the tech support", "No offer"),
        (
            "she wants to cancel because she got hacked",
            "SECURITY",
            "Offer the online security",
            "No offer",
        ),
        (
            "she is moving abroad",
            "MOVING",
            "No offer that is open to them answers",
            "year contract",
        ),
        ("the account holder has died", "BEREAVEMENT", "Stop selling", "Say:"),
        ("does not want to be locked in", "LOCK_IN", "Do not raise a contract", "Offer a"),
    ],
)
def test_what_the_caller_says_counts(chat, text, concern, said, unsaid):
    reply = chat(LEAVING, text)
    assert (chat.call["concern"], said in reply, unsaid in reply) == (concern, True, False)


def test_the_call_travels_with_the_messages_when_there_is_no_checkpointer(advisor, book):
    agent = create_assist_agent(advisor, book)
    earlier = agent.invoke({"messages": LEAVING})
    [proposal] = agent.invoke({"messages": [*earlier["messages"], "she took it"]})["call"][
        "pending"
    ]
    assert proposal == {
        "customer_id": ID,
        "action": earlier["call"]["offer"],
        "outcome": "accepted",
    }


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("pull up 0042abcde", [("get_customer", {})]),
        ("pull up 0042 abcde, and why is she at risk", [("get_customer", {}), ("diagnose", {})]),
        ("what if 0042-abcde took the 2 yr contrct", [("simulate", {"action": "A_CONTRACT_24M"})]),
        (
            "what if 0042-ABCDE paid $70 and dropped movies",
            [("simulate", {"changes": {"MonthlyCharges": 70, "StreamingMovies": "No"}})],
        ),
    ],
)
def test_a_question_becomes_ordinary_tool_calls(chat, text, calls):
    chat(text)
    assert chat.calls == [(name, {"customer_id": ID} | args) for name, args in calls]


def test_a_denial_is_read_as_meant(chat):
    assert "internet service DSL or No" in chat("top 5 not on fiber")
    chat(ID, "what if we don't remove tech support")
    assert "TechSupport" not in chat.calls[0][1].get("changes", {})


@pytest.mark.parametrize(
    "text",
    ["give her three months free", "list only the female customers", "who won the game last night"],
)
def test_a_refusal_says_what_can_be_done(chat, text):
    chat(ID)
    assert "I can look up any customer" in chat(text)
    assert chat.calls == []


def test_the_reader_serves_any_playbook(chat_with):
    members = pd.DataFrame({"id": range(1, 61), "visits": range(60), "quit": [1, 0, 0] * 20})
    action = {"id": "PT", "family": "a", "label": "a coaching hour", "words": "coach", "cost": 1}
    playbook = {
        "name": "gym",
        "noun": "member",
        "id": "id",
        "target": {"column": "quit", "left": "1", "stayed": "0"},
        "policy": {"score": "risk_drop"},
        "columns": [{"name": "visits", "type": "number"}],
        "actions": [action | {"assumed_effect": 0.1}],
        "reasons": [{"id": "OTHER"}],
    }
    chat = chat_with(Advisor.fit(members, Playbook.model_validate(playbook)), members)
    assert chat("top 5 to call").startswith("5 of 40 current members")
    assert chat("member 17 wants to quit").startswith("Member 17")
    chat("he accepted the coach", "confirm")
    assert chat.written == [["17", "PT", "accepted"]]


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("what if her tenure was 2 years", {"changes": {"tenure": 24}}),
        ("what if her bill goes up 15", {"changes": {"MonthlyCharges": "+15.0"}}),
        ("what if she got a $10 discount", {"changes": {"MonthlyCharges": "-10.0"}}),
        ("if she took the discount would it get her under 40", {"action": "A_PRICE_DISCOUNT"}),
        ("what if she had the discount and paid 70", {"changes": {"MonthlyCharges": 70}}),
        ("what if she had dsl instead of fiber", {"changes": {"InternetService": "DSL"}}),
        (
            "what if 10% off and 1 yr contract",
            {"action": "A_CONTRACT_12M", "changes": {"MonthlyCharges": "-10.0%"}},
        ),
        ("what if her bill went up 8%", {"changes": {"MonthlyCharges": "+8.0%"}}),
        ("what if she paid 300 a year", {"changes": {"MonthlyCharges": 25}}),
        ("what if she paid 70 and more tenure", {"changes": {"MonthlyCharges": 70}}),
        ("what if she made 3 complaints", {}),
    ],
)
def test_a_what_if_changes_only_what_was_named(chat, text, asked):
    chat(f"{ID} wants to cancel")
    chat(text)
    assert chat.calls == [("simulate", {"customer_id": ID} | asked)]


def test_a_bare_number_after_a_what_if_is_another_value(chat):
    chat(f"what if {ID} paid 70")
    chat("and 60?")
    assert chat.calls == [("simulate", {"customer_id": ID, "changes": {"MonthlyCharges": 60}})]


def test_a_list_says_how_it_was_narrowed(chat):
    assert "with tech support No" in chat("top 3 without tech support")
    assert chat("who is over 50 and likely to leave").startswith("10 of")


def test_an_empty_conversation_calls_nothing(advisor, book):
    [reply] = create_assist_agent(advisor, book).invoke({"messages": []})["messages"]
    assert reply.text.startswith("Ready")
