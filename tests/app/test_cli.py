import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import typer

from carre.app.cli import app

pytestmark = pytest.mark.usefixtures("files")

PRESCRIBE = ["prescribe", "customers.csv", "--advisor", "advisor"]
SHOW = ["--advisor", "advisor", "--customers", "customers.csv"]


def command_names(command, *path):
    yield path
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_names(inner, *path, name)


@pytest.mark.parametrize("name", [*command_names(typer.main.get_command(app))], ids=" ".join)
def test_every_help_has_an_example(carre, name):
    assert " ".join(["Example: carre", *name]) in carre(*name, "--help").out


def test_the_demo_shows_a_book_and_a_card_and_writes_nothing(carre):
    before = sorted(Path().iterdir())
    out = carre("demo", "--rows", 300).out
    assert out.count("(synthetic data)") == 2
    assert all(part in out for part in ["300 customers", "illustrative", "Say:", "modelled"])
    assert sorted(Path().iterdir()) == before


def test_fit_reports_its_quality(carre):
    carre("data", "sample", "--rows", 1500, "-o", "sample.parquet")
    report = carre("fit", "sample.parquet", "-o", "new", "--json").json
    assert report["roc_auc"] > 0.8
    assert (report["model"], report["rows"], report["synthetic"]) == ("additive", 1500, True)
    assert "gender" not in report["columns"]
    assert "ROC-AUC" in carre("fit", "sample.parquet", "-o", "new", "--risk-model", "logistic").out


def test_totals_leave_out_leavers_and_problems(carre, advisor, customers):
    frame = customers.assign(Contract=customers["Contract"].mask(customers.index < 3, "[red]trial"))
    frame.to_csv("customers.csv", index=False)
    summary = carre(*PRESCRIBE, "-o", "out.csv", "--json").json
    table = pd.read_csv("out.csv")
    current = table[3:][~table["already_left"][3:]]
    assert (summary["rows"], summary["untrusted"], summary["current"]) == (400, 3, len(current))
    assert sum(summary["net_value"].values()) == pytest.approx(current["score"].sum())
    assert "Contract is '[red]trial'" in carre(*PRESCRIBE, "-o", "out.csv").out


def test_a_book_with_no_good_row_still_sums_up(carre, customers):
    customers.assign(tenure="soon").to_csv("customers.csv", index=False)
    assert "no offer: 400" in carre(*PRESCRIBE, "-o", "out.csv").out


def test_a_column_that_is_wholly_blank_is_reported(carre, customers):
    customers.assign(Contract=None).to_csv("customers.csv", index=False)
    assert "Every row is blank under Contract" in carre(*PRESCRIBE, "-o", "out.csv").err


def test_show_gives_what_the_library_does(carre, advisor, customers):
    expected = advisor.advise(customers.iloc[6].to_dict())
    assert carre("show", "synthetic-7", *SHOW, "--json").json == expected.model_dump()
    card = carre("show", "SYNTHETIC-7", *SHOW).out
    assert all(offer.label in card for offer in expected.offers)


def test_a_repeated_id_is_reported_and_never_guessed(carre, customers):
    customers.iloc[[0, 1, 1]].to_csv("customers.csv", index=False)
    assert "more than one row" in carre(*PRESCRIBE, "-o", "out.csv").err
    assert "2 rows have the id" in carre("show", "SYNTHETIC-2", *SHOW, status=2).err


def test_a_customers_text_cannot_drive_the_terminal(carre, customers):
    customers.head(1).assign(customerID="[/]\x1b[2J").to_csv("customers.csv", index=False)
    out = carre("show", "[/]\x1b[2J", *SHOW).out
    assert "[/]" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fit", "nowhere.csv", "-o", "a"], "nowhere.csv does not exist"),
        (["fit", "customers.csv", "-o", "a", "--playbook", "telko"], "Did you mean 'telco'"),
        (["fit", "customers.csv", "-o", "a", "--risk-model", "logit"], "Did you mean 'logistic'"),
        (["fit", "customers.csv", "-o", "customers.csv"], "is a file"),
        ([*PRESCRIBE, "-o", "./advisor/../customers.csv"], "is also the input"),
        ([*PRESCRIBE, "-o", "out.doc"], "end it in .csv"),
        ([*PRESCRIBE, "-o", "customers.csv/out.csv"], "customers.csv"),
        ([*PRESCRIBE, "-o", "out.csv", "--candidates", "0"], "whole number above 0"),
        (["prescribe", "customers.csv", "--advisor", ".", "-o", "o.csv"], "holds no advisor"),
        (["show", "SYNTHETIC-", *SHOW], "No row has the id 'SYNTHETIC-'"),
        (["data", "sample", "-o", "real.csv"], "is not a sample"),
        (["data", "fetch", "telko"], "Did you mean 'telco'"),
        (["playbook", "copy", "telco", "-o", "customers.csv"], "exists"),
        (["bench", "--only", "all"], "Unknown benchmark"),
    ],
)
def test_a_mistake_is_one_message_and_loses_nothing(carre, arguments, message):
    Path("real.csv").write_text("id\n1\n")
    before = Path("customers.csv").read_bytes()
    ran = carre(*arguments, status=2)
    assert message in ran.err
    assert (ran.out, ran.err.count("\n")) == ("", 1)
    assert Path("customers.csv").read_bytes() == before


def test_bench_times_each_job_beside_its_baseline(carre):
    timings = carre("bench", "--rows", 500, "--only", "prescribing", "--json").json["timings"]
    assert {timing["job"] for timing in timings} == {"500 customers in memory", "One customer"}
    for timing in timings:
        assert timing["speedup"] == pytest.approx(timing["baseline_seconds"] / timing["seconds"])


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"pandas", "numpy", "pydantic"}),
        (["show", "SYNTHETIC-1", *SHOW], {"torch", "sklearn", "faiss", "langchain_core"}),
    ],
)
def test_a_command_imports_only_what_it_uses(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "carre.app.cli", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & unwanted
