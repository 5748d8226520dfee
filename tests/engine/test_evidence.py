"""Readouts that hold, evidence that lasts, rates from the desk, and bundles."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from carre.catalog import CarreError, sample_customers
from carre.engine import (
    Advisor,
    DroppedEvidenceWarning,
    Ledger,
    learn_effects,
    learn_from_campaign,
    learn_from_ledger,
    plan_campaign,
    summarise,
)
from carre.engine.campaigns import join_plan, report_campaign, start_campaign
from carre.engine.desk import Desk
from carre.engine.effects import arm_effect
from carre.evals.suites.markets import WORLDS, Market

FIRST = Path(__file__).parents[1] / "formats/1"
TOMORROW = datetime.now(UTC) + timedelta(days=1)


@pytest.fixture(scope="module")
def book():
    return sample_customers(6_000, seed=7).drop(columns="Churn")


def nothing_works(plan, seed, share=1.0):
    left = np.random.default_rng(seed).random(len(plan)) < plan["risk"] * share
    return plan[["customerID"]].assign(Churn=np.where(left, "Yes", "No"))


@pytest.mark.parametrize("share", [0.1, 0.3, 1])
def test_offers_that_do_nothing_seldom_look_as_if_they_did(advisor, book, share):
    wrong = []
    for seed in range(12):
        plan = plan_campaign(advisor, book, [5_000, 20_000][seed % 2], seed=seed).table
        experiment = join_plan(plan, advisor, nothing_works(plan, seed))[0]
        rng = np.random.default_rng(seed)
        for _ in range(30):
            again = replace(
                experiment, good=rng.random(len(experiment.got)) > experiment.risk * share
            )
            found = [arm_effect(again, at) for at in range(1, len(again.arms))]
            wrong += [
                not each.low <= 0 <= each.high for each in found if each.n and not each.is_thin
            ]
    assert len(wrong) > 300
    assert np.mean(wrong) < 0.06


def test_a_randomized_table_with_a_tiny_arm_is_not_refused():
    for seed in range(40):
        rng = np.random.default_rng(seed)
        arm = rng.choice(["none", "a", "b", "c"], 600, p=[0.1, 0.87, 0.02, 0.01])
        table = pd.DataFrame(
            {f"x{at}": rng.choice([*"abcdefgh"], 600, p=[0.86, *[0.02] * 7]) for at in range(6)}
        )
        options = {"arm": "arm", "control": "none", "outcome": "good", "good": True}
        learn_effects(
            table.assign(arm=arm, good=rng.random(600) < 0.5), features=[*table], **options
        )


def test_a_campaign_that_shows_nothing_is_not_called_measured(advisor, book):
    shares = []
    for seed in range(4):
        plan = plan_campaign(advisor, book, 10_000, seed=seed).table
        learned = learn_from_campaign(advisor, plan, nothing_works(plan, seed))
        summary = summarise(learned.prescribe(book), learned, book)
        low, high = summary.net_value_interval
        assert low < sum(summary.net_value.values()) < high
        shares.append(summary.net_value.get("measured", 0) / sum(summary.net_value.values()))
    assert np.mean(shares) < 0.1


def test_spend_follows_who_really_accepted(advisor, book):
    plan = plan_campaign(advisor, book, 8_000, seed=1).table
    offered, found = plan[plan["action"] == "A_PAYMENT_AUTOPAY"], []
    for outcome in ("declined", "accepted"):
        ledger = Ledger("sqlite://")
        start_campaign(plan, ledger, TOMORROW, staff="a")
        desk = Desk(advisor, book, ledger)
        for who in offered["customerID"]:
            desk.record(who, "A_PAYMENT_AUTOPAY", outcome, staff="a")
        report = report_campaign(advisor, plan, nothing_works(plan, 0), ledger=ledger)
        found.append(report.effects["A_PAYMENT_AUTOPAY"])
    assert [each.spend for each in found] == [2 * len(offered), 17 * len(offered)]
    assert found[0].net_value.effect - found[1].net_value.effect == pytest.approx(15)


def test_an_offer_is_not_stopped_before_its_gain_can_show(advisor):
    market = Market.of(advisor, WORLDS["add-ons and autopay do nothing"], 60_000, 1)
    plan = plan_campaign(advisor, market.frame, holdout=0.4, explore=0, seed=0).table
    whole = report_campaign(advisor, plan, market.outcomes(plan, 0))
    assert (whole.elapsed, whole.effects["A_PRICE_DISCOUNT"].next_step) == (1, "scale")
    early = report_campaign(advisor, plan, nothing_works(plan, 0, 0.1))
    assert early.elapsed == pytest.approx(0.1, abs=0.02)
    assert early.effects["A_PRICE_DISCOUNT"].next_step == "keep testing"
    late = report_campaign(advisor, plan, nothing_works(plan, 0))
    assert late.effects["A_PRICE_DISCOUNT"].next_step == "stop"


@pytest.fixture(scope="module")
def twice(advisor):
    learned = [advisor]
    for seed in (1, 2):
        market = Market.of(advisor, WORLDS["add-ons and autopay do nothing"], 20_000, seed)
        plan = plan_campaign(learned[-1], market.frame, holdout=0.3, explore=0.3, seed=seed).table
        learned.append(learn_from_campaign(learned[-1], plan, market.outcomes(plan, seed)))
    return learned[1:]


def autopay(advisor, book):
    offers = advisor.simulate(book).query(
        "action == 'A_PAYMENT_AUTOPAY' and evidence == 'measured'"
    )
    return offers["risk_drop"].mean()


def test_evidence_pools_carries_over_and_fades(twice, book):
    once, both = (each.learned.pooled for each in twice)
    assert all(np.less(both.relative_sd, once.relative_sd))
    refitted = Advisor.fit(sample_customers(4_000, seed=5), "telco", evidence_from=twice[1])
    assert autopay(refitted, book) == pytest.approx(autopay(twice[1], book), abs=0.004)

    old = replace(both, pool=replace(both.pool, as_of=both.pool.as_of - timedelta(days=1_500)))
    aged = twice[1].having(replace(twice[1].learned, measurements=(old,)))
    faded = Advisor.fit(sample_customers(4_000, seed=5), "telco", evidence_from=aged)
    assert autopay(faded, book) > autopay(refitted, book) + 0.004


def test_evidence_is_dropped_with_its_terms_and_survives_a_lost_column(
    twice, edited, training, book
):
    def change(data):
        next(x for x in data["actions"] if x["id"] == "A_PAYMENT_AUTOPAY")["price"] = 40
        data["columns"] = [each for each in data["columns"] if each["name"] != "TotalCharges"]

    with pytest.warns(DroppedEvidenceWarning, match="A_PAYMENT_AUTOPAY"):
        refitted = Advisor.fit(training, edited(change), evidence_from=twice[1])
    refitted.save("refitted")
    offers = Advisor.load("refitted").simulate(book)
    measured = {*offers.loc[offers["evidence"] == "measured", "action"]}
    assert "A_PRICE_DISCOUNT" in measured
    assert "A_PAYMENT_AUTOPAY" not in measured


def test_an_advisor_of_format_1_keeps_its_evidence_through_a_refit():
    old, customers = Advisor.load(FIRST / "learned"), sample_customers(3_000, seed=3)
    refitted = Advisor.fit(customers, old.playbook, evidence_from=old)
    assert refitted.learned.campaigns == old.learned.campaigns
    assert "measured" in {*refitted.simulate(customers)["evidence"]}


def test_callers_answers_move_their_own_rates_and_no_effect(advisor, book, record, carre):
    book = book.assign(customerID=[f"C{n}" for n in book.index])
    rows = {
        "action": "A_TECH_SUPPORT",
        "asked_to_leave": True,
        "at": datetime.now(UTC) - timedelta(days=40),
    }
    answers = [("SERVICE", "accepted")] * 60 + [("PRICE", "declined")] * 60
    ids = book["customerID"][:120]
    table = pd.DataFrame(answers, columns=["concern", "outcome"]).assign(customer_id=ids, **rows)
    table.to_csv("answers.csv", index=False)
    carre("ledger", "import", "answers.csv", "--business", "telco")
    ledger = Ledger()
    learned = learn_from_ledger(
        advisor, ledger, book.assign(Churn=np.where(book.index < 120, "Yes", "No"))
    )
    pd.testing.assert_frame_equal(learned.simulate(book), advisor.simulate(book))

    def offer(who, concern):
        return who.advise(record, action="A_TECH_SUPPORT", concern=concern).offer

    assert (
        offer(learned, "SERVICE").cost
        > offer(advisor, "SERVICE").cost
        > offer(learned, "PRICE").cost
    )
    assert offer(learned, "SERVICE").risk_drop == pytest.approx(offer(advisor, "SERVICE").risk_drop)
    safe = record | {"Contract": "Two year", "tenure": 70}
    assert 0.8 < learned.advise(safe, asked_to_leave=True).risk < 0.95


def test_a_campaigns_silent_members_count_as_refusals(advisor, book):
    ledger, plan = Ledger("sqlite://"), plan_campaign(advisor, book, 8_000, seed=1).table
    start_campaign(plan, ledger, TOMORROW, staff="a")
    offered, desk = (
        plan["customerID"][plan["action"] == "A_PAYMENT_AUTOPAY"],
        Desk(advisor, book, ledger),
    )
    for who in offered[: len(offered) // 10]:
        desk.record(who, "A_PAYMENT_AUTOPAY", "accepted", staff="a")
    rates = learn_from_ledger(advisor, ledger).learned.rates
    assert 0.09 < rates.acceptance(advisor.playbook.action("A_PAYMENT_AUTOPAY")) < 0.16
    assert not rates.inbound


BOTH = {"id": "BOTH", "family": "bundle", "label": "both", "acceptance": 0.3}
CHANGES = [{"column": "MonthlyCharges", "times": 0.92}, {"column": "Contract", "to": "Two year"}]


@pytest.mark.parametrize(
    "written",
    [
        {"combines": ["a_price_discount", "A_CONTRACT_24M"]},
        {"changes": CHANGES, "price": 200},
        {"changes": CHANGES, "price": 200, "assumed_effect": 0.15},
    ],
)
def test_a_bundle_does_what_the_what_if_says(edited, training, record, advisor, written):
    bundled = Advisor.fit(training, edited(lambda data: data["actions"].append(BOTH | written)))
    offer = bundled.advise(record, action="BOTH").offer
    expected = advisor.what_if(record, {"MonthlyCharges": "-8%", "Contract": "Two year"})
    assert (offer.risk_drop, offer.evidence) == (pytest.approx(expected.risk_drop), "assumed")
    assert bundled.what_if(record, action="BOTH").risk_drop == pytest.approx(expected.risk_drop)
    price = written.get("price") or 120 + 0.96 * 95.5 * (1 - expected.risk_after)
    assert offer.cost == pytest.approx(2 + 0.3 * price)
    assert "BOTH" not in {each.action for each in bundled.advise(record, ["A_CONTRACT_24M"]).offers}

    desk = Desk(
        bundled,
        {"1": record | {"customerID": "1"}, "2": record | {"customerID": "2"}},
        Ledger("sqlite://"),
    )
    desk.record("1", "A_PRICE_DISCOUNT", "declined", staff="a")
    desk.record("2", "BOTH", "declined", staff="a")
    open_to = [{each.action for each in desk.advise(who).offers} for who in "12"]
    assert "BOTH" not in open_to[0] | open_to[1]
    assert {"A_PRICE_DISCOUNT", "A_CONTRACT_24M"} <= open_to[1]


@pytest.mark.parametrize(
    ("parts", "said"),
    [(["A_CONTRACT_12M", "A_CONTRACT_24M"], "same thing"), (["A_GIFT"], "no plain action")],
)
def test_a_bundle_that_cannot_be_is_refused(edited, parts, said):
    with pytest.raises(CarreError, match=said):
        edited(lambda data: data["actions"].append(BOTH | {"combines": parts}))
