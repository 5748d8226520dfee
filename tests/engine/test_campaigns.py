import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from businesses import small_playbook
from hypothesis import given
from hypothesis import strategies as st

from carre.catalog import CarreError, sample_customers
from carre.engine import Advisor, Ledger, learn_from_campaign, plan_campaign, prescribe_table
from carre.engine.campaigns import start_campaign
from carre.engine.campaigns.allocation import allocate
from carre.engine.campaigns.report import report_campaign
from carre.engine.desk import Desk
from carre.evals.bench.campaign import highs_bound
from carre.evals.suites.markets import WORLDS, Market

TOMORROW = datetime.now(UTC) + timedelta(days=1)
ALL_OUT = {"holdout": 0, "explore": 0}


@pytest.fixture(scope="module")
def book():
    return sample_customers(6_000, seed=7).drop(columns="Churn")


@given(
    budget=st.floats(0, 3_000),
    contacts=st.none() | st.integers(0, 150),
    caps=st.dictionaries(
        st.sampled_from(["A_PAYMENT_AUTOPAY", "A_TECH_SUPPORT"]), st.integers(0, 30)
    ),
    holdout=st.sampled_from([None, 0, 0.1, 0.5]),
    explore=st.sampled_from([None, None, 0, 0.05, 0.4]),
    seed=st.integers(0, 99),
)
def test_no_plan_passes_a_limit(advisor, customers, budget, contacts, caps, holdout, explore, seed):
    options = {"contacts": contacts, "caps": caps, "holdout": holdout, "explore": explore}
    plan = plan_campaign(advisor, customers, budget, seed=seed, **options)
    table = plan.table
    offered = table[table["action"] != "NONE"]
    assert table["customerID"].tolist() == customers["customerID"].tolist()
    assert table["cost"].sum() <= budget
    assert contacts is None or len(offered) <= contacts
    assert all((offered["action"] == action).sum() <= cap for action, cap in caps.items())
    assert (customers["Churn"][table["arm"].notna()] == "No").all()
    assert (table["left_out"].isna() == (table["action"] != "NONE")).all()
    assert plan.summary.value <= plan.summary.upper_bound + 1e-6
    assert plan.summary.spend <= plan.summary.worst_case_spend
    known = offered.merge(advisor.simulate(customers), on=["customerID", "action"])
    assert len(known) == len(offered)
    assert np.allclose(known[["cost_x", "score_x"]], known[["cost_y", "score_y"]])


@pytest.mark.parametrize(
    "limits",
    [
        {"budget": 9_000},
        {"budget": 14_000, "contacts": 1_200, "caps": {"A_TECH_SUPPORT": 90, "A_CONTRACT_24M": 7}},
        {"contacts": 1_500, "caps": {"A_PAYMENT_AUTOPAY": 0}},
    ],
)
@pytest.mark.parametrize("distinct", [6_000, 60])
def test_a_plan_reaches_the_linear_programmes_bound(advisor, book, limits, distinct):
    frame = book.iloc[np.arange(len(book)) % distinct].assign(customerID=range(len(book)))
    plan = plan_campaign(advisor, frame, **limits, **ALL_OUT)
    bound = highs_bound(plan.problem)
    assert bound * 0.999 <= plan.summary.value <= bound + 1e-6
    assert plan.summary.upper_bound == pytest.approx(bound, rel=1e-4)


@given(st.integers(0, 10**6))
def test_the_solver_keeps_to_random_limits(advisor, customers, seed):
    rng = np.random.default_rng(seed)
    score, cost = rng.integers(-3, 9, (2, 300, 5)).astype(float) * (np.arange(5) > 0)
    limits = np.array([rng.integers(600), *rng.integers(200, size=3)], float)
    problem = plan_campaign(advisor, customers.head(1)).problem
    problem = replace(problem, score=score, cost=abs(cost), limits=limits, capped=[1, 4])
    choices = allocate(problem).choices
    assert (problem.use(choices) <= limits).all()
    assert problem.value(choices) >= highs_bound(problem) - 4 * score.max()


@pytest.mark.parametrize("explore", [None, 0.2])
def test_the_draw_follows_its_stated_chances_and_its_seed(advisor, book, explore):
    first, again, other = (
        plan_campaign(advisor, book, 20_000, explore=explore, seed=seed).table
        for seed in (1, 1, None)
    )
    pd.testing.assert_frame_equal(first, again)
    held = [set(each.index[each["arm"] == "control"]) for each in (first, other)]
    assert len(held[0] & held[1]) < len(held[0]) * (0.33 if explore else 0.75)
    drawn = first.dropna(subset="arm")
    chances = pd.DataFrame(map(json.loads, drawn["chances"])).fillna(0)
    assert np.allclose(chances.sum(axis=1), 1)
    assert drawn["probability"].tolist() == [
        chances.loc[at, x] for at, x in enumerate(drawn["action"])
    ]
    gaps = (chances.sum() - drawn["action"].value_counts()[chances.columns]).abs()
    assert (gaps < 4 * np.sqrt(chances.sum())).all()


def test_exploration_does_not_starve_a_small_budget(employees):
    advisor = Advisor.fit(employees, "attrition")
    assert plan_campaign(advisor, employees, 5_000, seed=1).summary.spend > 3_500


def test_the_do_not_contact_list_outlives_campaigns(advisor, book):
    ledger, early = Ledger(), plan_campaign(advisor, book, 900, seed=0).table
    ids = early["customerID"][early["action"] != "NONE"]
    ledger.add(ids.str.lower(), "opted_out", staff="a")
    with pytest.raises(CarreError, match="now on the do-not-contact list"):
        start_campaign(early, ledger, TOMORROW, staff="a")
    assert (plan_campaign(advisor, book, ledger=ledger).table["action"][ids.index] == "NONE").all()
    ledger.add(ids, "opted_in", staff="a")
    start_campaign(early.sample(frac=1).reset_index(), ledger, TOMORROW, staff="a")
    assert prescribe_table(advisor, book, ledger)["arm"][ids.index].notna().all()
    with pytest.raises(CarreError, match="list of ids"):
        plan_campaign(advisor, book, do_not_contact=book.head(3))


def test_the_planner_beats_riskiest_first(advisor, book):
    curve = plan_campaign(advisor, book, 5_000).curve
    assert all(point.planned >= point.riskiest_first * 0.999 for point in curve)
    assert curve[1].planned > curve[1].riskiest_first * 1.1


def test_a_plan_needs_money_and_sane_shares(advisor, customers):
    playbook = small_playbook({"name": "tenure", "type": "number"})
    poor = Advisor.fit(customers.assign(id=0, left=customers["Churn"]), playbook)
    with pytest.raises(CarreError, match="customer_value"):
        plan_campaign(poor, customers, 100)
    for options in [{"budget": -1}, {"budget": np.nan}, {"holdout": 10}, {"caps": {"A_GIFT": 1}}]:
        with pytest.raises(CarreError):
            plan_campaign(advisor, customers, **options)


def test_a_campaign_through_the_ledger_and_the_desk(advisor, book, ledger_url):
    ledger = Ledger(ledger_url)
    desk = Desk(advisor, book, ledger)
    declined, saved, barred, *_ = desk.call_list(3, "score")[0]
    desk.record(declined["customer_id"], declined["action"], "declined", staff="a")
    desk.record(saved["customer_id"], saved["action"], "accepted", staff="a")
    typed = barred["customer_id"].lower().replace("-", " ")
    options = {"ledger": ledger, "explore": 0.2, "seed": 0}
    table = plan_campaign(advisor, book, do_not_contact=[typed], **options).table
    by_id = table.set_index("customerID")
    assert declined["action"] not in by_id.loc[declined["customer_id"], "chances"]
    assert by_id.loc[saved["customer_id"], "left_out"] == "accepted an offer lately"

    rival = plan_campaign(advisor, book, 500, do_not_contact=[typed], seed=1).table
    started = start_campaign(table, ledger, TOMORROW, staff="a")
    for plan, said in [(table, "already been started"), (rival, "already in the running")]:
        with pytest.raises(CarreError, match=said):
            start_campaign(plan, ledger, TOMORROW, staff="a")
    assert ledger.campaigns.all() == [started]
    assert plan_campaign(advisor, book, **options).table["arm"].isna().all()

    listed = {row["customer_id"]: row["action"] for row in desk.call_list(60)[0]}
    assert not {"control"} & {*by_id.loc[[*listed], "arm"]}
    assert listed == by_id.loc[[*listed], "action"].to_dict()
    scores = [row["score"] for row in desk.call_list(150, "score")[0]]
    assert scores == pytest.approx(sorted(scores, reverse=True))
    explorer, control = (by_id.index[by_id["arm"] == arm][0] for arm in ("explore", "control"))
    assert desk.pitch(explorer)[1].action == by_id.loc[explorer, "action"]
    assert (
        desk.pitch(explorer, [by_id.loc[explorer, "action"]])[1].action
        != by_id.loc[explorer, "action"]
    )
    best, pitched = desk.pitch(control)
    assert "crossover" in best.campaign.note
    assert desk.record(control, pitched.action, "accepted", staff="a").crossover
    assert not desk.record(explorer, by_id.loc[explorer, "action"], "accepted", staff="a").crossover

    outcomes = book.assign(Churn=np.where(np.arange(len(book)) % 3, "No", "Yes"))
    report = report_campaign(advisor, table, outcomes, ledger=ledger)
    assert report.crossovers == 1
    assert report.effects[by_id.loc[explorer, "action"]].acceptance > 0

    ledger.campaigns.stop(started.id)
    assert desk.advise(explorer).campaign is None
    assert desk.advise(barred["customer_id"]).campaign.arm == "do_not_contact"
    assert barred["customer_id"] not in {
        row["customer_id"] for row in desk.call_list(200, "score")[0]
    }


@pytest.fixture(scope="module")
def pilot(advisor):
    market = Market.of(advisor, WORLDS["add-ons and autopay do nothing"], 60_000, 3)
    plan = plan_campaign(advisor, market.frame, holdout=0.3, explore=0.3, seed=0).table
    outcomes = market.outcomes(plan, 1)
    return plan, outcomes, learn_from_campaign(advisor, plan, outcomes)


def test_learning_moves_effects_only_where_they_were_measured(advisor, pilot):
    plan, frame, learned = pilot
    learned.save("learned")
    before, after = advisor.simulate(frame), Advisor.load("learned").simulate(frame)
    measured = after["evidence"] == "measured"
    in_campaign = after["customerID"].isin(plan["customerID"][plan["arm"].notna()])
    assert (measured == in_campaign).all()
    pd.testing.assert_frame_equal(before[~measured], after[~measured])

    shares = (after["risk_drop"][measured].groupby(after["action"]).sum()) / (
        before["risk_drop"][measured].groupby(after["action"]).sum()
    )
    assert abs(shares["A_TECH_SUPPORT"]) < 0.45 / 2
    assert shares["A_PRICE_DISCOUNT"] == pytest.approx(0.85, rel=0.4)
    worth = after.merge(frame)["MonthlyCharges"] * 12 * 0.7
    assert np.allclose(
        (after["risk_drop"] * worth - after["cost"])[measured], after["score"][measured]
    )


def test_a_measured_effect_has_one_answer_everywhere(pilot, record):
    learned = pilot[2]
    said = learned.advise(record)
    assert said.offer.evidence == "measured"
    assert "past campaigns point to" in said.explanation
    result = learned.what_if(record, action=said.action)
    assert (result.evidence, result.risk_drop) == ("measured", pytest.approx(said.offer.risk_drop))
    assert learned.prescribe(pd.DataFrame([record]))["evidence"].item() == "measured"


def test_with_no_exploration_only_the_planned_offer_is_measured(advisor, book):
    market = Market.of(advisor, WORLDS["playbook is true"], 6_000, 4)
    plan = plan_campaign(advisor, market.frame, 12_000, holdout=0.4, explore=0, seed=0).table
    learned = learn_from_campaign(advisor, plan, market.outcomes(plan, 0))
    measured = (
        learned.simulate(market.frame).query("evidence == 'measured'").merge(plan, on="customerID")
    )
    possible = [
        action in str(x)
        for action, x in zip(measured["action_x"], measured["chances"], strict=True)
    ]
    assert np.mean(possible) > 0.97
    plans = (plan_campaign(x, market.frame, 12_000, **ALL_OUT).table for x in (learned, advisor))
    now, before = (market.truth.value(market.choices(each)) for each in plans)
    assert now > 0.85 * before


def test_what_would_bias_the_learning_is_refused(advisor, pilot):
    plan, outcomes, learned = pilot
    changed = outcomes.assign(
        Contract=outcomes["Contract"].mask(plan["action"] == "A_CONTRACT_12M", "One year")
    )
    for arguments, said in [
        ((learned, plan, outcomes), "already learned"),
        ((advisor, plan.loc[:, :"business"], changed), "table that it was planned from"),
        (
            (advisor, plan.assign(chances=plan["chances"].str.replace("0.3", "0.4")), outcomes),
            "edited",
        ),
        ((advisor, plan, outcomes[outcomes["Churn"] == "No"]), "those who left too"),
        ((advisor, plan.assign(action="A_GIFT"), outcomes), "edited"),
        ((advisor, plan[plan["arm"] != "control"], outcomes), "rows are gone"),
        ((advisor, plan, outcomes.assign(Churn="No")), "Nobody in the campaign has left"),
        ((advisor, outcomes, outcomes), "not a plan"),
    ]:
        with pytest.raises(CarreError, match=said):
            learn_from_campaign(*arguments)
    same = learn_from_campaign(advisor, plan, changed[::-1])
    assert same.fingerprint == learned.fingerprint


def test_exploring_a_dear_offer_does_not_eat_the_budget(edited, training):
    def make_dear(data):
        for action in data["actions"]:
            if action["id"] not in {"A_TECH_SUPPORT", "A_ONLINE_SECURITY"}:
                action["price"] = 800

    advisor = Advisor.fit(training, edited(make_dear))
    plans = pd.concat(
        plan_campaign(advisor, training, 8_000, explore=0.05, seed=n).table for n in range(5)
    )
    assert 0 < plans["cost"][plans["arm"] == "explore"].sum() < 0.2 * plans["cost"].sum()
