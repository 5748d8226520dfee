"""From a dated export to offers, through the three commands."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sqlalchemy
import yaml
from crm import TODAY, crm
from sklearn.metrics import roc_auc_score

from carre.catalog import Playbook, sample_business
from carre.engine import Advisor, FactChecker, Ledger, write_table
from carre.tools import RetentionToolkit

MONEY = {
    "policy": {
        "score": "net_value",
        "customer_value": {"column": "monthly_fee", "share": 0.7, "lifetime": {"cap": 24}},
    },
    "actions": [
        {"id": "CALL", "family": "retention", "label": "a call"}
        | {"assumed_effect": 0.2, "price": 5, "acceptance": 0.5}
    ],
}


@pytest.fixture(scope="module")
def business():
    return sample_business(1_500, seed=3)


def save(tables, folder="export", ending="csv"):
    for name, table in tables.items():
        write_table(table, Path(folder, f"{name}.{ending}"))


def go(carre, source, target, *options):
    """Run the three commands, and give the playbook, the quality and the current customers."""
    carre("init", source, "--target", target, "-o", "mine.yaml", *options)
    quality = carre("fit", source, "--playbook", "mine.yaml", "-o", "advisor", "--json").json
    carre("prescribe", source, "--advisor", "advisor", "-o", "offers.parquet")
    playbook, offers = Playbook.load("mine.yaml"), pd.read_parquet("offers.parquet")
    return playbook, quality, offers[~offers["already_left"]].set_index(playbook.id)


def snapshot(carre, source, *options):
    carre("snapshot", source, "--playbook", "mine.yaml", "-o", "rows.parquet", *options)
    rows = pd.read_parquet("rows.parquet")
    return rows.sort_values(["snapshot_date", "customer_id"], ignore_index=True)


@pytest.mark.parametrize(("seed", "target"), [(1, "status"), (2, "ended")])
def test_a_customer_table_alone_gives_a_risk_that_means_what_it_says(carre, seed, target):
    export, truth = crm(seed, 12_000)
    export.to_csv("crm.csv", index=False)
    playbook, quality, current = go(carre, "crm.csv", target)
    assert [*playbook.inputs] == [
        "channel",
        "distance",
        "monthly",
        "tenure_months",
        "days_to_anniversary",
    ]
    assert (playbook.period, quality["as_of"]) == ("90 days", "2025-03-31")
    assert {*current.index} == {*truth.index}
    assert current["risk"].sum() == pytest.approx(truth.sum(), rel=0.15)
    real = roc_auc_score(truth, current.loc[truth.index, "risk"])
    assert quality["roc_auc"] == pytest.approx(real, abs=0.03)
    assert (
        current["risk"].groupby(export.set_index("customer_id")["channel"]).mean().idxmax() == "ads"
    )
    assert quality["periods"][-1]["date"] == "2024-12-31"
    assert "Retention by cohort" in Path("advisor/report.html").read_text()


@pytest.mark.parametrize("dropped", [[], ["ended"], ["ended", "joined"]])
def test_a_coin_toss_is_not_given_away_by_a_total_that_stops(carre, dropped):
    export, _ = crm(4, 4_000, strength=0)
    if dropped:
        export["status"] = np.random.default_rng(0).choice(["Active", "Cancelled"], len(export))
        share = np.where(export["status"] == "Active", 1, np.random.default_rng(1).random(4_000))
        export["total_billed"] = (
            export["monthly"] * (TODAY - export["joined"]).dt.days * share
        ) // 30
    export["months_since_start"] = (TODAY - export["joined"]).dt.days // 30
    export.drop(
        columns=[*dropped, "tickets_ever", "logins_last_month", "price_now", "app_version"]
    ).to_csv("crm.csv", index=False)
    playbook, quality, _ = go(carre, "crm.csv", "status")
    assert "total_billed" not in playbook.inputs
    assert (quality["roc_auc"] < 0.55, quality["better_than_chance"]) == (True, False)
    ran = carre("prescribe", "crm.csv", "--advisor", "advisor", "-o", "offers.parquet")
    assert "no better than chance" in ran.err
    assert ("period is unknown" in ran.out) == bool(dropped)


@pytest.mark.parametrize("none", ["", "No", "1900-01-01", "9999-12-31", "Active"])
@pytest.mark.parametrize("style", ["%d/%m/%Y", "%m/%d/%Y %H:%M", "%d %b %Y", "%Y%m%d"])
def test_dates_are_read_as_people_write_them(carre, none, style):
    export = crm(5, 500)[0].drop(columns="status")
    export.to_csv("clean.csv", index=False)
    for name in ("joined", "ended"):
        export[name] = export[name].dt.strftime(style).fillna(none)
    export.to_csv("typed.csv", index=False)
    carre("init", "typed.csv", "--target", "ended", "-o", "mine.yaml")
    pd.testing.assert_frame_equal(snapshot(carre, "typed.csv"), snapshot(carre, "clean.csv"))


def test_what_dates_leave_open_is_asked(carre):
    export = crm(5, 2_000)[0].drop(columns="status")
    init = ["init", "crm.csv", "--target", "ended", "-o", "mine.yaml"]
    export.assign(**{x: export[x].dt.strftime("01/%m/%Y") for x in ("joined", "ended")}).to_csv(
        "crm.csv", index=False
    )
    assert "the day or the month may be first" in carre(*init, status=2).err
    export[export["joined"] < "2023-01-01"].to_csv("crm.csv", index=False)
    assert "--as-of" in carre(*init, status=2).err
    assert "at most" in carre(*init, "--as-of", "2025-03-31", "--horizon", 2_000, status=2).err
    assert "as of 2025-03-31" in carre(*init, "--as-of", "31.03.2025").err


def test_an_end_date_alone_says_who_left(carre):
    export = crm(6, 2_000)[0][["customer_id", "ended", "channel", "distance"]]
    export.assign(ended=export["ended"].dt.strftime("%Y-%m-%d").fillna("No")).to_csv(
        "crm.csv", index=False
    )
    playbook, quality, current = go(carre, "crm.csv", "ended")
    assert (playbook.period, len(current)) == (None, export["ended"].isna().sum())
    assert any("period is unknown" in each for each in quality["warnings"])
    advisor = Advisor.load("advisor")
    for ended, has_left in [
        ("03/04/2024", True),
        ("No", False),
        ("2090-01-01", False),
        ("3x", None),
    ]:
        assert advisor.advise(export.iloc[0].to_dict() | {"ended": ended}).already_left is has_left


def test_periods_that_follow_one_another_are_one_stay(carre):
    export = crm(7, 600)[0][["customer_id", "joined", "ended", "monthly"]]
    own = pd.DataFrame(
        [
            ("renewed", "2023-01-01", "2023-12-31", 30),
            ("renewed", "2024-01-01", "2024-07-01", 40),
            ("renewed", "2024-07-01", "2025-06-30", 50),
            ("came back", "2023-01-01", "2024-11-01", 30),
            ("came back", "2025-01-30", None, 60),
            ("muddled", "2024-01-01", "2023-01-01", 30),
        ],
        columns=export.columns,
    )
    pd.concat([export.astype("str"), own]).to_csv("crm.csv", index=False)
    go(carre, "crm.csv", "ended", "--as-of", "2025-03-31")
    assert (
        pd.read_parquet("offers.parquet")["problem"].iloc[-1]
        == "ended is before joined ('2023-01-01')"
    )
    now = snapshot(carre, "crm.csv", "--current", "--as-of", "2025-03-31").set_index("customer_id")
    assert now.loc[["renewed", "came back"], ["monthly", "tenure_months"]].to_numpy().tolist() == [
        [50, 26.9],
        [60, 2],
    ]
    past = snapshot(carre, "crm.csv", "--as-of", "2025-03-31").groupby("customer_id")
    assert past.get_group("renewed")["ended"].isna().all()
    assert past.get_group("renewed")["monthly"].unique().tolist() == [30, 40, 50]
    assert past.get_group("came back")["ended"].count() == 3


def test_only_dates_on_which_leavers_were_kept_are_learned_from(carre):
    export, truth = crm(8, 12_000)
    export[~(export["ended"] < "2024-06-01")].to_csv("crm.csv", index=False)
    *_, current = go(carre, "crm.csv", "status")
    assert snapshot(carre, "crm.csv")["snapshot_date"].min() >= "2024-05-31"
    assert current["risk"].sum() == pytest.approx(truth.sum(), rel=0.15)


def test_every_door_takes_a_folder(carre, business):
    save(business)
    carre("init", "export", "--target", "cancel_date", "-o", "mine.yaml")
    drafted = yaml.safe_load(Path("mine.yaml").read_text())
    Path("mine.yaml").write_text(yaml.safe_dump(drafted | MONEY | {"risk_model": "additive"}))
    carre("fit", "export", "--playbook", "mine.yaml", "-o", "advisor")
    carre("prescribe", "export", "--advisor", "advisor", "-o", "offers.parquet")
    best = pd.read_parquet("offers.parquet").nlargest(1, "score").iloc[0]
    who, files = best["customer_id"], ["--advisor", "advisor", "--customers", "export"]
    assert carre("show", who, *files, "--json").json["explanation"] == best["explanation"]
    assert "within 90 days" in carre("show", who, *files).out
    carre("campaign", "plan", "export", "--advisor", "advisor", "--budget", 500, "-o", "plan.csv")

    advisor = Advisor.fit(business, "mine.yaml")
    assert advisor.fingerprint == Advisor.load("advisor").fingerprint
    offers = advisor.prescribe("export").set_index("customer_id")
    assert offers.loc[who, "score"] == best["score"]
    simulate = RetentionToolkit(advisor=advisor, customers="export").get_tools()[3]
    assert "logins in the last 30 days" in simulate.invoke(
        {"customer_id": who, "changes": {"logins_30d": 40}}
    )
    checker = FactChecker(advisor.playbook)
    for record in advisor.export("export").frame.tail(60).to_dict("records"):
        found = advisor.advise(record)
        figures = [found.risk, *(each.risk_drop for each in found.offers)]
        assert (
            checker.check(
                found.explanation, customer=record, action=found.action, figures=figures
            ).problems
            == []
        )


def test_a_campaign_is_read_from_a_later_export(carre, business):
    save(business)
    then = ["--as-of", "2026-03-01"]
    carre("init", "export", "--target", "cancel_date", "-o", "mine.yaml", *then)
    drafted = yaml.safe_load(Path("mine.yaml").read_text())
    Path("mine.yaml").write_text(yaml.safe_dump(drafted | MONEY | {"risk_model": "additive"}))
    carre("fit", "export", "--playbook", "mine.yaml", "-o", "advisor", *then)
    plan = ["--budget", 5_000, "--seed", 1, "--holdout", 0.3, "-o", "plan.csv"]
    carre("campaign", "plan", "export", "--advisor", "advisor", *plan, *then)
    report = ["campaign", "report", "plan.csv", "--advisor", "advisor", "--outcomes", "export"]
    assert "a call" in carre(*report).out
    carre("campaign", "start", "plan.csv")
    [started] = Ledger().campaigns.all()
    assert (started.ends - started.at).days == 90


def as_others_save_them(business):
    loose = {name: table.copy() for name, table in business.items()}
    loose["logins"]["customer_id"] = loose["logins"]["customer_id"].str.lower()
    for name in ("logins", "tickets"):
        loose[name]["date"] = pd.to_datetime(loose[name]["date"]).dt.strftime("%d/%m/%Y 23:10")
    loose["logins"]["minutes"] = loose["logins"]["minutes"].astype(str) + ",0"
    loose["payments"]["status"] = " " + loose["payments"]["status"].str.upper()
    Path("loose/logins").mkdir(parents=True)
    for number in (0, 1):
        loose["logins"][number::2].to_csv(f"loose/logins/{number}.csv.gz", sep=";", index=False)
    loose["tickets"].to_csv("loose/Tickets.csv", encoding="utf-16", index=False)
    Path("loose/payments.csv").write_text(loose["payments"].to_csv(index=False) + "Total,5\n")
    loose["subscriptions"].to_excel("loose/subscriptions.xlsx", index=False)
    yield "loose"
    typed = {
        name: x.astype({y: "datetime64[us]" for y in x if "date" in y})
        for name, x in business.items()
    }
    save(typed, "typed", "parquet")
    yield "typed"
    with closing(sqlite3.connect("export.db")) as database:
        for name, table in business.items():
            table.to_sql(name, database, index=False)
    yield "sqlite:///export.db"


def test_any_form_of_an_export_gives_the_same_snapshots(carre):
    business = sample_business(400, seed=1)
    save(business)
    carre("init", "export", "--target", "cancel_date", "-o", "mine.yaml")
    clean = snapshot(carre, "export")
    for source in as_others_save_them(business):
        pd.testing.assert_frame_equal(snapshot(carre, source), clean, check_dtype=False)


@pytest.mark.real
def test_a_postgresql_source(carre, postgres):
    business, url = sample_business(500, seed=1), postgres()
    save(business)
    engine = sqlalchemy.create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    for name, table in business.items():
        kinds = {x: sqlalchemy.Date for x in table if "date" in x} | {
            "monthly_fee": sqlalchemy.Numeric(8, 2)
        }
        table = table.astype({x: "datetime64[us]" for x in table if "date" in x})
        table.to_sql(name, engine, index=False, dtype={x: kinds[x] for x in table if x in kinds})
    engine.dispose()
    secret = f"{url}{'&' if '?' in url else '?'}password=hunter2"
    ran = carre("init", secret, "--target", "cancel_date", "-o", "mine.yaml")
    assert "hunter2" not in ran.out + ran.err + Path("mine.yaml").read_text()
    pd.testing.assert_frame_equal(snapshot(carre, url), snapshot(carre, "export"))
    carre("fit", url, "--playbook", "mine.yaml", "-o", "advisor", "--risk-model", "additive")
    assert (
        carre("prescribe", url, "--advisor", "advisor", "-o", "o.csv", "--json").json["rows"] == 500
    )
    down = "postgresql://me:hunter2@127.0.0.1:1/none"
    assert "hunter2" not in carre("init", down, "--target", "x", "-o", "x.yaml", status=2).err


def test_logs_that_would_mislead_are_not_used(carre, business):
    subscriptions, logins = business["subscriptions"], business["logins"]
    here = subscriptions.loc[subscriptions["cancel_date"].isna(), "customer_id"]
    stale = logins[logins["date"] < "2026-04-01"]
    save({"subscriptions": subscriptions, "logins": logins, "old": stale})
    save(
        {
            "visits": logins[logins["customer_id"].isin(here)],
            "recent": logins[logins["date"] > "2026-05-01"],
        }
    )
    carre("init", "export", "--target", "cancel_date", "-o", "mine.yaml")
    assert [each.table for each in Playbook.load("mine.yaml").history.events] == ["logins"]
    for cause in ("it stops on 2026-03-31", "those who left are gone", "it begins on 2026-05-02"):
        assert cause in Path("mine.yaml").read_text()
    save({"logins": stale})
    ran = carre("fit", "export", "--playbook", "mine.yaml", "-o", "advisor", status=2)
    assert "everyone would look idle" in ran.err


def test_a_customers_rows_share_a_fold_and_give_one_offer(carre):
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.normal(size=(400, 4)).round(3), columns=[*"abcd"])
    people = people.assign(
        customer_id=[f"C{n}" for n in range(400)], churned=rng.integers(2, size=400)
    )
    rows = pd.concat([people] * 10).assign(usage=rng.normal(size=4_000).round(2))
    rows.to_csv("rows.csv", index=False)
    _, quality, current = go(carre, "rows.csv", "churned")
    assert quality["roc_auc"] < 0.6
    assert sorted(current.index) == sorted(people.loc[people["churned"] == 0, "customer_id"])


def test_a_panels_last_months_do_not_train(carre):
    export, truth = crm(9, 9_000)
    months = []
    for month in pd.date_range(end=TODAY, periods=12, freq="ME"):
        here = export[(export["joined"] <= month) & ~(export["ended"] <= month)]
        churn = (here["ended"] <= month + pd.offsets.MonthEnd(3)).astype(int)
        months.append(here[["customer_id", "channel", "distance"]].assign(month=month, churn=churn))
    pd.concat(months).to_csv("panel.csv", index=False)
    playbook, quality, current = go(carre, "panel.csv", "churn")
    assert (playbook.period, quality["periods"][-1]["date"]) == ("90 days", "2024-12-31")
    assert {*current.index} == {*truth.index}
    assert current["risk"].sum() == pytest.approx(truth.sum(), rel=0.12)


def test_a_public_export_of_four_tables(carre, public_data):
    if not (source := public_data / "dated/interconnect").is_dir():
        pytest.skip("the Interconnect tables are not in CARRE_DATA")
    playbook, quality, current = go(carre, source, "EndDate")
    assert "TotalCharges" not in playbook.inputs
    assert (quality["as_of"], len(current), 0.8 < quality["roc_auc"] < 0.88) == (
        "2020-02-01",
        5_174,
        True,
    )


def test_what_is_written_into_a_log_later_or_erased_from_it_is_not_learned(carre, business):
    people = business["subscriptions"].set_index("customer_id")
    payments, logins = business["payments"].copy(), business["logins"]
    ended = pd.to_datetime(payments["customer_id"].map(people["cancel_date"]))
    is_last = (ended - pd.to_datetime(payments["date"])).dt.days < 100
    payments["status"] = np.where(is_last, "written off", "paid")
    is_erased = logins["customer_id"].map(people["cancel_date"]) < "2025-09-01"
    save(business | {"payments": payments, "logins": logins[~is_erased]})
    carre("init", "export", "--target", "cancel_date", "-o", "mine.yaml")
    assert [each.kinds for each in Playbook.load("mine.yaml").history.events][1] == {}
    assert snapshot(carre, "export")["snapshot_date"].min() > "2025-08-25"


def test_a_leaver_with_no_date_gets_no_offer(carre):
    export, truth = crm(3, 2_000)
    undated = export.index[export["ended"].notna()][:150]
    export.assign(ended=export["ended"].drop(undated)).to_csv("crm.csv", index=False)
    assert {*go(carre, "crm.csv", "ended")[2].index} == {*truth.index}
    words = export["ended"].dt.strftime("%Y-%m-%d").mask(export.index.isin(undated), "cancelled")
    export.assign(ended=words).drop(columns="status").to_csv("crm.csv", index=False)
    found = carre("prescribe", "crm.csv", "--advisor", "advisor", "-o", "o.csv", "--json").json
    assert (found["current"], found["untrusted"]) == (len(truth), 150)


def test_an_open_end_may_be_filled_with_the_day_of_the_export(carre):
    export, truth = crm(3, 2_000)
    export = export[export["ended"] != TODAY].drop(columns="status")
    export.assign(ended=export["ended"].fillna(TODAY)).to_csv("crm.csv", index=False)
    assert {*go(carre, "crm.csv", "ended")[2].index} == {*truth.index}


def test_monthly_rows_that_repeat_a_start_and_an_end_are_a_panel(carre):
    export, months = crm(9, 1_500)[0][["customer_id", "joined", "ended", "distance"]], []
    for month in pd.date_range(end=TODAY, periods=10, freq="ME"):
        months.append(
            export[(export["joined"] <= month) & ~(export["ended"] <= month)].assign(month=month)
        )
    pd.concat(months).to_csv("panel.csv", index=False)
    playbook, quality, _ = go(carre, "panel.csv", "ended")
    assert (playbook.history, playbook.panel.date) == (None, "month")
    assert quality["leaving_rate"] < 0.2
