from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from sqlalchemy.exc import IntegrityError

from carre.catalog import CarreError
from carre.engine import Advisor, Ledger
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
        pytest.raises((IntegrityError, CarreError), match="append-only"),
        desk.ledger.engine.begin() as connection,
    ):
        connection.exec_driver_sql(change)


def test_an_ineligible_offer_is_refused(advisor, record, ledger_url):
    desk = Desk(advisor, {ID: record | {"TechSupport": "Yes"}}, Ledger(ledger_url))
    with pytest.raises(CarreError, match="not eligible for A_TECH_SUPPORT"):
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
