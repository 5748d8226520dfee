import json
import random
import re
from pathlib import Path

import pytest
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from provider import Says

from carre.agent import CheckFacts, ModelClient, create_prescription_chain
from carre.agent.chain.explaining import evidence_for
from carre.agent.guard import Guard
from carre.catalog import CarreError
from carre.engine import Advisor, Ledger
from carre.tools import RetentionToolkit

ID = "0042-ABCDE"
TRUE = "She pays $95.50 a month, so offer 8% off."
INVENTED = [
    "She has called four times about outages.",
    "There is an early termination penalty.",
    "She is not eligible for the discount.",
    "I have saved her acceptance.",
    "Además le regalamos una tableta.",
]


class Verifier(BaseChatModel):
    """Judges each sentence with a function, and has no structured output."""

    supports: object
    _llm_type = "verifier"

    def _generate(self, messages, *_, **__):
        numbered = re.findall(r"(?m)^(\d+)\. (.*)", messages[-1].text.partition("Sentences:")[2])
        verdicts = [{"sentence": int(n), "supported": self.supports(text)} for n, text in numbered]
        reply = AIMessage(f"```json\n{json.dumps({'verdicts': verdicts})}\n```")
        return ChatResult(generations=[ChatGeneration(message=reply)])


@pytest.mark.parametrize("client", ["openai", "groq", "anthropic"])
def test_an_invention_is_not_shown_and_the_truth_is(advisor, record, provider, client):
    chain = create_prescription_chain(advisor, provider.model(client))
    provider.supports = lambda sentence: sentence == TRUE
    for invention in INVENTED:
        provider.says(f"{TRUE} {invention}")
        worded = chain.invoke(record)
        assert (worded.wording, worded.explanation) == (
            "replaced",
            advisor.advise(record).explanation,
        )
    provider.says(TRUE)
    assert chain.invoke(record).wording == "model"


@pytest.mark.parametrize(
    ("verdict", "cause"),
    [
        (True, "passed a planted falsehood"),
        (Says("Yes."), "could not be read"),
        (Says(status=400), "HTTP 400"),
    ],
)
def test_a_verifier_that_cannot_be_trusted_gives_the_built_in_words(
    advisor, record, provider, verdict, cause
):
    provider.says(TRUE)
    provider.supports = lambda _: verdict
    worded = create_prescription_chain(advisor, provider.model()).invoke(record)
    assert (worded.wording, cause in worded.wording_note, len(provider.requests)) == (
        "replaced",
        True,
        1,
    )


def test_a_verifier_that_guesses_passes_under_one_lie_in_a_hundred(advisor, record):
    coin = random.Random(0)
    guard = Guard(advisor.playbook, ModelClient(Verifier(supports=lambda _: coin.random() < 0.5)))
    evidence = evidence_for(advisor.playbook, advisor.advise(record), advisor.profile(record))
    assert sum(guard.review(f"{TRUE} {INVENTED[1]}", evidence) is None for _ in range(600)) <= 6


def test_a_right_verifier_delivers_true_texts(telco):
    advisor, rows = Advisor.fit(telco, "telco"), telco.set_index("customerID", drop=False)
    cases = map(
        json.loads, (Path(__file__).parents[1] / "support/claims.jsonl").read_text().splitlines()
    )
    delivered = []
    for case in (each for each in cases if each["true"]):
        record = rows.loc[case["customer"]].to_dict()
        guard = Guard(advisor.playbook, ModelClient(Verifier(supports=case["text"].__contains__)))
        prescription = advisor.advise(record, action=case["action"])
        evidence = evidence_for(advisor.playbook, prescription, advisor.profile(record))
        delivered.append(guard.review(case["text"], evidence) is None)
    assert sum(delivered) / len(delivered) >= 0.95


def ticket(customer_id: str) -> str:
    """Open a ticket."""
    return "Opened ticket 48213."


@pytest.fixture
def host(advisor, record, provider):
    ledger = Ledger("sqlite://")
    toolkit = RetentionToolkit(advisor=advisor, customers={ID: record}, ledger=ledger)
    agent = create_agent(
        provider.model(), [*toolkit.get_tools(), ticket], middleware=[CheckFacts(advisor)]
    )
    calls = [("recommend_offers", {"customer_id": ID}), ("ticket", {"customer_id": ID})]

    def answer(text):
        provider.says(Says("I promise her a free tablet.", calls=calls), text)
        return agent

    return answer, ledger


def test_a_hosts_agent_may_compare_offers_and_quote_its_own_tools(host, advisor, record):
    answer, ledger = host
    prescription = advisor.advise(record)
    after = {x.action: f"{prescription.risk - x.risk_drop:.0%}" for x in prescription.offers}
    ledger.add([ID], "opted_out", staff="a")
    for text in [
        f"8% off brings her risk to {after['A_PRICE_DISCOUNT']}, "
        f"while a two-year contract brings it to {after['A_CONTRACT_24M']}.",
        f"I opened ticket 48213 for {ID}.",
        "You can offer:\n- 8% off the monthly bill\n- a one-year contract\n- tech support",
    ]:
        reply = answer(text).invoke({"messages": f"Help with {ID}"})["messages"][-1]
        assert reply.response_metadata["wording"] == "model", reply.response_metadata[
            "wording_note"
        ]
        assert reply.text == f"They are on the do-not-contact list: never call them first.\n{text}"


async def test_nothing_unchecked_reaches_a_hosts_stream(host):
    agent = host[0]("She pays $12.34.")
    seen = str([event async for event in agent.astream_events({"messages": f"Help with {ID}"})])
    assert "price sensitivity" in seen
    assert "12.34" not in seen
    assert "free tablet" not in seen


@pytest.mark.parametrize(
    ("typed", "calls", "draft"),
    [
        ("How is she?", ["get_customer"], "Here is her risk of leaving:\n9%"),
        ("Is her bill 1250 a month?", ["get_customer"], "She pays 1250 a month."),
        ("How is she?", [], "She pays $500 a month."),
    ],
)
def test_code_stops_a_figure_that_the_verifier_passes(
    provider, advisor, record, typed, calls, draft
):
    tools = RetentionToolkit(advisor=advisor, customers={ID: record}).get_tools()
    provider.says(*(Says(calls=[(name, {"customer_id": ID})]) for name in calls), draft)
    agent = create_agent(provider.model(), tools, middleware=[CheckFacts(advisor)])
    answer = agent.invoke({"messages": typed})["messages"][-1]
    assert "failed the fact check" in answer.response_metadata["wording_note"]


def test_structured_answers_are_refused_and_not_let_through(provider, advisor):
    schema = {"title": "Answer", "type": "object", "properties": {"text": {"type": "string"}}}
    agent = create_agent(provider.model(), middleware=[CheckFacts(advisor)], response_format=schema)
    with pytest.raises(CarreError, match="response_format"):
        agent.invoke({"messages": "How is she?"})
