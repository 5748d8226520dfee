from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from carre.catalog import sample_customers
from carre.engine import Advisor, Ledger, prescribe_table, read_table


@pytest.fixture
def book(advisor):
    advisor.save("advisor")
    frame = sample_customers(3_000, seed=8).drop(columns="Churn")
    frame["customerID"] = [f"{n:05}" if n % 2 else f"={n}" for n in range(len(frame))]
    frame.to_csv("book.csv", index=False)
    return frame


PLAN = ["campaign", "plan", "book.csv", "--advisor", "advisor", "--budget", 9_000, "--seed", 1]


@pytest.mark.parametrize("name", ["plan.csv", "plan.xlsx", "plan.parquet", "plan.jsonl"])
def test_plan_start_report_and_learn(carre, book, name):
    Path("barred.txt").write_text("1\n3\n00005\nnobody\n")
    options = ["--holdout", 0.3, "--do-not-contact", "barred.txt", "--cap", "a_tech_support=20"]
    summary = carre(*PLAN, *options, "-o", name, "--json").json
    assert summary["left_out"]["on the do-not-contact list"] == 3
    assert summary["unknown_do_not_contact"] == 1
    assert summary["detectable_effect"] > 0
    assert not Path("home").exists()

    assert carre("campaign", "start", name).out.strip() == summary["campaign"]
    arms = prescribe_table(Advisor.load("advisor"), book, Ledger())["arm"].value_counts()
    assert arms.to_dict() == summary["arms"] | {"do_not_contact": 3}
    assert "started campaign" in carre(*PLAN, "-o", name, status=2).err

    left = np.random.default_rng(0).random(len(book)) < read_table(name)["risk"].astype(float)
    book.assign(Churn=np.where(left, "Yes", "No")).to_csv("later.csv", index=False)
    given = [name, "--advisor", "advisor", "--outcomes", "later.csv"]
    report = carre("campaign", "report", *given, "--json", "--html", "report.html").json
    assert abs(report["overall"]["effect"]) < report["overall"]["high"] - report["overall"]["low"]
    assert report["effects"]["A_PAYMENT_AUTOPAY"]["acceptance"] is None
    assert "carre drew this plan" in Path("report.html").read_text()
    assert "Drop now" in carre("campaign", "learn", *given, "-o", "learned").out
    assert "measured" in {*Advisor.load("learned").prescribe(book)["evidence"]}


def test_the_plan_is_shown_with_its_bound_and_its_curve(carre, book):
    shown = carre(*PLAN, "-o", "plan.csv", "--html", "plan.html").out
    for words in ["Spend if all accept", "Upper bound", "could detect", "riskiest first"]:
        assert words in shown
    assert "<img" in Path("plan.html").read_text()
    assert len(pd.read_csv("plan.csv")) == len(book)


def test_mistakes_get_one_message(carre, book):
    carre(*PLAN, "-o", "plan.csv")
    for arguments, said in [
        ([*PLAN, "-o", "book.csv"], "also the input"),
        ([*PLAN, "-o", "p.csv", "--cap", "A_TECH_SUPPORT"], "ACTION=N"),
        ([*PLAN, "-o", "p.csv", "--html", "book.csv"], "end it in .html"),
        (["campaign", "start", "book.csv"], "not a plan"),
        (["campaign", "start", "plan.csv", "--ends", "2020-01-01"], "already passed"),
        (["campaign", "stop", "c-1"], "No campaign"),
        (["campaign", "report", "plan.csv"], "--outcomes"),
    ]:
        assert said in carre(*arguments, status=2).err


def test_the_campaign_suite_ranks_the_oracle_first(carre):
    worlds = carre("eval", "campaign", "--seeds", 1, "--rows", 3_000, "--json").json["worlds"]
    for found in worlds.values():
        assert found["oracle"] >= max(
            found[x] for x in ["paper's policy", "riskiest first", "carre"]
        )
        assert len(found["by_round"]) == 4


def test_evidence_outlives_the_table_the_plan_and_the_model(carre, book):
    name = carre(*PLAN, "-o", "plan.csv", "--json").json["campaign"]
    assert "no period" in carre("campaign", "start", "plan.csv").err
    left = np.random.default_rng(0).random(len(book)) < read_table("plan.csv")["risk"]
    book[["customerID"]].assign(Churn=np.where(left, "Yes", "No")).to_csv("later.csv", index=False)
    for lost in ("plan.csv", "book.csv"):
        Path(lost).unlink()
    sample_customers(2_000, seed=9).to_csv("history.csv", index=False)
    carre("fit", "history.csv", "-o", "advisor")
    given = [name, "--advisor", "advisor", "--outcomes", "later.csv"]
    shown = carre("campaign", "report", *given).out
    assert shown.index("Customers saved") < shown.index("What to do next") < shown.index("Effects")
    assert not [word for word in ("A_", "undefined") if word in shown]
    carre("campaign", "learn", *given, "-o", "learned")

    for options, campaigns in [
        (["-o", "learned"], [name]),
        (["-o", "other", "--from", "learned"], [name]),
        (["-o", "other", "--fresh"], []),
    ]:
        carre("fit", "history.csv", *options)
        assert Advisor.load(options[1]).learned.campaigns == campaigns
    ran = carre("fit", "history.csv", "-o", "learned", "--playbook", "telco-paper", status=2)
    assert "--fresh" in ran.err
    shown = carre("prescribe", "history.csv", "--advisor", "learned", "-o", "o.csv").out
    assert "95% interval" in shown


def test_counts_are_not_taken_for_an_outcome(carre):
    pd.DataFrame({"arm": [*"abab"], "orders": [0, 1, 2, 1]}).to_csv("test.csv", index=False)
    options = ["--arm", "arm", "--control", "a", "--outcome", "orders", "--good", 1]
    assert "0, 1, 2" in carre("campaign", "report", "test.csv", *options, status=2).err


def test_prescribe_and_show_mark_control_and_opt_outs(carre, book):
    Path("barred.csv").write_text("Member No\n00001\n00003\n")
    assert "Added 2 opt-outs" in carre("campaign", "do-not-contact", "barred.csv").err
    carre("prescribe", "book.csv", "--advisor", "advisor", "-o", "out.parquet")
    assert read_table("out.parquet")["assigned"].dropna().to_dict() == {1: "NONE", 3: "NONE"}
    carre(*PLAN, "-o", "plan.csv")
    carre("campaign", "start", "plan.csv")
    carre("prescribe", "book.csv", "--advisor", "advisor", "-o", "out.csv")
    planned, marked = (read_table(name)["arm"].fillna("") for name in ("plan.csv", "out.csv"))
    assert marked[marked != planned].to_dict() == {1: "do_not_contact", 3: "do_not_contact"}
    explored = planned == "explore"
    assert read_table("out.csv")["assigned"][explored].equals(
        read_table("plan.csv")["action"][explored]
    )
    held = book["customerID"][planned == "control"].iloc[0]
    for who, said in [("00001", "do-not-contact list"), (held, "control group")]:
        assert said in carre("show", who, "--advisor", "advisor", "--customers", "book.csv").out
