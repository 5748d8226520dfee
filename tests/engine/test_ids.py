from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from carre.catalog import CarreError
from carre.engine import Ledger, plan_campaign, prescribe_file, prescribe_table, read_table
from carre.engine.desk import Desk
from carre.engine.tables import Ids, id_key, read_ids


def book_of(record, ids):
    return pd.DataFrame([record | {"customerID": each} for each in ids])


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "1234567",
            "1,234,567",
            "1.234.567",
            "1 234 567",
            "1234567.00",
            "001234567",
            "1.234567E+06",
        ],
        ["0042-ABCDE", "42abcde", " '0042 abcde", "#0042_AbCdE", '="0042-ABCDE"'],
        ["42-abc", "42\N{EN DASH}abc", "42\N{NO-BREAK SPACE}abc", "42-abc\N{ZERO WIDTH SPACE}"],
        ["100", "100.0000000000", "100,0", "+100"],
        ["0", "000", "0.0"],
    ],
)
def test_spellings_of_one_id(spellings):
    assert len({*map(id_key, spellings)}) == 1


@pytest.mark.parametrize(
    "ids", [["1-23", "12-3", "123", "1.23"], ["1.1", "1.10"], ["ab-c", "a-bc"], ["", "0"]]
)
def test_different_people(ids):
    assert len({*map(id_key, ids)}) == len(ids)


@given(st.lists(st.text("01aB-. ,'é", max_size=8)))
def test_a_column_is_keyed_as_each_of_its_ids_is(ids):
    assert Ids(ids).keys.to_pylist() == [*map(id_key, ids)]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("1,234,567\n7,654,321\n12\n", ["1234567", "7654321", "12"]),
        ('id\n"1,234,567"\n1234568.00\n', ["1234567", "1234568"]),
        ("Member No\n1,234,567\n", ["1234567"]),
        ("alice\nbob2\ncarol3\n", ["alice", "bob2", "carol3"]),
        ("ola@firma.no\nb@c.id\n", ["ola@firma.no", "b@c.id"]),
        ("customerID\nalice\n", ["alice"]),
        ("name,id\nA,007\n", ["7"]),
    ],
)
def test_a_list_loses_nobody(text, ids):
    Path("list.csv").write_text(text)
    assert [*map(id_key, read_ids(Path("list.csv"), "id"))] == ids


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("id\n4.47701E+11\n", "lost digits"),
        ("id\n4.47701E11\n", "lost digits"),
        ("id\n1.000\n", "could be 1 or 1000"),
        ("101,102,103\n", "one id or several"),
        ("7,Smith\n8,Jones\n", "lacks the column id"),
    ],
)
def test_a_list_in_doubt_is_refused(carre, text, said):
    Path("list.csv").write_text(text)
    assert said in carre("campaign", "do-not-contact", "list.csv", status=2).err
    assert not Path("home").exists()


def test_a_table_whose_ids_lost_digits_cannot_follow_a_ledger(advisor, record):
    ledger = Ledger("sqlite://")
    ledger.add(["447701234567"], "opted_out", staff="a")
    with pytest.raises(CarreError, match="lost digits"):
        prescribe_table(advisor, book_of(record, ["4.47701E+11"]), ledger)


def test_lifting_one_opt_out_leaves_another(advisor, record):
    ledger = Ledger("sqlite://")
    ledger.add(["1-23", "12-3"], "opted_out", staff="a")
    ledger.add(["1-23"], "opted_in", staff="a")
    table = prescribe_table(advisor, book_of(record, ["1-23", "12-3", "123"]), ledger)
    assert table["held_back"].fillna("").tolist() == ["", "opted_out", ""]


def test_twins_are_told_apart_by_every_door(advisor, record):
    ids, ledger = ["007", "7", "9r", "9R", "08", "8"], Ledger("sqlite://")
    book = book_of(record, ids)
    Desk(advisor, book, ledger).record("007", "A_TECH_SUPPORT", "accepted", staff="a")
    ledger.add(["9R", "008"], "opted_out", staff="a")
    expected = ["accepted", None, None, "opted_out", "opted_out", "opted_out"]

    book.to_csv("book.csv", index=False)
    prescribe_file(advisor, "book.csv", "out.parquet", ledger=ledger)
    for table in (prescribe_table(advisor, book, ledger), read_table("out.parquet")):
        assert pa.array(table["held_back"]).to_pylist() == expected
    for source in (book, dict(zip(ids, book.to_dict("records"), strict=True))):
        desk = Desk(advisor, source, ledger)
        assert [desk.advise(each).held_back for each in ids] == expected
        assert desk.outcomes("7") == []
    assert [row["customer_id"] for row in Desk(advisor, book, ledger).call_list(9)[0]] == [
        "7",
        "9r",
    ]
    plan = plan_campaign(advisor, book, do_not_contact=["9r"], ledger=ledger, holdout=0).table
    assert plan["customerID"][plan["action"] != "NONE"].tolist() == ["7"]


def test_a_warehouses_decimals_are_plain_numbers(advisor, record):
    book, ledger = book_of(record, ["", "", ""]), Ledger("sqlite://")
    book["customerID"] = [Decimal(f"{each}.0000000000") for each in (100, 101, 10**25 + 1)]
    book["Churn"] = [Decimal(f"{each}.0000000000") for each in (0, 1, 0)]
    table = pa.Table.from_pandas(book)
    for name in ("customerID", "Churn"):
        wide = table[name].cast(pa.decimal128(38, 10))
        table = table.set_column(table.column_names.index(name), name, wide)
    parquet.write_table(table, "book.parquet")
    ledger.add(["100"], "opted_out", staff="a")
    for frame in (read_table("book.parquet", advisor.playbook), pd.read_parquet("book.parquet")):
        assert prescribe_table(advisor, frame, ledger)["held_back"].fillna("").tolist() == [
            "opted_out",
            "left",
            "",
        ]
        assert Desk(advisor, frame, ledger).advise(str(10**25 + 1)).customer_id == str(10**25 + 1)
