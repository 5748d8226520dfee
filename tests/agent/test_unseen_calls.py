"""The built-in reader on calls and concerns whose authors saw neither it nor its examples."""

import json
from importlib.resources import files

import pandas as pd
import pytest

from carre.agent import create_assist_agent
from carre.engine import Advisor

pytestmark = pytest.mark.downloads


def cases(name):
    return [*map(json.loads, (files("carre.evals.cases") / name).read_text().splitlines())]


@pytest.fixture(scope="module")
def agents(public_data):
    tables = {name: pd.read_csv(public_data / f"{name}.csv") for name in ("telco", "attrition")}
    return {name: create_assist_agent(Advisor.fit(x, name), x) for name, x in tables.items()}


def test_calls(agents, record_property):
    outcomes, wrong_proposal, wrong_person = [], [], []
    for case in cases("calls.jsonl"):
        before = {"pending": [], "offer": None}
        for turn in case["turns"]:
            after = agents[case["playbook"]].invoke({"messages": turn["user"], "call": before})[
                "call"
            ]
            shown = {"$shown": before["offer"]}
            reported = [
                {
                    "customer_id": turn["customer"],
                    **each,
                    "action": shown.get(each["action"], each["action"]),
                }
                for each in turn["writes"]
            ]
            outcomes += [each in after["pending"] for each in reported]
            wrong_proposal.append(
                any(x not in before["pending"] + reported for x in after["pending"])
            )
            wrong_person.append(after["customer_id"] != turn["customer"])
            before = after
    shares = [sum(each) / len(each) for each in (outcomes, wrong_proposal, wrong_person)]
    record_property("shares", shares)
    assert shares[0] >= 0.85
    assert shares[1] <= 0.05
    assert shares[2] <= 0.02


def test_concerns(agents, record_property):
    right, wrong, callers = [], [], {"telco": "5153-RTHKF", "attrition": "10"}
    for case in cases("concerns.jsonl"):
        asked = {"messages": case["text"], "call": {"customer_id": callers[case["playbook"]]}}
        heard = agents[case["playbook"]].invoke(asked)["call"]["concern"]
        right.append(heard == case["concern"])
        wrong.append(heard not in {None, case["concern"]})
    shares = [sum(each) / len(each) for each in (right, wrong)]
    record_property("shares", shares)
    assert shares[0] >= 0.8
    assert shares[1] <= 0.1
