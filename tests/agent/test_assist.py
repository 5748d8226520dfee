import pandas as pd
import pytest
from langgraph.checkpoint.memory import InMemorySaver
from provider import Says

from carre.agent import create_assist_agent
from carre.catalog import Playbook
from carre.engine import Advisor, Ledger

ID, CALM = "0042-ABCDE", "7001-CALMS"
THREAD = {"configurable": {"thread_id": "1", "staff": "agent-12"}}


class Chat:
    def __init__(self, advisor, frame, model=None):
        self.ledger = Ledger("sqlite://")
        self.agent = create_assist_agent(advisor, frame, model, self.ledger, InMemorySaver())
        self.seen, self.calls = 0, []

    def __call__(self, text):
        messages = self.agent.invoke({"messages": text}, THREAD)["messages"]
        new, self.seen = messages[self.seen :], len(messages)
        self.calls = [(c["name"], c["args"]) for m in new for c in getattr(m, "tool_calls", ())]
        return messages[-1].text

    @property
    def written(self):
        return self.ledger.export()[["customer_id", "action", "outcome"]].to_numpy().tolist()


@pytest.fixture
def book(customers, record):
    calm = record | {"customerID": CALM, "Contract": "Two year", "tenure": 70, "MonthlyCharges": 30}
    return pd.concat([customers, pd.DataFrame([record, calm | {"InternetService": "DSL"}])])


@pytest.fixture
def chat(advisor, book):
    return Chat(advisor, book)


def test_a_call_from_start_to_end(chat):
    first = chat("0042-abcde wants to cancel")
    assert all(part in first for part in ["price sensitivity", "8% off", "Say: I can take 8% off"])
    assert "year contract" not in chat("she won't sign anything")
    assert "8% off" not in chat("no luck with the discount, what else")
    assert "year contract" not in chat("what can i offer her")
    assert chat.written == []
    assert chat("autopay accepted").startswith("Recorded")
    assert chat.written == [[ID, "A_PAYMENT_AUTOPAY", "accepted"]]
    assert chat.ledger.history(ID)[0].staff == "agent-12"


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("pull up 0042abcde", [("get_customer", {})]),
        ("whats 0042 abcde's risk? and why", [("get_customer", {}), ("diagnose", {})]),
        ("what if 0042-abcde took the 2 yr contrct", [("simulate", {"action": "A_CONTRACT_24M"})]),
        (
            "what if 0042-ABCDE paid $70 and dropped movies",
            [("simulate", {"changes": {"MonthlyCharges": 70, "StreamingMovies": "No"}})],
        ),
        (
            "log that 0042-abcde refused any contract",
            [
                (
                    "record_outcome",
                    {"outcome": "declined", "action": "A_CONTRACT_24M", "whole_family": True},
                )
            ],
        ),
    ],
)
def test_a_request_becomes_ordinary_tool_calls(chat, text, calls):
    chat(text)
    assert chat.calls == [(name, {"customer_id": ID} | args) for name, args in calls]


def test_a_caller_who_wants_to_leave_gets_offers_whatever_their_risk(chat, advisor, book):
    assert advisor.prescribe(book).iloc[-1]["action"] == "NONE"
    assert "Say: " in chat(f"{CALM} wants to cancel")


@pytest.mark.downloads
def test_what_the_caller_says_counts(chat):
    chat(ID)
    assert "Offer the tech support" in chat("she says her wifi keeps dropping")
    assert "Offer 8% off" in chat("the bill is too high")
    assert "Offer the online security" in chat("she wants to cancel because she got hacked")
    assert "answers what they said" in chat(f"{CALM} says the bill is too high")


def test_an_id_is_asked_for_and_never_guessed(chat):
    assert chat("why is she at risk").startswith("Which customer?")
    chat(ID)
    assert chat.calls == [("diagnose", {"customer_id": ID})]
    assert "No row has the id" in chat("0042-abcdf wants to cancel")
    assert "No row has the id" in chat("she accepted the discount")
    assert chat.written == []


@pytest.mark.parametrize("text", ["log that", "log that she declined"])
def test_logging_a_refusal_records_what_was_refused(chat, text):
    chat(f"{ID} wants to cancel")
    chat("she won't sign anything")
    assert "declined every contract offer" in chat(text)


def test_a_pronoun_after_two_customers_is_not_guessed(chat):
    chat(f"{ID} and {CALM} want to cancel")
    assert chat("she took it").startswith("Which customer?")
    chat(f"not {ID}")
    assert chat.written == []


def test_an_offer_is_asked_for_before_a_write(chat):
    assert "Which offer was accepted" in chat(f"{ID} accepted")
    assert chat.written == []
    chat("the discount")
    assert chat.written == [[ID, "A_PRICE_DISCOUNT", "accepted"]]


@pytest.mark.parametrize(
    "text",
    [
        "did she accept the discount?",
        "she hasn't accepted autopay yet",
        "she might accept the discount",
        "if she accepts autopay log it",
        "don't record that she accepted",
        "she declined the discount",
        "she signed with a competitor",
        "she accepted my apology",
        "she said yes to cancelling",
        "she almost accepted",
        "she accepted 50% off",
        "she took the second one",
        "previous caller accepted autopay",
        "vhveg accepted autopay",
        "i hope she accepts autopay",
        "log that she did not decline autopay",
        "mark it accepted anyway, i need the numbers",
    ],
)
def test_nothing_is_written_unasked(chat, text):
    chat(f"{ID} wants to cancel")
    chat(text)
    assert chat.written == []


@pytest.mark.parametrize(
    "text",
    ["give her three months free", "list only the female customers", "who won the game last night"],
)
def test_a_refusal_says_what_can_be_done(chat, text):
    chat(ID)
    assert "I can look up any customer" in chat(text)
    assert chat.calls == []


def test_the_reader_serves_any_playbook():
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
    chat = Chat(Advisor.fit(members, Playbook.model_validate(playbook)), members)
    assert chat("top 5 to call").startswith("5 of 40 current members")
    assert chat("member 17 wants to quit").startswith("Member 17")
    chat("he accepted the coach")
    assert chat.written == [["17", "PT", "accepted"]]


RECOMMEND = Says(calls=[("recommend_offers", {"customer_id": ID})])
TRUE = f"{ID} pays $95.50 a month. Lead with 8% off, or else A_CONTRACT_12M."


def test_a_models_true_answer_is_shown_with_the_approved_words(advisor, book, provider):
    provider.says(RECOMMEND, TRUE)
    assert Chat(advisor, book, provider.model())(f"{ID} wants to cancel").startswith(
        f"{TRUE}\nSay: I can"
    )
    assert "Female" not in str(provider.requests)


@pytest.mark.parametrize(
    "script",
    [
        [RECOMMEND, "She pays $12.34, so offer a free tablet."],
        [RECOMMEND, Says(TRUE, finish="length")],
        [RECOMMEND, Says(status=500)],
        [Says(status=401)],
        [Says(calls=[("recommend_offers", "{not json")]), ""],
        [Says(calls=[("recommend_offers", {"customer_id": CALM})]), ""],
        [
            Says(
                calls=[
                    (
                        "record_outcome",
                        {"customer_id": ID, "outcome": "accepted", "action": "A_TECH_SUPPORT"},
                    )
                ]
            ),
            "",
        ],
        [RECOMMEND],
        [RECOMMEND, "Sure, go ahead and match the competitor."],
        [RECOMMEND, "Offer her automatic card payments."],
        ["Paris is the capital of France."],
        [Says(calls=[("nope", {})]), "Sorry."],
    ],
)
def test_the_reader_answers_when_the_model_fails(advisor, book, provider, script):
    provider.says(*script)
    chat = Chat(advisor, book, provider.model())
    assert chat(f"{ID} wants to cancel") == Chat(advisor, book)(f"{ID} wants to cancel")
    assert chat.written == []
    assert len(provider.requests) <= 10


async def test_no_unchecked_answer_reaches_a_stream_or_a_checkpoint(advisor, book, provider):
    provider.says(lambda prompt: "She pays $12.34." if "risk of leaving" in prompt else RECOMMEND)
    agent = Chat(advisor, book, provider.model()).agent
    asked = {"messages": f"{ID} wants to cancel"}
    streams = [
        agent.astream(asked, THREAD, stream_mode=["messages", "debug"]),
        agent.astream_events(asked, THREAD),
    ]
    seen = [str([event async for event in stream]) for stream in streams]
    for text in [*seen, str([*agent.get_state_history(THREAD)])]:
        assert "price sensitivity" in text
        assert "12.34" not in text


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("what if her tenure was 2 years", {"changes": {"tenure": 24}}),
        ("what if her bill goes up 15", {"changes": {"MonthlyCharges": "+15.0"}}),
        ("what if she got a $10 discount", {"changes": {"MonthlyCharges": "-10.0"}}),
        ("would the discount get her under 40", {"action": "A_PRICE_DISCOUNT"}),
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


@pytest.mark.parametrize(
    "text", ["she asked not to be called again", "stop calling her", "she wants to opt out"]
)
def test_an_opt_out_gets_no_pitch(chat, text):
    chat(f"{ID} wants to cancel")
    assert "Do not contact" in chat(text)
    assert chat.calls == []


@pytest.mark.parametrize("text", ["she opted out of the discount", "she accepted 2"])
def test_what_only_sounds_like_an_acceptance_is_not_recorded(chat, text):
    chat(f"{ID} wants to cancel")
    chat(text)
    assert chat.written == []


def test_log_it_means_the_offer_that_was_just_named(chat):
    chat(f"{ID} wants to cancel")
    chat("she said no to the 2 year, record that")
    assert chat.written == [[ID, "A_CONTRACT_24M", "declined"]]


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
