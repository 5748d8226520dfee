import gzip
import stat
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from carre.catalog import CarreError
from carre.engine import read_table, write_table

CLEAN = "id,plan,fee,seats\n007,Café,1234.5,3\n008,None,20.25,4\n009,敛费竟炽,,5\n"
LATIN = CLEAN.replace("敛费竟炽", "Básico")


def read(content, name="table.csv", **options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(name, **options)


def test_ids_and_levels_stay_text_and_numbers_become_numbers():
    frame = read(CLEAN)
    assert frame["id"].tolist() == ["007", "008", "009"]
    assert frame["plan"].tolist() == ["Café", "None", "敛费竟炽"]
    assert frame["fee"].fillna(0).tolist() == [1234.5, 20.25, 0]
    assert frame["seats"].dtype == "int64"


@pytest.mark.parametrize(
    "saved",
    [
        LATIN.encode("utf-8-sig"),
        LATIN.encode("utf-16"),
        LATIN.encode("latin-1"),
        LATIN.replace("\n", "\r\n"),
        LATIN.replace("\n", "\r"),
        LATIN.rstrip(),
        LATIN.replace(",", "\t"),
        LATIN.replace(",", " | "),
        LATIN.replace(",", ";").replace("1234.5", "1.234,5").replace("20.25", "20,25 €"),
        "sep=;\n" + LATIN.replace(",", ";"),
        LATIN.replace(",1234.5", ', "$1,234.50"').replace(",,", ",N/A,"),
        "Customers, January\n\n" + LATIN,
        "Report,,,\n,,,\n" + LATIN + ",,,\n  \n\n",
        LATIN.replace("\n", ",\n"),
        LATIN + "Total,,1254.75,12\n",
        LATIN + "Subtotal (3),1254.75\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved):
    pd.testing.assert_frame_equal(read(saved), read(LATIN))


def test_a_gzipped_file_reads_like_the_clean_one():
    pd.testing.assert_frame_equal(read(gzip.compress(CLEAN.encode()), "t.CSV.GZ"), read(CLEAN))


def test_the_decimal_mark_is_taken_from_the_file_or_asked_for():
    assert read("a;b\n1.234;2,5\n")["a"].tolist() == [1234]
    assert read("a;b\n1.234;2.5\n")["a"].tolist() == [1.234]
    assert read('a,b\n"1,234",2\n')["a"].tolist() == [1234]
    with pytest.raises(
        CarreError, match=r"'1.234' under a could be 1.234 or 1234\. Pass --decimal"
    ):
        read("a;b\n1.234;2\n")
    assert read("a;b\n1.234;2\n", decimal=",")["a"].tolist() == [1234]


def test_long_and_odd_ids_survive():
    frame = read("card,ref,userId\n12345678901234567890,1E5,1.10\n2,12,1.20\n")
    assert frame.iloc[0].tolist() == ["12345678901234567890", "1E5", "1.10"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "", "it is empty"),
        ("t.csv", CLEAN + "010,Basic\n", "the row '010,Basic' has 2"),
        ("t.csv", CLEAN + "010,Basic,1,000,3\n", "has 5"),
        ("t.csv", 'a,b\n1,"x\n2,y\n3,z\n', "a quote is never closed"),
        ("t.csv", 'a,b,c\n1,2,"dear\n3,4,x\n5,6,55" tv\n7,8,y\n', "a quote is never closed"),
        ("t.json", "[]", "json files are not read"),
        ("t.csv.gz", CLEAN, "Cannot read"),
        ("t.xlsx", CLEAN, "not a workbook"),
        ("t.parquet", CLEAN, "Cannot read"),
        ("t.jsonl", '{"a": 1}\n[2]\n', "line 2 is not a JSON object"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(name, content, message):
    with pytest.raises(CarreError, match=message):
        read(content, name)


def test_the_data_sheet_need_not_be_the_first(customers, playbook):
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"column": customers.columns}).to_excel(book, sheet_name="Dictionary")
        customers.head(5).to_excel(book, sheet_name="Data", index=False, startrow=2)
    assert read_table("book.xlsx", playbook)["tenure"].tolist() == customers["tenure"][:5].tolist()


def test_a_merged_cell_holds_for_each_of_its_rows(customers, playbook):
    grouped = customers.head(20).sort_values("Contract")
    grouped.set_index(["Contract", "customerID"]).to_excel("book.xlsx", startrow=2, startcol=1)
    assert read_table("book.xlsx", playbook)["Contract"].tolist() == grouped["Contract"].tolist()


def test_twin_sheets_need_a_choice(customers):
    with pd.ExcelWriter("book.xlsx") as book:
        customers.head(5).to_excel(book, sheet_name="May", index=False)
        customers.head(7).assign(Notes="x").to_excel(book, sheet_name="June", index=False)
    with pytest.raises(CarreError, match="'May', 'June' have the same columns"):
        read_table("book.xlsx", "telco")
    assert len(read_table("book.xlsx", sheet="May")) == 5


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "parquet", "jsonl"])
def test_every_format_gives_the_same_prescriptions(advisor, customers, ending):
    frame = customers.assign(customerID=[f"{row:05}" for row in customers.index])
    write_table(frame, f"t.{ending}")
    table = advisor.prescribe(read_table(f"t.{ending}"))
    pd.testing.assert_frame_equal(table, advisor.prescribe(frame))


def test_text_is_never_a_formula():
    texts = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|x", "{=1}", "+4479460000", "http://a.example"]
    frame = pd.DataFrame({"=id": texts, "n": -1.5})
    write_table(frame, "t.csv")
    written = pd.read_csv("t.csv", dtype=str)
    assert written["'=id"].tolist() == [f"'{text}" for text in texts[:4]] + texts[4:]
    assert set(written["n"]) == {"-1.5"}
    write_table(frame, "t.xlsx")
    cells = openpyxl.load_workbook("t.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(t, "s") for t in ["=id", *texts]]


def test_a_failed_write_leaves_the_old_file_and_nothing_else():
    Path("t.parquet").write_text("old")
    with pytest.raises(ValueError, match="Duplicate column"):
        write_table(pd.DataFrame([[1, 2]], columns=["a", "a"]), "t.parquet")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("t.parquet", "old")]


def test_a_private_file_stays_private(customers):
    Path("t.csv").touch(0o600)
    write_table(customers, "t.csv")
    assert stat.S_IMODE(Path("t.csv").stat().st_mode) == 0o600


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet", "jsonl"])
@pytest.mark.parametrize("ids", [[8944500102198304826, 7], ["+1-555-0100", "=7"]])
def test_ids_come_back_as_the_text_they_were(customers, ending, ids):
    write_table(customers.head(2).assign(customerID=ids), f"t.{ending}")
    assert read_table(f"t.{ending}", "telco")["customerID"].tolist() == [str(each) for each in ids]


def test_a_typed_number_is_not_reread_beside_a_decimal_comma():
    pd.DataFrame({"fee": ["29,85", 56.125, 3]}).to_excel("t.xlsx", index=False)
    assert read_table("t.xlsx")["fee"].tolist() == [29.85, 56.125, 3]


def test_a_note_may_run_over_several_lines():
    assert read('a,b,c\n1,2,"Dear sir,\nhello\nbye"\n3,4,x\n')["a"].tolist() == [1, 3]


def test_long_ids_survive_a_null_beside_them(playbook):
    ids = pa.array([2**62 + 1, None, 2**62 + 2])
    parquet.write_table(pa.table({"customerID": ids, "tenure": [1, 2, 3]}), "t.parquet")
    assert read_table("t.parquet", playbook)["customerID"][[0, 2]].tolist() == [
        str(2**62 + 1),
        str(2**62 + 2),
    ]


def test_a_stray_quote_is_told_from_an_address():
    Path("t.csv").write_text('id,address\n1,"12 High St,\nLeeds"\n')
    assert read_table("t.csv")["address"].tolist() == ["12 High St,\nLeeds"]
    Path("t.csv").write_text('id,fee,note\n1,2,x\n2,3,"oops\n3,4,y\n\nExported today\nPage 1\n')
    with pytest.raises(CarreError, match="never closed"):
        read_table("t.csv")
