"""What users stored with a release must open whole in every later one. Never edit the fixtures."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from carre.catalog import Playbook
from carre.engine import Advisor, Ledger
from carre.engine.campaigns.results import read_plan, read_plan_file
from carre.engine.ledger.staff import Staff
from carre.evals.harness.store import load_run

FIRST = Path(__file__).with_name("1")


@pytest.mark.parametrize("name", ["additive", "logistic", "lightgbm", "network", "learned"])
def test_an_advisor_gives_the_answers_that_it_gave(name):
    advisor, customers = Advisor.load(FIRST / name), pd.read_csv(FIRST / "customers.csv")
    expected = (
        pd.read_csv(FIRST / "answers.csv", index_col="advisor").loc[name].reset_index(drop=True)
    )
    pd.testing.assert_frame_equal(advisor.prescribe(customers)[expected.columns], expected)
    assert advisor.playbook.actions == Playbook.load(FIRST / "playbook.yaml").actions
    assert all(each.proven for each in advisor.recourse(customers, 0.2))


def test_a_ledger_keeps_its_outcomes_campaigns_and_staff(playbook):
    with closing(sqlite3.connect("ledger.db")) as database:
        database.executescript((FIRST / "ledger.sql").read_text())
    ledger, plan = Ledger("sqlite:///ledger.db"), read_plan(read_plan_file(FIRST / "plan.csv"))
    assert ledger.export()[["outcome", "crossover", "stands"]].to_numpy().tolist() == [
        ["accepted", True, True],
        ["declined", False, False],
        ["undone", False, False],
    ]
    assert {*ledger.campaigns.placements()["customer_id"]} == {*plan.dropna(subset="arm")["id"]}
    assert "SYNTHETIC-3" in ledger.do_not_contact
    assert Staff(ledger).names() == ["agent-1"]
    assert ledger.record("1", playbook.actions[0], "accepted", staff="a", advisor="b").id == 4


def test_a_run_keeps_its_records():
    run = load_run(str(FIRST / "run.json"))
    assert (run.findings.metrics["catch_rate"], len(run.records)) == (1, 2)
