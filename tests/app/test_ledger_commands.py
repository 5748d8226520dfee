import io
from pathlib import Path

import pandas as pd
import pytest

from carre.engine import Ledger, read_table

PRESCRIBE = ["prescribe", "book.csv", "--advisor", "advisor"]
PLAN = ["campaign", "plan", "book.csv", "--advisor", "advisor", "--budget", "inf"]


@pytest.fixture
def book(advisor, record):
    advisor.save("advisor")
    frame = pd.DataFrame([record | {"customerID": f"{n:07}"} for n in range(1, 41)])
    frame.to_csv("book.csv", index=False)
    return frame


def held_back(carre, *options):
    carre(*PRESCRIBE, "-o", "offers.csv", *options)
    return read_table("offers.csv").set_index("customerID")["held_back"].dropna().to_dict()


@pytest.mark.parametrize("has_folder", [False, True])
def test_the_ledger_is_the_same_from_a_subfolder(carre, book, monkeypatch, tmp_path, has_folder):
    monkeypatch.delenv("CARRE_HOME")
    for name in ("HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "user"))
    if has_folder:
        Path(".carre").mkdir()
    book[["customerID"]].to_csv("list.csv", index=False)
    carre("campaign", "do-not-contact", "list.csv")
    Path("sub").mkdir()
    monkeypatch.chdir("sub")
    ran = carre(
        *PLAN[:2], "../book.csv", "--advisor", "../advisor", *PLAN[5:], "-o", "p.csv", "--json"
    )
    assert ran.json["left_out"] == {"has opted out": 40}
    [ledger] = tmp_path.rglob("ledger.db")
    assert str(ledger) in ran.err
    assert (ledger.parent.name == ".carre") == has_folder


def test_only_a_command_that_writes_makes_a_ledger(carre, book, ledger_url):
    readers = [
        [*PRESCRIBE, "-o", "offers.csv"],
        [*PLAN, "-o", "plan.csv"],
        ["show", "1", "--advisor", "advisor", "--customers", "book.csv"],
        ["ledger", "export", "-o", "all.csv"],
        ["campaign", "list"],
        ["staff", "list"],
    ]
    for command in readers:
        assert "There is no ledger" in carre(*command).err
        assert "There is no ledger" in carre(*command, "--ledger", ledger_url, status=2).err
    assert not [*Path().rglob("*.db")]


def test_a_home_may_have_any_name(carre, monkeypatch, tmp_path):
    monkeypatch.setenv("CARRE_HOME", str(tmp_path / "what? 100%20"))
    carre("staff", "add", "a")
    assert (tmp_path / "what? 100%20" / "ledger.db").exists()


def test_controls_are_known_when_an_export_drops_leading_zeros(carre, book):
    carre(*PLAN, "--holdout", 0.5, "-o", "plan.csv")
    carre("campaign", "start", "plan.csv")
    controls = held_back(carre)
    book.astype({"customerID": int}).to_csv("book.csv", index=False)
    assert held_back(carre) == {each.lstrip("0"): "control" for each in controls} != {}


def test_practice_never_reaches_a_real_ledger(carre, book, customers, monkeypatch):
    def practise(*options):
        typed = "synthetic-12 wants to cancel\nhe accepted\nconfirm\n"
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        ran = carre("chat", *options)
        assert "Recorded" in ran.out
        assert "This is practice" in ran.err

    practise()
    assert not Path("home/ledger.db").exists()
    Ledger().add(["0000001"], "opted_out", staff="a")
    customers.assign(Churn="No").to_csv("sample.csv", index=False)
    practise("--ledger", "sqlite:///home/ledger.db")
    practise("--advisor", "advisor", "--customers", "sample.csv")
    carre(*PLAN[:2], "sample.csv", *PLAN[3:], "-o", "plan.csv")
    assert "holds real ones" in carre("campaign", "start", "plan.csv", status=2).err
    assert len(Ledger().export()) == 1


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet", "jsonl"])
def test_a_command_replaces_only_its_own_kind_of_output(carre, book, ending):
    Ledger().add(["1"], "opted_out", staff="a")
    commands = {
        "offers": PRESCRIBE,
        "plan": PLAN,
        "export": ["ledger", "export"],
        "routes": ["recourse", "--advisor", "advisor", "--customers", "book.csv"],
        "sample": ["data", "sample", "--rows", 5],
    }
    for name, command in [*commands.items()] * 2:
        carre(*command, "-o", f"{name}.{ending}")
    for name, command in commands.items():
        for other in commands.keys() - {name}:
            before = Path(f"{other}.{ending}").read_bytes()
            assert "--force" in carre(*command, "-o", f"{other}.{ending}", status=2).err
            assert Path(f"{other}.{ending}").read_bytes() == before
    carre("ledger", "export", "-o", f"plan.{ending}", "--force")
    assert len(read_table(f"plan.{ending}")) == 1


def test_someones_notes_and_pages_are_not_replaced(carre, book):
    carre(*PRESCRIBE, "-o", "offers.csv")
    pd.read_csv("offers.csv").assign(notes="rang twice").to_csv("offers.csv", index=False)
    carre(*PRESCRIBE, "-o", "offers.csv", status=2)
    for _ in range(2):
        carre(*PLAN, "-o", "plan.csv", "--html", "plan.html")
    Path("index.html").write_text("<h1>Ours</h1>")
    carre(*PLAN, "-o", "plan.csv", "--html", "index.html", status=2)


def test_an_import_is_followed_and_a_repeat_adds_nothing(carre, book, ledger_url):
    named, day = ["--ledger", ledger_url], pd.Timestamp.now("UTC").floor("D") - pd.Timedelta(days=2)
    Path("in.csv").write_text(
        "Customer ID;Outcome;Action;At\n"
        f"1;Accepted;a_tech_support;{day:%d.%m.%Y}\n"
        "2;opted out;;\n"
        f"3;LEFT;;{day:%Y-%m-%d %H:%M}\n"
        "4;accepted;A_TECH_SUPPORT;2020-01-01\n"
        "5;accepted;A_END_OVERTIME;\n"
    )
    assert "Added 5" in carre("ledger", "import", "in.csv", *named).err
    expected = {"0000001": "accepted", "0000002": "opted_out", "0000003": "left"}
    assert held_back(carre, *named) == expected

    ledger = Ledger(ledger_url)
    ledger.add(["2"], "opted_in", staff="a")
    ledger.undo(3, staff="a")
    assert "Added 0" in carre("ledger", "import", "in.csv", *named).err
    for name in ["all.csv", "all.xlsx", "all.parquet", "all.jsonl"]:
        carre("ledger", "export", "-o", name, *named)
        assert "Added 0" in carre("ledger", "import", name, *named).err
        carre("ledger", "import", name)
    assert held_back(carre) == held_back(carre, *named) == {"0000001": "accepted"}
    assert len(Ledger().export()) == 5


@pytest.mark.parametrize(
    ("row", "said"),
    [
        (",left,,", "no customer_id"),
        ("2,churned,,", "'churned'"),
        ("2,accepted,,", "names no action"),
        ("2,accepted,A_GIFT,", "Unknown action"),
        ("2,left,,03/04/2026", "day or the month"),
        ("2,left,,soon", "has no date"),
        ("2,left,,2999-01-01", "in the future"),
        ("4.47701E+11,left,,", "lost digits"),
        ("2,undone,,", "undoes no row"),
    ],
)
def test_an_import_with_one_bad_row_adds_none(carre, book, row, said):
    Path("in.csv").write_text(f"customer_id,outcome,action,at\n1,left,,\n{row}\n")
    assert said in carre("ledger", "import", "in.csv", "--advisor", "advisor", status=2).err
    assert Ledger().export().empty


def test_an_import_must_say_whose_it_is_where_that_is_in_doubt(carre, book):
    for business in ("telco", "staff"):
        Ledger().record("9", None, "no_answer", business=business, staff="a")
    Path("in.csv").write_text("customer_id,outcome\n1,left\n")
    assert "--business" in carre("ledger", "import", "in.csv", status=2).err
    carre("ledger", "import", "in.csv", "--business", "Staff")
    assert held_back(carre) == {}


def test_the_ledger_benchmark_runs(carre):
    timings = carre("bench", "--rows", 200, "--only", "ledger", "--json").json["timings"]
    assert 0 < timings[-1]["megabytes"] < 500


def test_no_import_lifts_an_opt_out_that_may_be_later(carre, book):
    def load(*rows):
        Path("in.csv").write_text("\n".join(["customer_id,outcome,at", *rows]))
        carre("ledger", "import", "in.csv", "--advisor", "advisor")

    now = pd.Timestamp.now("UTC")
    today, tomorrow = (f"{day:%Y-%m-%d}" for day in (now, now + pd.Timedelta(days=1)))
    load("1,opted_in,", f"2,opted_in,{tomorrow}", f"3,opted_in,{now:%Y-%m-%dT%H:%M:%S}")
    Ledger().add(["1", "2"], "opted_out", staff="a")
    load("1,opted_in,", f"2,opted_in,{tomorrow}", f"3,opted_out,{today}", f"3,opted_in,{today}")
    assert held_back(carre) == {f"{n:07}": "opted_out" for n in (1, 2, 3)}


def test_an_answer_on_a_campaigns_first_day_counts(carre, book):
    carre(*PLAN, "--holdout", 0.5, "-o", "plan.csv")
    carre("campaign", "start", "plan.csv")
    control, today = next(iter(held_back(carre))), f"{pd.Timestamp.now('UTC'):%Y-%m-%d}"
    Path("in.csv").write_text(
        f"customer_id,outcome,action,at\n{control},accepted,A_TECH_SUPPORT,{today}"
    )
    for _ in range(2):
        carre("ledger", "import", "in.csv")
    assert Ledger().export()["crossover"].tolist() == [True]


def test_rows_never_go_to_another_business_in_silence(carre, book):
    Path("in.csv").write_text("customer_id,outcome,advisor\n1,opted_out,Jane Doe\n")
    carre("ledger", "import", "in.csv", "--advisor", "advisor")
    assert held_back(carre) == {"0000001": "opted_out"}
    Path("in.csv").write_text("customer_id,outcome,business\n2,opted_out,Consumer\n")
    assert "'consumer'" in carre("ledger", "import", "in.csv", "--advisor", "advisor", status=2).err
    Path("list.csv").write_text("2\n")
    ran = carre("campaign", "do-not-contact", "list.csv", "--business", "Telko")
    assert "'telko' is new to this ledger. It already had 'telco'" in ran.err


def test_no_sheet_of_a_list_is_passed_over(carre):
    with pd.ExcelWriter("list.xlsx") as workbook:
        pd.DataFrame({"id": [1, 2]}).to_excel(workbook, sheet_name="Dec", index=False)
        pd.DataFrame({"Customer": [3]}).to_excel(workbook, sheet_name="Jan", index=False)
    assert "--sheet" in carre("campaign", "do-not-contact", "list.xlsx", status=2).err
    assert "Added 1 " in carre("campaign", "do-not-contact", "list.xlsx", "--sheet", "Jan").err
