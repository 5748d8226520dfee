import json

import pandas as pd
import pytest
from langchain.agents import create_agent
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver
from provider import Says

from carre.tools import RetentionToolkit

ID = "0042-ABCDE"


@pytest.fixture
def book(customers, record):
    broken = record | {"customerID": "BROKEN", "tenure": "soon"}
    return pd.concat([customers, pd.DataFrame([record, broken])]).assign(email="a@b.example")


@pytest.fixture
def tools(advisor, book):
    return {t.name: t for t in RetentionToolkit(advisor=advisor, customers=book).get_tools()}


@pytest.fixture
def ask(tools):
    def ask(name, **args):
        return tools[name].invoke({"type": "tool_call", "id": "1", "name": name, "args": args})

    return ask


def test_a_model_sees_the_playbooks_choices(tools):
    schema = json.dumps([convert_to_openai_tool(tool) for tool in tools.values()])
    for choice in ['"A_CONTRACT_24M"', '"Mailed check"', '"LOW_ENGAGEMENT"']:
        assert choice in schema
    assert "gender" not in schema


@pytest.mark.parametrize("name", ["get_customer", "diagnose", "recommend_offers", "explain_offer"])
def test_a_result_is_short_plain_json_with_nothing_private(ask, name):
    message = ask(name, customer_id=" 0042-abcde ")
    assert message.status == "success"
    assert message.artifact["customer_id"] == ID
    everything = message.text + json.dumps(message.artifact, allow_nan=False)
    assert not any(word in everything for word in ["Female", "gender", "Partner", "example"])
    assert len(message.text) < 1_200


def test_the_tools_agree_with_the_advisor(ask, advisor, record):
    best = advisor.advise(record)
    assert ask("diagnose", customer_id=ID).artifact["conditions"] == best.conditions
    rest = ask("recommend_offers", customer_id=ID, declined=[best.action]).artifact["offers"]
    assert rest == [offer.model_dump() for offer in best.offers[1:]]
    text = ask("explain_offer", customer_id=ID).text
    assert text.index("PRICE_SENSITIVE") < text.index(best.explanation) < text.index(best.script)
    for offer in best.offers:
        result = ask("simulate", customer_id=ID, action=offer.action).artifact
        assert (result["risk_drop"], result["evidence"]) == (
            pytest.approx(offer.risk_drop),
            offer.evidence,
        )


def test_a_named_offer_is_not_called_the_best(ask):
    message = ask("explain_offer", customer_id=ID, action="a_online_security")
    assert "I can add online security" in message.artifact["script"]
    assert "The best offer is 8% off" in message.text
    assert "strongest" not in message.text


@pytest.mark.parametrize("new", [87.86, "-8%", "$87.86", "- 7.64"])
def test_one_discount_has_one_answer(ask, new):
    by_action = ask("simulate", customer_id=ID, action="A_PRICE_DISCOUNT").artifact
    by_change = ask("simulate", customer_id=ID, changes={"MonthlyCharges": new}).artifact
    for field in ["risk_after", "evidence", "actions"]:
        assert by_change[field] == by_action[field]


def test_a_change_beyond_the_offers_is_not_passed_off_as_one(ask):
    changes = {"Contract": "Two year", "MonthlyCharges": "-50%"}
    message = ask("simulate", customer_id=ID, changes=changes)
    assert "No approved offer makes the change to MonthlyCharges." in message.text
    assert (
        ask("simulate", customer_id=ID, action="A_PRICE_DISCOUNT", changes=changes).status
        == "error"
    )


def test_a_what_if_makes_no_impossible_row(ask, advisor, record):
    result = ask("simulate", customer_id=ID, changes={"internet service": "no"}).artifact
    assert result["changes"]["TechSupport"] == "No internet service"
    assert result["risk_after"] == pytest.approx(advisor.advise(record | result["changes"]).risk)


def test_a_change_that_the_model_cannot_see_says_so(ask):
    text = ask("simulate", customer_id=ID, changes={"tenure": 2}).text
    assert "the model sees no effect" in text


def test_the_call_list_holds_only_current_trusted_customers(ask, advisor, book):
    table = advisor.prescribe(book)
    current = table[~table["already_left"] & table["problem"].isna()]
    for order in ["risk", "score"]:
        listed = ask("list_at_risk", n=7, order=order).artifact["customers"]
        assert [row["customer_id"] for row in listed] == [*current.nlargest(7, order)["customerID"]]
    narrowed = ask("list_at_risk", n=50, reason="other", where={"Contract": "one year"}).artifact
    rows = book.set_index("customerID").loc[[row["customer_id"] for row in narrowed["customers"]]]
    assert set(rows["Contract"]) == {"One year"}
    assert {row["reason"] for row in narrowed["customers"]} == {"OTHER"}


@pytest.mark.downloads
def test_a_search_for_a_customer_finds_only_their_offers(ask, advisor, customers):
    assert (
        ask("search_offers", query="too expensive").artifact["offers"][0]["action"]
        == "A_PRICE_DISCOUNT"
    )
    for record in customers[customers["Churn"] == "No"].head(5).to_dict("records"):
        found = ask("search_offers", customer_id=record["customerID"], k=6).artifact["offers"]
        assert {each["action"] for each in found} == {
            o.action for o in advisor.advise(record).offers
        }


@pytest.mark.parametrize(
    ("name", "args", "advice"),
    [
        ("get_customer", {"customer_id": "0042-ABCDF"}, "do not guess"),
        ("get_customer", {"id": ID}, "This tool takes: customer_id"),
        ("diagnose", {"customer_id": "broken"}, "tenure is 'soon'"),
        ("recommend_offers", {"customer_id": "broken"}, "tenure is 'soon'"),
        ("explain_offer", {"customer_id": "broken"}, "tenure is 'soon'"),
        ("simulate", {"customer_id": ID}, "Name an offer, or a field"),
        ("simulate", {"customer_id": ID, "action": "CONTRACT_24"}, "Did you mean 'A_CONTRACT_24M'"),
        ("simulate", {"customer_id": ID, "changes": {"Contract": "3y"}}, "One year, Two year"),
        ("simulate", {"customer_id": ID, "changes": {"gender": "Male"}}, "protected"),
        ("simulate", {"customer_id": ID, "changes": {"MonthlyCharges": "-200%"}}, "at least 0"),
        (
            "simulate",
            {"customer_id": ID, "changes": {"InternetService": "No", "TechSupport": "Yes"}},
            "TechSupport cannot be 'Yes' unless InternetService is not No",
        ),
        ("search_offers", {}, "Give a query"),
        ("list_at_risk", {"n": 10**6}, "less than or equal to 50"),
        ("list_at_risk", {"where": {"SeniorCitizen": 1}}, "protected"),
    ],
)
def test_a_bad_call_gets_a_message_to_act_on(ask, name, args, advice):
    message = ask(name, **args)
    assert message.status == "error"
    assert advice in message.text
    assert ID not in message.text


def test_a_host_can_supply_its_own_look_up(advisor, record):
    for source in ({ID: record}, {ID: record}.get, lambda key: {ID: record}[key]):
        tools = {t.name: t for t in RetentionToolkit(advisor=advisor, customers=source).get_tools()}
        assert "list_at_risk" not in tools
        assert "A_PRICE_DISCOUNT" in tools["recommend_offers"].invoke({"customer_id": ID})
        assert "No row has the id" in tools["diagnose"].invoke({"customer_id": 7})


def test_the_tools_work_in_an_agent_with_a_checkpointer(tools, provider):
    wrong = Says(calls=[("diagnose", {"customer_id": "nobody"})])
    provider.says(
        wrong, Says(calls=[("list_at_risk", {}), ("diagnose", {"customer_id": ID})]), "Done"
    )
    agent = create_agent(provider.model(), [*tools.values()], checkpointer=InMemorySaver())
    state = agent.invoke({"messages": "Who next?"}, {"configurable": {"thread_id": "1"}})
    statuses = [message.status for message in state["messages"] if message.type == "tool"]
    assert statuses == ["error", "success", "success"]
