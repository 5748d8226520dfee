import copy

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from carre.catalog import CarreError, Playbook, sample_customers
from carre.engine import FactChecker, cross_validate

PROTECTED = ["gender", "SeniorCitizen", "Partner", "Dependents"]
COLUMNS = ["risk", "reason", "action", "risk_drop", "score", "evidence", "explanation", "problem"]
ELIGIBLE = {
    "A_PAYMENT_AUTOPAY": lambda t: t["PaymentMethod"].isin(["Electronic check", "Mailed check"]),
    "A_CONTRACT_12M": lambda t: t["Contract"] == "Month-to-month",
    "A_TECH_SUPPORT": lambda t: t["TechSupport"] == "No",
    "A_ONLINE_SECURITY": lambda t: t["OnlineSecurity"] == "No",
    "A_PRICE_DISCOUNT": lambda t: t["MonthlyCharges"] >= 80,
    "A_CONTRACT_24M": lambda t: t["Contract"].isin(["Month-to-month", "One year"]),
}
seeds = st.integers(0, 2**32 - 1)


def with_blanks(seed, rows=25):
    frame = sample_customers(rows, seed=seed)
    blank = np.random.default_rng(seed).random(frame.shape) < 0.08
    blank[:, 0] = False
    return frame.mask(blank)


def test_prescribe_gives_a_row_per_row_and_leaves_the_frame_alone(advisor, customers):
    frame = customers.drop(columns="Churn").set_axis(customers.index[::-1] * 3)
    before = frame.copy()
    table = advisor.prescribe(frame)
    assert list(table.columns) == ["customerID", *COLUMNS]
    assert table["customerID"].equals(frame["customerID"])
    table.iloc[0, 0] = "changed"
    pd.testing.assert_frame_equal(frame, before)


@given(seeds)
def test_a_batch_equals_its_rows_in_any_order(advisor, seed):
    frame = with_blanks(seed)
    table = advisor.prescribe(frame)
    shuffled = advisor.prescribe(frame.sample(frac=1, random_state=seed))
    pd.testing.assert_frame_equal(shuffled.sort_index(), table, check_exact=True)
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    for record, row in zip(frame.to_dict("records"), rows, strict=True):
        one = advisor.advise(record).model_dump()
        for field in ["risk", "reason", "action", "explanation", "problem", "already_left"]:
            assert one[field] == row[field]


def test_a_book_of_many_blocks_equals_its_parts(advisor):
    frame = with_blanks(0, rows=80_000)
    done = []
    whole = advisor.prescribe(frame, progress=done.append)
    assert sum(done) == len(frame)
    assert len(done) > 1
    pd.testing.assert_frame_equal(whole.tail(500), advisor.prescribe(frame.tail(500)))
    tail = advisor.simulate(frame.tail(500))
    pd.testing.assert_frame_equal(
        advisor.simulate(frame).tail(len(tail)).reset_index(drop=True), tail
    )


@given(seed=seeds, paper=st.booleans())
def test_only_eligible_actions_are_simulated_or_offered(advisor, paper_advisor, seed, paper):
    chosen, frame = paper_advisor if paper else advisor, with_blanks(seed)
    table = chosen.prescribe(frame, candidates="all")
    trusted = frame[table["problem"].isna()]
    eligible = {
        (i, a) for a, test in ELIGIBLE.items() for i in trusted["customerID"][test(trusted)]
    }
    simulated = chosen.simulate(frame)
    assert {*zip(simulated["customerID"], simulated["action"], strict=True)} == eligible
    offered = table[table["action"] != "NONE"]
    assert {*zip(offered["customerID"], offered["action"], strict=True)} <= eligible


def test_the_offer_is_the_best_one_that_earns_anything(advisor, customers):
    best = advisor.simulate(customers).groupby("customerID")["score"].max().clip(lower=0)
    table = advisor.prescribe(customers).set_index("customerID")
    assert table["score"].equals(best.reindex(table.index, fill_value=0))
    assert ((table["action"] == "NONE") == (table["score"] == 0)).all()


def test_net_value_by_hand(advisor, record):
    prescription = advisor.advise(record)
    offers, risk = {offer.action: offer for offer in prescription.offers}, prescription.risk
    value = 12 * 95.5 * 0.7

    contract = offers["A_CONTRACT_12M"]
    drop = risk - advisor.advise(record | {"Contract": "One year"}).risk
    assert (contract.risk_drop, contract.evidence) == (pytest.approx(drop), "modelled")
    assert contract.cost == pytest.approx(0.2 * 50 + 2)
    assert contract.score == pytest.approx(0.2 * (drop * value - 50) - 2)

    discount = offers["A_PRICE_DISCOUNT"]
    price = 0.08 * 12 * 95.5 * (1 - 0.85 * risk)
    assert (discount.risk_drop, discount.evidence) == (pytest.approx(0.15 * risk), "assumed")
    assert discount.cost == pytest.approx(0.85 * price + 2)
    assert discount.score == pytest.approx(0.85 * (0.15 * risk * value - price) - 2)


def test_the_papers_policy_by_hand(paper_advisor, customers):
    simulated = paper_advisor.simulate(customers)
    assert np.allclose(simulated["score"], simulated["risk_drop"] - 0.25 * simulated["cost"] / 3.5)
    table = paper_advisor.prescribe(customers, candidates="all")
    assert ((table["action"] != "NONE") == (table["risk"] >= 0.5)).all()


def test_declined_offers_give_way_to_the_next(advisor, record):
    ranked = [offer.action for offer in advisor.advise(record).offers]
    assert sorted(ranked) == sorted(ELIGIBLE)
    second = advisor.advise(record, declined=[ranked[0].lower()])
    assert second.action == ranked[1]
    assert [offer.action for offer in second.offers] == ranked[1:]
    assert advisor.advise(record, declined=ranked).action == "NONE"
    with pytest.raises(CarreError, match="Did you mean 'A_CONTRACT_24M'"):
        advisor.advise(record, declined=["CONTRACT_24M"])


def test_protected_columns_change_nothing(advisor, training, customers, playbook):
    nonsense = dict.fromkeys(PROTECTED, "nonsense")
    expected = advisor.prescribe(customers)
    pd.testing.assert_frame_equal(advisor.prescribe(customers.assign(**nonsense)), expected)
    refitted = type(advisor).fit(training.drop(columns=PROTECTED), playbook)
    pd.testing.assert_frame_equal(refitted.prescribe(customers.drop(columns=PROTECTED)), expected)


def test_those_who_left_are_scored_alike_and_marked(advisor, customers):
    table = advisor.prescribe(customers)
    assert table["already_left"].tolist() == (customers["Churn"] == "Yes").tolist()
    unmarked = advisor.prescribe(customers.drop(columns="Churn"))
    pd.testing.assert_frame_equal(table.drop(columns="already_left"), unmarked)


def test_an_empty_table_gives_empty_results(advisor, customers):
    nobody = customers.head(0)
    assert list(advisor.prescribe(nobody).columns[1:9]) == COLUMNS
    assert len(advisor.simulate(nobody)) == len(advisor.risk(nobody)) == 0
    assert advisor.drivers(nobody).shape == (0, 15)


def test_a_copy_gives_the_same_answers(advisor, record):
    expected = advisor.advise(record)
    assert copy.deepcopy(advisor).advise(record) == expected


def test_a_record_and_a_frame_are_not_taken_for_each_other(advisor, customers, record):
    for job in (advisor.risk, advisor.prescribe, advisor.simulate, advisor.recourse):
        with pytest.raises(CarreError, match="as a pandas DataFrame, not a list"):
            job([record])
    for job in (advisor.advise, advisor.diagnose, advisor.find_path):
        with pytest.raises(CarreError, match="as a dict, not a DataFrame"):
            job(customers.head(1))


def test_a_playbooks_name_does_for_the_playbook(customers, record):
    assert cross_validate(customers, "telco") == cross_validate(customers, Playbook.load("telco"))
    assert not FactChecker("telco").check("She is on DSL.", customer=record).ok
