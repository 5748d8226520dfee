import gzip
import signal
import subprocess
import sys
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from carre.catalog import CarreError, PlaybookError, sample_customers
from carre.engine import (
    Advisor,
    Ledger,
    prescribe_file,
    prescribe_spark,
    prescribe_table,
    read_table,
    summarise,
    write_table,
)
from carre.engine.tables import delimited, formats
from carre.evals.suites.catalogs import large_playbook
from carre.tools import RetentionToolkit


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 8_192)
    monkeypatch.setattr(formats, "_PART_ROWS", 300)


@pytest.fixture(scope="module")
def untidy():
    frame = sample_customers(1_500, seed=3).assign(Note="plain")
    frame.loc[[5, 900], "Contract"] = "trial"
    frame.loc[[700, 1_400], "customerID"] = "=twice"
    frame.loc[9, "Note"] = 'She said, "too dear"'
    frame.loc[800, "customerID"] = None
    frame.loc[1_200, ["Note", "customerID"]] = ['two\nlines, "quoted"', "Zoë"]
    return frame


SAVINGS = {
    "in.csv": lambda x, to: x.to_csv(to, index=False),
    "in.tsv.gz": lambda x, to: x.to_csv(to, index=False, sep="\t"),
    "latin.csv": lambda x, to: x.to_csv(to, index=False, sep=";", decimal=",", encoding="latin-1"),
    "wide.csv": lambda x, to: to.write_text(
        "Title\n\n" + x.to_csv(index=False) + "Total,9\n", "utf-16"
    ),
    "in.parquet": lambda x, to: x.set_index("customerID").to_parquet(to),
}


@pytest.mark.parametrize("name", SAVINGS)
@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
def test_parts_give_what_the_whole_does(advisor, untidy, small_parts, name, output):
    SAVINGS[name](untidy, Path(name))
    steps = []
    found = prescribe_file(advisor, name, output, progress=steps.append)
    expected = prescribe_table(advisor, untidy)
    write_table(expected, f"whole-{output}")
    assert len(steps) > 3
    pd.testing.assert_frame_equal(read_table(output), read_table(f"whole-{output}"))
    whole = summarise(expected, advisor)
    assert found.totals.net_value == pytest.approx(whole.net_value)
    assert (found.totals.current, found.totals.problems) == (whole.current, whole.problems)
    assert (found.repeated_ids, found.blank_ids, found.drift) == (["=twice"], 1, [])


def test_notes_in_unnamed_columns_and_empty_rows_after_a_total(advisor, untidy, small_parts):
    frame = untidy.assign(a=None, b=None)
    frame.loc[3, ["a", "b"]] = "check"
    text = frame.rename(columns={"a": "", "b": ""}).to_csv(index=False)
    Path("in.csv").write_text(text + "Total" + ("," * 23 + "\n") * 3_000)
    assert prescribe_file(advisor, "in.csv", "out.jsonl").totals.rows == len(untidy)
    assert len(Path("out.jsonl").read_text().splitlines()) == len(untidy)


def test_rows_are_numbered_on_through_the_parts(training, edited, small_parts):
    advisor = Advisor.fit(training, edited(lambda data: data.pop("id")))
    training.drop(columns="customerID").to_csv("in.csv", index=False)
    prescribe_file(advisor, "in.csv", "out.jsonl", explain=False)
    assert read_table("out.jsonl")["row"].tolist() == [*range(1, len(training) + 1)]


def test_a_late_fault_leaves_the_old_output(advisor, untidy, small_parts):
    late_commas = untidy.assign(MonthlyCharges="1.234", TotalCharges=1)
    late_commas.loc[1_450, "MonthlyCharges"] = "29,85"
    Path("out.csv").write_text("old")
    for text, said in [
        (untidy.to_csv(index=False) + "cut,short\n" + "x," * 30, "the header has"),
        (untidy.to_csv(index=False).replace("SYNTHETIC-1000,", '"SYNTHETIC-1000,'), "quote"),
        (late_commas.to_csv(index=False), "Pass --decimal"),
    ]:
        Path("in.csv.gz").write_bytes(gzip.compress(text.encode()))
        with pytest.raises(CarreError, match=said):
            prescribe_file(advisor, "in.csv.gz", "out.csv")
        assert sorted(path.name for path in Path().iterdir()) == ["in.csv.gz", "out.csv"]
        assert Path("out.csv").read_text() == "old"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_nothing(advisor, stop):
    advisor.save("advisor")
    write_table(sample_customers(500_000), "in.csv")
    Path("out").mkdir()
    command = [sys.executable, "-m", "carre.app.cli", "prescribe", "in.csv", "--advisor", "advisor"]
    # A shell's background job passes on its deafness to Ctrl-C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*command, "-o", "out/all.csv"], preexec_fn=listen) as process:
        while process.poll() is None and not [*Path("out").iterdir()]:
            time.sleep(0.005)
        process.send_signal(stop)
    assert process.returncode == 128 + stop
    assert [*Path("out").iterdir()] == []


def test_show_imports_nothing_heavy(advisor, customers):
    advisor.save("advisor")
    customers.to_csv("c.csv", index=False)
    show = ["show", "SYNTHETIC-1", "--advisor", "advisor", "--customers", "c.csv"]
    for arguments, barred in [
        (["--help"], "numpy pydantic"),
        (show, "torch sklearn scipy langchain_core sqlalchemy"),
    ]:
        command = [sys.executable, "-X", "importtime", "-m", "carre.app.cli", *arguments]
        lines = subprocess.run(
            command, check=True, capture_output=True, text=True
        ).stderr.splitlines()
        assert not {line.split()[-1] for line in lines} & {*barred.split()}


def test_a_variant_has_its_actions_keys_but_for_its_own(edited, training, record):
    tier = {"id": "TECH_CHEAP", "label": "a month of tech support", "price": 5}
    playbook = edited(lambda data: data["actions"][2].update(variants=[tier]))
    main, variant = playbook.action("A_TECH_SUPPORT"), playbook.action("tech_cheap")
    assert (variant.changes, variant.family, variant.price.amount) == (main.changes, "support", 5)
    Advisor.fit(training, playbook).save("advisor")
    offers = [each.action for each in Advisor.load("advisor").advise(record).offers]
    assert Advisor.load("advisor").what_if(record, action="TECH_CHEAP").actions == ["TECH_CHEAP"]
    assert offers.index("TECH_CHEAP") < offers.index("A_TECH_SUPPORT")

    for fault, said in [
        ({"id": "A_CONTRACT_12M"}, r"variants\[0\].*repeats"),
        ({"id": "X", "family": "other"}, "keeps its action's family"),
        ({"id": "X", "eligible": {"column": "Contrct", "is": "x"}}, r"variants\[0\].*'Contract'"),
        ({"price": 1}, "Add the key 'id'"),
    ]:
        with pytest.raises(PlaybookError, match=said):
            edited(lambda data, fault=fault: data["actions"][2].update(variants=[fault]))


@pytest.mark.parametrize("size", [400, 5_000])
def test_the_best_of_a_large_catalog_is_found_in_bounded_memory(advisor, training, size):
    large = Advisor(large_playbook(size), advisor.model, advisor.training)
    tracemalloc.start()
    table = large.prescribe(training, explain=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400e6
    best = large.simulate(training.head(100)).groupby("customerID", sort=False)["score"].max()
    assert np.allclose(table.set_index("customerID")["score"][best.index], best.clip(lower=0))

    tools = {
        tool.name: tool for tool in RetentionToolkit(advisor=large, customers=training).get_tools()
    }
    said = tools["recommend_offers"].invoke(
        {"customer_id": table["customerID"][table["score"].argmax()]}
    )
    assert len(said.splitlines()) < 20


@pytest.mark.downloads
def test_a_shortlist_by_family_keeps_what_a_flat_one_loses(carre):
    found = carre("eval", "catalogs", "--size", 400, "--json").json["catalogs"]["400"]
    assert found["all eligible"]["best_found"] == 1
    assert found["5 by family"]["family_recall"] >= 0.99 > found["5 flat"]["family_recall"]


@pytest.mark.real
@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::FutureWarning")
def test_spark_gives_the_same_answers_on_two_executors(
    advisor, boosted_advisor, untidy, monkeypatch
):
    from pyspark import __path__ as spark_home
    from pyspark.sql import SparkSession

    for name, value in [
        ("PYSPARK_PYTHON", sys.executable),
        ("SPARK_LOCAL_IP", "127.0.0.1"),
        ("SPARK_HOME", spark_home[0]),
    ]:
        monkeypatch.setenv(name, value)
    frame = untidy.assign(customerID=range(len(untidy))).rename(columns={"tenure": "Tenure."})
    frame.to_parquet("in.parquet")
    builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(
        "spark.ui.enabled", False
    )
    with builder.getOrCreate() as spark:
        customers = spark.read.parquet(str(Path("in.parquet").resolve())).repartition(4)
        for each, explain in [(advisor, True), (boosted_advisor, False)]:
            found = (
                prescribe_spark(each, customers, explain=explain).toArrow().sort_by("customerID")
            )
            expected = each.prescribe(frame, explain=explain).astype({"already_left": bool})
            pd.testing.assert_frame_equal(found.to_pandas(), expected)
        ledger = Ledger("sqlite://")
        ledger.add(map(str, range(0, len(frame), 3)), "opted_out", staff="a")
        found = prescribe_spark(advisor, customers, ledger=ledger).toArrow().sort_by("customerID")
        expected = prescribe_table(advisor, frame, ledger).astype({"already_left": bool})
        pd.testing.assert_frame_equal(found.to_pandas(), expected)
        assert len(spark.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) == 3
        with pytest.raises(CarreError, match="lacks the column Contract"):
            prescribe_spark(advisor, customers.drop("Contract"))
