import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pandas as pd
import psycopg
import pytest
from sqlalchemy import event

from carre.catalog import CarreError
from carre.engine import Advisor, Ledger, plan_campaign
from carre.engine.campaigns import start_campaign
from carre.engine.desk import Desk
from carre.engine.ledger.staff import Staff

ID = "0042-ABCDE"


@pytest.fixture
def desk(advisor, record, ledger_url):
    return Desk(advisor, pd.DataFrame([record]), Ledger(ledger_url))


def open_offers(desk):
    return {offer.action for offer in desk.advise(ID).offers}


def test_an_entry_says_who_when_and_by_which_advisor(desk, advisor, ledger_url):
    entry = desk.record("0042-abcde", "a_tech_support", "accepted", staff="o'brien; --")
    assert (entry.customer_id, entry.action, entry.staff) == (ID, "A_TECH_SUPPORT", "o'brien; --")
    assert entry.advisor == advisor.fingerprint
    assert abs(pd.Timestamp.now("UTC") - entry.at) < pd.Timedelta(minutes=5)
    assert Ledger(ledger_url).history(ID) == [entry]


def test_racing_servers_write_one_row(advisor, record, ledger_url):
    def write(_):
        desk = Desk(advisor, {ID: record}, Ledger(ledger_url))
        return desk.record(ID, "A_TECH_SUPPORT", "declined", staff="a").id

    with ThreadPoolExecutor(8) as pool:
        assert len({*pool.map(write, range(16))}) == 1
    assert len(Ledger(ledger_url).export()) == 1


def test_a_correction_and_an_undo_are_new_rows(desk):
    first = desk.record(ID, "A_TECH_SUPPORT", "declined", staff="a", key="k")
    second = desk.record(ID, "A_TECH_SUPPORT", "accepted", staff="a")
    assert desk.record(ID, "A_TECH_SUPPORT", "declined", staff="a", key="k") == first
    assert desk.outcomes(ID) == [second]
    assert desk.ledger.undo(second.id, staff="b") == desk.ledger.undo(second.id, staff="b")
    assert desk.outcomes(ID) == [first]
    table = desk.ledger.export()
    assert table["outcome"].tolist() == ["declined", "accepted", "undone"]
    assert table["stands"].tolist() == [True, False, False]
    with pytest.raises(CarreError, match="already used"):
        desk.record(ID, "A_CONTRACT_12M", "declined", staff="a", key="k")


@pytest.mark.parametrize(
    "change", ["DELETE FROM carre_outcomes", "UPDATE carre_outcomes SET staff = ''"]
)
def test_the_database_refuses_to_change_a_row(desk, change):
    desk.record(ID, "A_TECH_SUPPORT", "declined", staff="a")
    with (
        pytest.raises(CarreError, match="append-only"),
        desk.ledger.database.writing() as connection,
    ):
        connection.exec_driver_sql(change)


def test_an_ineligible_offer_is_refused(advisor, record, ledger_url):
    desk = Desk(advisor, {ID: record | {"TechSupport": "Yes"}}, Ledger(ledger_url))
    with pytest.raises(CarreError, match="not eligible for the tech support add-on"):
        desk.record(ID, "A_TECH_SUPPORT", "accepted", staff="a")
    assert desk.ledger.export().empty


def test_refusals_are_remembered_for_as_long_as_the_playbook_says(desk, edited, training, record):
    everything = open_offers(desk)
    desk.record(ID, "A_PRICE_DISCOUNT", "declined", staff="a")
    desk.record(ID, "A_CONTRACT_12M", "declined", staff="a", whole_family=True)
    assert everything - open_offers(desk) == {
        "A_PRICE_DISCOUNT",
        "A_CONTRACT_12M",
        "A_CONTRACT_24M",
    }
    assert desk.call_list(5)[0][0]["action"] == desk.advise(ID).action != "A_PRICE_DISCOUNT"
    forgetful = Advisor.fit(training, edited(lambda data: data.update(remember_days=0)))
    assert open_offers(Desk(forgetful, {ID: record}, desk.ledger)) == everything
    desk.record(ID, "A_TECH_SUPPORT", "accepted", staff="a")
    assert desk.call_list(5) == ([], 0)


def test_a_token_is_hashed_and_can_be_revoked(ledger_url):
    ledger = Ledger(ledger_url)
    staff = Staff(ledger)
    old, token = staff.add("a"), staff.add("a")
    assert (staff.identify(old), staff.identify(token)) == (None, "a")
    with ledger.engine.connect() as connection:
        assert token not in str(connection.exec_driver_sql("SELECT * FROM carre_tokens").all())
    staff.revoke("a")
    assert staff.identify(token) is None


def test_a_newer_ledger_says_so(ledger_url):
    ledger = Ledger(ledger_url)
    with ledger.engine.begin() as connection:
        connection.exec_driver_sql("INSERT INTO carre_schema VALUES (99)")
    with pytest.raises(CarreError, match="newer carre"):
        Ledger(ledger_url)


def test_a_file_that_is_no_ledger_is_left_alone():
    Path("notes.db").write_text("mine" * 100)
    for url in ["sqlite:///notes.db", "notes.db", "mysql://a/b"]:
        with pytest.raises(CarreError, match="ledger"):
            Ledger(url)
    assert Path("notes.db").read_text() == "mine" * 100


def test_every_outcome_is_an_event_with_who_and_when(desk):
    for outcome in ["no_answer", "opted_out", "opted_in", "left"]:
        desk.record(ID, None, outcome, staff=outcome[:5])
    table = desk.ledger.export()
    assert table[["outcome", "staff", "stands"]].to_numpy().tolist() == [
        ["no_answer", "no_an", True],
        ["opted_out", "opted", False],
        ["opted_in", "opted", True],
        ["left", "left", True],
    ]
    assert pd.to_datetime(table["at"]).is_monotonic_increasing
    gone = desk.advise(ID)
    assert (gone.action, gone.offers, gone.script, gone.held_back) == ("NONE", [], None, "left")
    desk.ledger.undo(4, staff="a")
    assert desk.advise(ID).action != "NONE"
    for action, outcome in [(None, "accepted"), ("A_TECH_SUPPORT", "left"), (None, "gone")]:
        with pytest.raises(CarreError, match="outcome"):
            desk.record(ID, action, outcome, staff="a")


def test_businesses_are_apart_but_for_an_opt_out_that_names_none(desk, edited, training, record):
    def desk_with(**keys):
        advisor = Advisor.fit(training, edited(lambda data: data.update(keys)))
        return Desk(advisor, {ID: record}, desk.ledger)

    other, renamed = desk_with(name="staff"), desk_with(name="telco 2", business=["new", "Telco"])
    entry = desk.record(ID, "A_TECH_SUPPORT", "accepted", staff="a")
    assert [each.advise(ID).held_back for each in (other, renamed)] == [None, "accepted"]
    with pytest.raises(CarreError, match="no outcome"):
        desk.ledger.undo(entry.id, staff="a", business="staff")
    desk.ledger.add([ID], "opted_out", staff="a")
    other.record(ID, None, "opted_in", staff="a")
    assert [each.advise(ID).held_back for each in (desk, other)] == ["opted_out", None]
    assert desk.ledger.add([ID], "opted_out", staff="a") == 1
    assert other.advise(ID).held_back == "opted_out"
    assert desk.ledger.add([ID], "opted_out", staff="a") == 0


def test_a_call_list_forgets_an_outcome_when_its_time_is_up(edited, training, record):
    brief = Advisor.fit(training, edited(lambda data: data.update(remember_days=1 / 86_400)))
    desk = Desk(brief, pd.DataFrame([record]), Ledger("sqlite://"))
    before = desk.call_list(5)
    desk.record(ID, "A_TECH_SUPPORT", "accepted", staff="a")
    assert desk.call_list(5) == ([], 0)
    time.sleep(1)
    assert desk.call_list(5) == before


def test_a_campaign_is_started_whole_or_not_at_all(advisor, customers, ledger_url):
    ledger, ends = Ledger(ledger_url), datetime.now(UTC) + timedelta(days=1)
    plan = plan_campaign(advisor, customers, do_not_contact=["SYNTHETIC-1"], seed=0).table

    def die_at_the_opt_outs(_connection, _cursor, statement, *_):
        if statement.startswith("INSERT INTO carre_outcomes"):
            raise KeyboardInterrupt

    event.listen(ledger.engine, "before_cursor_execute", die_at_the_opt_outs)
    with pytest.raises(KeyboardInterrupt):
        start_campaign(plan, ledger, ends, staff="a")
    ledger = Ledger(ledger_url)
    assert ledger.campaigns.all() == []
    start_campaign(plan, ledger, ends, staff="a")
    assert ledger.export()["customer_id"].tolist() == ["SYNTHETIC-1"]


@pytest.mark.real
def test_postgresql_as_hosts_set_it_up(postgres):
    url = postgres()
    with psycopg.connect(url, autocommit=True) as database:
        for setting in [
            "default_transaction_isolation = 'repeatable read'",
            "timezone = 'Asia/Tokyo'",
        ]:
            database.execute(f"ALTER DATABASE {database.info.dbname} SET {setting}")
    spellings = [
        url.replace("postgresql:", "postgres:"),
        url.replace("@/", "@localhost:/"),
        url,
    ] * 2
    with ThreadPoolExecutor(6) as pool:
        added = pool.map(lambda each: Ledger(each).add(["1"], "left", staff="a"), spellings)
        assert sum(added) == 1
    at = pd.Timestamp(Ledger(url).export()["at"][0])
    assert abs(pd.Timestamp.now("UTC") - at) < pd.Timedelta(minutes=5)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://u:hunter2@/db?host=/nowhere",
        "postgresql://u@/db?host=/nowhere&password=hunter2",
        "postgresql://u:a@hunter2@localhost/db",
        "postgresql://u:hunter2@localhost:port/db",
    ],
)
def test_no_error_shows_a_password(url):
    with pytest.raises(CarreError) as raised:
        Ledger(url)
    assert "hunter2" not in "".join(traceback.format_exception(raised.value, limit=0))
