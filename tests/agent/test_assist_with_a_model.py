import asyncio
import json
import time
from dataclasses import dataclass
from importlib.resources import files

import pandas as pd
import pytest
from langchain.agents.middleware import before_model
from langchain_core.messages import AIMessage
from provider import Says

from carre.agent import create_assist_agent
from carre.engine import Advisor, Ledger

pytestmark = pytest.mark.downloads

ID, CALM = "0042-ABCDE", "7001-CALMS"
LEAVING = f"{ID} wants to cancel"
RECOMMEND = Says(calls=[("recommend_offers", {"customer_id": ID, "asked_to_leave": True})])
LOOK_UP = Says(calls=[("get_customer", {"customer_id": ID})])


def reports(outcome, action=None, who=ID):
    return "record_outcome", {"customer_id": who, "outcome": outcome, "action": action}


@pytest.fixture
def chat(chat_with, advisor, book, provider):
    return chat_with(advisor, book, provider.model())


@pytest.mark.parametrize("client", ["openai", "groq", "anthropic"])
def test_a_models_calls_stand_and_cost_one_request_a_turn(
    chat_with, advisor, book, provider, client
):
    chat = chat_with(advisor, book, provider.model(client))
    answers = Says(calls=[reports("declined"), reports("accepted", "A_PAYMENT_AUTOPAY")])
    provider.says(RECOMMEND, answers)
    assert chat(f"{ID} quiere darse de baja").endswith("Read by the model.")
    shown = chat.call["offer"]
    chat("no quiso eso, pero aceptó el pago automático. " + "Bla bla. " * 2_000)
    assert chat.pending == [[ID, shown, "declined"], [ID, "A_PAYMENT_AUTOPAY", "accepted"]]
    assert chat.written == []
    chat("confirm")
    assert (len(chat.written), len(provider.requests)) == (2, 2)
    assert "Female" not in str(provider.requests)


def test_a_model_cannot_move_the_call_or_hide_a_refusal(chat, provider):
    hidden = Says(calls=[("recommend_offers", {"customer_id": ID, "declined": ["A_TECH_SUPPORT"]})])
    provider.says(Says(calls=[("get_customer", {"customer_id": CALM})]), "Fine.", RECOMMEND)
    chat(f"pull up {CALM}", LEAVING)
    provider.says(Says(calls=[reports("accepted", "A_TECH_SUPPORT", CALM)]), hidden)
    assert "type their id" in chat("the first caller took support")
    assert (chat.call["customer_id"], chat.pending) == (ID, [])
    assert "declined the tech support add-on" in chat("what else")
    chat("discard")
    assert chat.pending == []


def test_a_models_own_words_are_marked_and_come_with_the_warnings(chat, provider):
    chat.ledger.add([ID], "opted_out", staff="a")
    provider.says(LOOK_UP, "She pays $95.50 a month.")
    reply = chat(f"what does {ID} pay")
    assert "never call them first.\nModel: She pays $95.50 a month." in reply
    provider.says(LOOK_UP, "She pays $12.34 a month.")
    reply = chat("and again?")
    assert "12.34" not in reply
    assert "carre's own words, as the model's answer failed the fact check" in reply


@pytest.mark.parametrize(
    "answer",
    [
        Says(status=500),
        Says(status=401),
        Says(calls=[("recommend_offers", "{not json")]),
        "",
        "She gets a free tablet.",
    ],
)
def test_the_reader_answers_when_the_model_fails(chat, provider, answer):
    provider.says(answer, RECOMMEND)
    provider.supports = lambda _: False
    reply = chat(LEAVING)
    assert all(part in reply for part in ["Say: ", "The built-in reader answered"])
    assert chat(LEAVING).endswith("Read by the model.")


def test_a_slow_model_is_waited_for_once(chat_with, advisor, book, provider, monkeypatch):
    monkeypatch.setattr("carre.agent.assist.consulting._BETWEEN_PROBES", 1)
    chat = chat_with(advisor, book, provider.model(), patience=1)
    provider.says(Says(stall=30), "OK", RECOMMEND)
    assert "did not answer in time" in chat(LEAVING)
    assert "too slow" in chat("she took it")
    assert (len(provider.requests), len(chat.pending)) == (1, 1)
    for _ in range(50):
        time.sleep(0.2)
        if chat(LEAVING).endswith("Read by the model."):
            return
    raise AssertionError("The model never came back.")


def test_a_stopped_stream_does_not_spoil_later_turns(chat, provider):
    provider.says(RECOMMEND)
    for update in chat.agent.stream({"messages": LEAVING}, chat.config):
        assert "model" in update
        break
    chat.agent.update_state(
        chat.config,
        {"messages": [AIMessage("", tool_calls=[{"name": "diagnose", "args": {}, "id": "lost"}])]},
    )
    chat(LEAVING)
    assert "lost" not in str(provider.requests[-1]["messages"])


async def test_a_hosts_own_parts(advisor, record, provider):
    @dataclass
    class Context:
        staff: str

    def weather(city: str) -> str:
        """Give the weather."""
        return "It is sunny."

    async def look_up(customer_id):
        loops.append(asyncio.get_running_loop())
        return record if customer_id == ID else None

    @before_model
    def count(state, runtime):
        seen.append(runtime.context.staff)

    ledger, loops, seen = Ledger("sqlite://"), [], []
    own = {
        "tools": [weather],
        "middleware": [count],
        "context_schema": Context,
        "prompt": "Be brief.",
    }
    agent = create_assist_agent(
        advisor, customers=look_up, model=provider.model(), ledger=ledger, **own
    )
    provider.says(
        Says(calls=[("weather", {"city": "x"})]), "It is sunny.", Says(calls=[reports("left")])
    )
    state, replies = {"messages": []}, []
    for text in ["weather?", f"{ID} has gone", "confirm"]:
        state = await agent.ainvoke(
            state | {"messages": [*state["messages"], text]}, context=Context("alice")
        )
        replies.append(state["messages"][-1].text)
    assert replies[0].startswith("Model: It is sunny.")
    assert provider.prompts[0].startswith("Be brief.")
    assert (ledger.history(ID)[0].staff, {*seen}, {*loops}) == (
        "alice",
        {"alice"},
        {asyncio.get_running_loop()},
    )


def test_the_right_calls_give_the_right_proposals(public_data, provider):
    tables = {name: pd.read_csv(public_data / f"{name}.csv") for name in ("telco", "attrition")}
    agents = {
        name: create_assist_agent(Advisor.fit(x, name), x, provider.model())
        for name, x in tables.items()
    }
    proposed = []
    for case in map(
        json.loads, (files("carre.evals.cases") / "calls.jsonl").read_text().splitlines()
    ):
        call = {"offer": None}
        for turn in case["turns"]:
            who, shown = turn["customer"], {"$shown": call["offer"]}
            wanted = [
                reports(x["outcome"], shown.get(x["action"], x["action"]), who)
                for x in turn["writes"]
            ]
            other = ("recommend_offers", {"customer_id": who}) if who else ("new_caller", {})
            provider.says(Says(calls=wanted or [other]))
            call = agents[case["playbook"]].invoke({"messages": turn["user"], "call": call})["call"]
            proposed += [said in call["pending"] for _, said in wanted]
    assert sum(proposed) / len(proposed) >= 0.99
