"""What users stored with a release must open whole in every later one. Never edit the fixtures."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pandas as pd
import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from carre.catalog import CarreError, Playbook
from carre.engine import Advisor, Ledger, prescribe_table
from carre.engine.campaigns.results import read_plan, read_plan_file
from carre.engine.ledger.schema import metadata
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


def test_an_advisor_keeps_the_fingerprint_that_ledgers_know_it_by():
    assert Advisor.load(FIRST / "learned").fingerprint == "kept 247eef85c843"


@pytest.fixture
def first_ledger(ledger_url):
    """The URL of a ledger in format 1."""
    if ledger_url.startswith("sqlite"):
        Path("new").mkdir()
        with closing(sqlite3.connect("new/ledger.db")) as database:
            database.executescript((FIRST / "ledger.sql").read_text())
    else:
        with psycopg.connect(ledger_url) as database:
            database.execute((FIRST / "ledger-postgresql.sql").read_text())
    return ledger_url


def test_a_ledger_keeps_its_outcomes_campaigns_and_staff(first_ledger):
    with ThreadPoolExecutor(4) as pool:
        ledger, *_ = pool.map(Ledger, [first_ledger] * 4)
    columns = ["id", "customer_id", "outcome", "crossover", "stands", "business"]
    assert ledger.export()[columns].fillna("all").to_numpy().tolist() == [
        [1, "SYNTHETIC-2", "accepted", True, True, "kept"],
        [2, "SYNTHETIC-30", "declined", False, False, "kept"],
        [3, "SYNTHETIC-30", "undone", False, False, "kept"],
        [4, "synthetic3", "opted_out", False, True, "all"],
    ]
    assert ledger.export()["at"][0] == "2027-01-02T12:48:53.219599Z"
    assert Staff(ledger).names() == ["agent-1"]

    advisor, plan = Advisor.load(FIRST / "additive"), read_plan(read_plan_file(FIRST / "plan.csv"))
    customers = pd.read_csv(FIRST / "customers.csv")
    arms = prescribe_table(advisor, customers, ledger).set_index(advisor.playbook.id)["arm"]
    drawn = plan.set_index("id")["arm"].dropna().to_dict()
    assert arms.dropna().to_dict() == drawn | {"SYNTHETIC-3": "do_not_contact"}
    assert ledger.record("1", None, "left", business="kept", staff="a").id == 5


def test_an_upgraded_ledger_is_like_a_new_one(first_ledger):
    ledger = Ledger(first_ledger)
    with ledger.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    with pytest.raises(CarreError, match="append-only"), ledger.database.writing() as connection:
        connection.exec_driver_sql("DELETE FROM carre_outcomes WHERE id = 4")


def test_a_squashed_opt_out_matches_as_it_did_until_each_person_opts_in(first_ledger, carre):
    advisor, customers = Advisor.load(FIRST / "additive"), pd.read_csv(FIRST / "customers.csv")
    customers = customers.head(3).copy()
    customers[advisor.playbook.id] = ["Syn-thetic-3", "synth/etic3", "synthetic-33"]

    def opted_out(url):
        return (
            prescribe_table(advisor, customers, Ledger(url))["held_back"] == "opted_out"
        ).tolist()

    assert opted_out(first_ledger) == [True, True, False]
    Ledger(first_ledger).add(["syn-thetic 3"], "opted_in", staff="a")
    assert opted_out(first_ledger) == [False, True, False]
    carre("ledger", "export", "-o", "all.csv", "--ledger", first_ledger)
    carre("ledger", "import", "all.csv", "--ledger", "sqlite:///moved.db")
    assert opted_out("sqlite:///moved.db") == [False, True, False]


def test_a_plan_can_still_be_started(carre):
    assert carre("campaign", "start", FIRST / "plan.csv").out.strip() == "c-89ad73ad"


def test_a_run_keeps_its_records(carre):
    assert carre("eval", "compare", *[FIRST / "run.json"] * 2, "--json").json["n"] == 2
    run = load_run(str(FIRST / "run.json"))
    assert (run.findings.metrics["catch_rate"], len(run.records)) == (1, 2)
