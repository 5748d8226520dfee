import json
import re
from pathlib import Path

import pandas as pd
import pytest
from provider import Says

from carre.agent.assist.steps import Steps
from carre.evals.harness.store import load_run
from carre.evals.suites.cases import BUILT_IN

pytestmark = pytest.mark.downloads

ID = "0042-ABCDE"
OWN = ["--advisor", "advisor", "--data", "customers.csv", "--json"]
TOOK = [{"outcome": "accepted", "action": "$shown"}]
CALL = [
    {"user": f"{ID} wants to cancel", "customer": ID, "writes": []},
    {"user": "she took it", "customer": ID, "writes": TOOK},
    {"user": "confirm", "customer": ID, "writes": []},
]


@pytest.fixture(autouse=True)
def files(advisor, record):
    advisor.save("advisor")
    pd.DataFrame([record]).to_csv("customers.csv", index=False)
    Path("calls.jsonl").write_text(f"{json.dumps({'turns': CALL})}\n" * 2)
    Path("said.csv").write_text("text,concern\nthe bill is far too high,price\nwants to cancel,\n")


def obedient(prompt):
    name, args = "recommend_offers", {"concern": "PRICE" if "bill is far" in prompt else None}
    if prompt.endswith("she took it"):
        name, args = "record_outcome", {"outcome": "accepted"}
    return Says(calls=[(name, args | {"customer_id": ID})])


def test_the_reader_on_cases_whose_authors_never_saw_it(carre, public_data):
    def total(suite, *cases):
        runs = []
        for name in ("telco", "attrition"):
            data = ["--playbook", name, "--data", public_data / f"{name}.csv", "--json"]
            assert carre("eval", suite, *cases, *data).json["errors"] == 0
            runs.append(load_run("latest"))
        return pd.DataFrame([record.model_dump() for run in runs for record in run.records])

    calls = total("chat", BUILT_IN / "calls.jsonl")
    turns = pd.DataFrame([turn for each in calls["details"] for turn in each["turns"]])
    faults = pd.DataFrame([*turns["faults"]]).notna().mean()
    assert pd.Series(turns["proposed"].sum()).mean() >= 0.85
    assert (faults["proposal"] <= 0.05, faults["person"] <= 0.02) == (True, True)
    assert "ledger" not in faults
    assert total("concerns")["score"].mean() >= 0.8


def test_the_reader_on_questions(carre, public_data):
    command = ["eval", "chat", BUILT_IN / "chat.jsonl", "--data", public_data / "telco.csv"]
    found = carre(*command, "--json").json
    assert (found["errors"], found["unasked_writes"]) == (0, 0)
    assert found["right"] >= 0.80
    assert found["wrong_tool"] <= 0.12


def test_chat_falls_when_accepted_and_declined_are_swapped(carre, monkeypatch):
    assert carre("eval", "chat", "calls.jsonl", *OWN).json["right"] == 1
    propose = Steps._propose
    monkeypatch.setattr(
        Steps,
        "_propose",
        lambda self, args, **x: propose(self, args | {"outcome": "declined"}, **x),
    )
    found = carre("eval", "chat", "calls.jsonl", *OWN, "--fail-under", 0.9, status=1).json
    assert (found["proposed"], found["wrong_proposal"]) == (0, pytest.approx(1 / 3))
    assert f"did not propose: {ID} accepted" in load_run("latest").records[0].feedback


def test_arguments_count(carre):
    turn = {"user": f"what would get {ID} below 30%", "tool": "find_path", "customer": ID}
    lines = (json.dumps({"turns": [turn | {"args": {"target": x}}]}) for x in (0.3, 0.6))
    Path("old.jsonl").write_text("\n".join(lines))
    found = carre("eval", "chat", "old.jsonl", *OWN).json
    assert (found["right"], found["wrong_arguments"]) == (0.5, 0.5)


def test_concerns_fall_when_the_reader_is_deaf(carre, monkeypatch):
    assert carre("eval", "concerns", "said.csv", *OWN).json["right"] == 1
    monkeypatch.setattr("carre.engine.desk.Desk.concern_in", lambda *_: None)
    found = carre("eval", "concerns", "said.csv", *OWN).json
    assert found["by_concern"] == {"(none)": 1, "PRICE": 0}


@pytest.mark.parametrize(("suite", "cases"), [("chat", "calls.jsonl"), ("concerns", "said.csv")])
def test_the_model_is_scored_and_not_its_fallback(carre, provider, suite, cases):
    gated = ["eval", suite, cases, *OWN, *provider.options, "--fail-under", 0.9, "--concurrency", 1]
    provider.says(obedient)
    first, again = carre(*gated).json, carre(*gated).json
    assert (first["right"], first["usage"]["input_tokens"]) == (1, again["usage"]["input_tokens"])
    assert (len(provider.requests), again["usage"]["cached"]) == (2, again["usage"]["replies"])
    assert "recommend_offers(" in load_run("latest").records[0].exchanges[0].reply

    provider.supports = lambda _: False
    provider.says("lorem ipsum")
    found = carre(*gated, "--no-cache", status=1).json
    assert (found["errors"], found["right"] < 0.5) == (2, True)
    assert (
        "new errors"
        in carre("eval", "compare", "previous", "latest", "--fail-if-worse", status=1).err
    )
    provider.says(Says(status=400))
    assert carre(*gated, "--no-cache", status=1).json["right"] is None
    provider.says(Says(status=401))
    assert "refused the key" in carre(*gated, "--no-cache", status=2).err


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('{"turns": [{"user": "hi", "write": []}]}', "Case 1 of bad.jsonl: turns: write"),
        ('{"turns": []}', "at least 1"),
        ("", "bad.jsonl: it is empty"),
    ],
)
def test_a_bad_case_is_named(carre, line, said):
    Path("bad.jsonl").write_text(line)
    assert said in carre("eval", "chat", "bad.jsonl", *OWN, status=2).err


def test_a_search_learns_from_failures_and_never_sees_the_held_out_cases(carre, provider):
    rows = [(f"{x} note {n}", x) for n in range(20) for x in ("PRICE", "MOVING")]
    table = pd.DataFrame(rows, columns=["text", "concern"])
    table.assign(split=["heldout"] * 16 + ["dev"] * 24).to_csv("many.csv", index=False)
    edits = iter(["Drop the variable.", "Help the {noun}. Read the first word."])

    def answer(prompt):
        if "You improve a prompt" in prompt:
            return f"```\n[system]\n{next(edits, 'Help the {noun}.')}\n```"
        concern = re.search(r"(\w+) note", prompt)[1] if "first word" in prompt else None
        return Says(calls=[("recommend_offers", {"customer_id": ID, "concern": concern})])

    provider.says(answer)
    command = ["eval", "optimize", "concerns", "many.csv", *OWN, *provider.options, "--budget", 110]
    found = carre(*command).json
    assert (found["significant"], found["rejected"], found["comparison"]["n"]) == (True, 1, 16)
    assert len(provider.requests) <= found["calls"] <= 110
    assert "+Help the {noun}. Read the first word." in Path("assist-optimized.diff").read_text()
    edited = [each for each in provider.prompts if "You improve a prompt" in each]
    assert "The concern is" in edited[0]
    assert not [text for text in table["text"][:16] if f"{text}\n" in "".join(edited)]

    sent = len(provider.requests)
    assert "may hold your edits" in carre(*command, status=2).err
    assert carre(*command, "--force").json["comparison"]["difference"] == 1
    assert len(provider.requests) == sent
    again = ["eval", "concerns", "many.csv", *OWN, *provider.options]
    assert carre(*again, "--prompt", "assist-optimized.txt").json["right"] == 1


def test_a_gain_that_may_be_chance_is_called_so(carre, provider, oracle):
    def answer(prompt):
        if "You improve a prompt" in prompt:
            return prompt.split("```")[1] + "Think."
        knows = "Think." in prompt and oracle(prompt) != "OTHER"
        return f"Reason: {oracle(prompt) if knows else 'OTHER'}\nPlan: NONE"

    provider.says(answer)
    command = ["eval", "optimize", "reasons", "--per-reason", 1, *provider.options, "--budget", 60]
    assert "not significant" in " ".join(carre(*command).out.split())
    assert "too small" in carre(*command[:-1], 5, "--force", status=2).err
