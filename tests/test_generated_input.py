"""Seeded, generated input for everything that parses. Only a clear refusal may come of it."""

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
import yaml
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from carre.agent.chain.reasoning import read_reason
from carre.agent.models.replies import Reply
from carre.app.web import create_app
from carre.catalog import CarreError, Playbook
from carre.catalog.loading import playbook_file
from carre.engine import (
    Advisor,
    FactChecker,
    Ledger,
    Source,
    prescribe_file,
    read_table,
    write_table,
)
from carre.engine.drafting import Asked, draft_playbook
from carre.engine.drafting.writing import as_yaml
from carre.evals.suites.judging import read_score, weighted_score
from carre.tools import RetentionToolkit

many = settings(max_examples=120, suppress_health_check=list(HealthCheck))

AWKWARD = ["", " ", "0", "-1", "1e999", "nan", "1" * 400, "{", "{x}", "\x00", "=1", "No", "3%", "é"]
scalars = st.sampled_from([*AWKWARD, None, True, 0, -1, 0.5, 1e308, 2**70]) | st.text(max_size=8)
values = (
    scalars
    | st.lists(scalars, max_size=2)
    | st.dictionaries(st.text(max_size=3), scalars, max_size=2)
)


@st.composite
def spoilt(draw, tree):
    """Replace, drop or repeat one part of nested lists and dicts."""
    if not isinstance(tree, dict | list) or not tree or draw(st.integers(0, 9)) == 0:
        return draw(values)
    key = draw(st.sampled_from([*tree] if isinstance(tree, dict) else range(len(tree))))
    copy = tree.copy()
    match draw(st.integers(0, 11)):
        case 0:
            del copy[key]
        case 1 if isinstance(copy, list):
            copy.append(copy[key])
        case _:
            copy[key] = draw(spoilt(copy[key]))
    return copy


@st.composite
def garbled(draw, raw):
    pieces = st.sampled_from(
        [b'"', b",", b";", b"\n", b"\r", b"\x00", b"\xff", b"", b"[" * 999, b"&a ", b"*a"]
    )
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(raw)))
        raw = (
            raw[:at]
            + draw(pieces | st.binary(max_size=3))
            + raw[at + draw(st.sampled_from([0, 1, 40, 10**6])) :]
        )
    return raw


@pytest.mark.parametrize("name", ["telco", "attrition"])
@many
@given(data=st.data())
def test_the_playbook_loader(name, training, employees, data):
    raw = playbook_file(name).read_bytes()
    tree = yaml.load(raw, yaml.CSafeLoader)
    dumped = spoilt(tree).map(lambda each: yaml.dump(each, Dumper=yaml.CSafeDumper).encode())
    Path("p.yaml").write_bytes(data.draw(garbled(raw) | dumped))
    frame = (training if name == "telco" else employees).head(300)
    with suppress(CarreError):
        advisor = Advisor.fit(frame, Playbook.load("p.yaml"))
        assert (
            len(advisor.prescribe(frame, candidates="all")) == len(advisor.recourse(frame[:5])) * 60
        )


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet", "xlsx"])
@many
@given(data=st.data())
def test_the_table_reader(advisor, customers, ending, data):
    if not (clean := Path(f"clean.{ending}")).exists():
        write_table(customers.head(8), clean)
    Path(f"t.{ending}").write_bytes(data.draw(garbled(clean.read_bytes())))
    with suppress(CarreError):
        read_table(f"t.{ending}")
    with suppress(CarreError):
        assert prescribe_file(advisor, f"t.{ending}", "out.csv").totals.rows > 0


@many
@given(header=st.text(max_size=6), cells=st.lists(scalars, min_size=1, max_size=5))
def test_a_drafted_playbook_always_loads(customers, header, cells):
    frame = customers[["tenure", "Churn"]].head(120).assign(**{f"x{header}": (cells * 120)[:120]})
    frame.to_csv("t.csv", index=False, escapechar="\\")
    try:
        draft = draft_playbook(Source("t.csv"), Asked("Churn"))
    except CarreError:
        return
    Path("p.yaml").write_text(as_yaml(draft, "p"), encoding="utf-8")
    assert "tenure" in Playbook.load("p.yaml").inputs


@pytest.mark.parametrize("which", ["advisor", "boosted_advisor"])
@many
@given(data=st.data())
def test_a_damaged_advisor(request, which, customers, record, data):
    if not (path := Path("good/advisor.json")).exists():
        request.getfixturevalue(which).save("good")
        Path("bad").mkdir()
    Path("bad/advisor.json").write_text(json.dumps(data.draw(spoilt(json.loads(path.read_text())))))
    with suppress(CarreError):
        advisor = Advisor.load("bad")
        assert len(advisor.prescribe(customers, candidates="all")) == len(customers)
        advisor.drift(customers)
        advisor.find_path(record)


@settings(many, max_examples=40)
@given(data=st.data())
def test_a_damaged_ledger(playbook, data):
    if not (path := Path("good.db")).exists():
        ledger = Ledger("sqlite:///good.db")
        ledger.record("1", playbook.actions[0], "accepted", business="b", staff="a")
        ledger.close()
    Path("bad.db").write_bytes(data.draw(garbled(path.read_bytes())))
    with suppress(CarreError), closing(Ledger("sqlite:///bad.db")) as ledger:
        assert len(ledger.export()) <= 1


def test_a_newer_ledger_is_left_as_it_is():
    Ledger("sqlite:///new.db").close()
    with closing(sqlite3.connect("new.db")) as database, database:
        database.execute("UPDATE carre_schema SET version = 99")
    with pytest.raises(CarreError, match="newer carre"):
        Ledger("sqlite:///new.db")


WORDS = (
    'Reason: Plan: Score: 4 9 ² 1e9 0/0 1,,2 $ % <think> </think> ```json { } "score": [ not no '
    "twenty hundred half a month year contract off fiber SYNTHETIC-1 accepted what if top below \n"
)
sentences = st.lists(
    st.sampled_from([*WORDS.split(" "), *AWKWARD]) | st.text(max_size=4), max_size=14
).map(" ".join)


@settings(many, max_examples=400)
@given(sentences, st.sampled_from([None, "A_PRICE_DISCOUNT"]))
def test_the_fact_check(playbook, record, text, action):
    verdict = FactChecker(playbook).check(text, customer=record, action=action, figures=[0.5])
    assert verdict.ok == (not verdict.problems)


@settings(many, max_examples=400)
@given(sentences)
def test_the_reply_parsers(playbook, text):
    reply = Reply.of(text, 0)
    assert read_score(reply) in {None, 1, 2, 3, 4, 5} or 1 < read_score(reply) < 5
    tokens = [
        {"token": x, "logprob": -1, "top_logprobs": [{"token": x, "logprob": -1}]} for x in text
    ]
    assert 1 <= (weighted_score(reply.model_copy(update={"logprobs": tokens})) or 1) <= 5
    found = read_reason(reply, playbook, ["A_TECH_SUPPORT"], "OTHER")
    assert found.label or "malformed reply" in found.violations


@pytest.fixture(scope="module")
def client(advisor, customers):
    toolkit = RetentionToolkit(advisor=advisor, customers=customers, ledger=Ledger("sqlite://"))
    app = create_app(toolkit, "a-long-enough-token")
    return TestClient(
        app, "http://127.0.0.1", headers={"Authorization": "Bearer a-long-enough-token"}
    )


ONE = {"customer_id": "SYNTHETIC-1"}
BODIES = {
    "what-if": ONE
    | {"changes": {"tenure": "+5", "Contract": "Two year"}, "action": "A_TECH_SUPPORT"},
    "outcomes": ONE
    | {"action": "A_CONTRACT_24M", "outcome": "declined", "key": "k", "whole_family": True},
    "chat": ONE | {"message": "why", "conversation": "c"},
}


@pytest.mark.downloads
@settings(many, max_examples=300)
@given(data=st.data())
def test_the_api(client, data):
    path = data.draw(st.sampled_from([*BODIES]))
    body = data.draw(spoilt(BODIES[path]) | sentences.map(lambda text: {"message": text}))
    headers = {"Content-Type": "application/json"}
    assert client.post(f"/api/{path}", content=json.dumps(body), headers=headers).status_code < 500
    path = data.draw(
        st.sampled_from(["customers", "customers/SYNTHETIC-1", "recourse/SYNTHETIC-2"])
    )
    query = data.draw(
        st.dictionaries(st.sampled_from(["search", "n", "target", "declined"]), scalars)
    )
    assert client.get(f"/api/{path}", params=query).status_code < 500
