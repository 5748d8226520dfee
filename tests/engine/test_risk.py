import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carre.catalog import CarreError, sample_customers
from carre.engine import Advisor, Quality, SkippedRowsWarning, cross_validate


@settings(max_examples=10)
@given(st.integers(0, 2**32 - 1), st.booleans())
def test_directions_hold_even_when_the_data_says_otherwise(playbook, seed, inverted):
    frame = sample_customers(400, seed=seed)
    if inverted:
        frame["Churn"] = frame["Churn"].map({"Yes": "No", "No": "Yes"})
    advisor = Advisor.fit(frame, playbook)
    assert advisor.simulate(frame)["risk_drop"].min() >= 0
    sweep = frame.iloc[[0] * 60]
    assert np.diff(advisor.risk(sweep.assign(MonthlyCharges=range(0, 180, 3)))).min() > -1e-12
    assert np.diff(advisor.risk(sweep.assign(tenure=range(0, 120, 2)))).max() < 1e-12


def test_risks_are_calibrated_on_new_customers(advisor):
    fresh = sample_customers(50_000, seed=9)
    quality = Quality.of(advisor.risk(fresh), (fresh["Churn"] == "Yes").to_numpy())
    assert quality.calibration_error < 0.02
    assert quality.roc_auc > 0.8


def test_duplicate_rows_do_not_inflate_quality(playbook):
    frame = sample_customers(200)
    frame["Churn"] = np.random.default_rng(0).permutation(frame["Churn"])
    assert cross_validate(pd.concat([frame] * 10), playbook).roc_auc < 0.6


@pytest.mark.parametrize("which", ["advisor", "paper_advisor"])
def test_drivers_sum_to_the_log_odds_of_the_risk(request, which, customers):
    advisor = request.getfixturevalue(which)
    drivers, risk = advisor.drivers(customers), advisor.risk(customers)
    assert list(drivers.columns) == list(advisor.playbook.inputs)
    assert np.allclose(drivers.attrs["base"] + drivers.sum(axis=1), np.log(risk / (1 - risk)))
    by_contract = drivers["Contract"].groupby(customers["Contract"]).mean()
    assert by_contract["Month-to-month"] > 0 > by_contract["Two year"]


def test_a_driver_is_the_mean_change_from_knowing_the_value(advisor, training, record):
    def log_odds(frame):
        risk = advisor.risk(frame)
        return np.log(risk / (1 - risk)).mean()

    drivers = advisor.drivers(pd.DataFrame([record])).iloc[0]
    for column in ["tenure", "Contract"]:
        told = training.assign(**{column: record[column]})
        assert drivers[column] == pytest.approx(log_odds(told) - log_odds(training))


def test_the_label_for_leaving_may_sort_first(advisor, training, customers, edited):
    target = {"column": "Churn", "left": "Attrited", "stayed": "Existing"}
    relabelled = training.replace({"Churn": {"Yes": "Attrited", "No": "Existing"}})
    other = Advisor.fit(relabelled, edited(lambda data: data.update(target=target)))
    assert (other.risk(customers) == advisor.risk(customers)).all()


@pytest.mark.parametrize("kind", ["additive", "logistic"])
@pytest.mark.parametrize("value", [7.0, np.nan])
def test_a_constant_or_empty_column_does_not_matter(training, customers, playbook, kind, value):
    advisor = Advisor.fit(training.assign(TotalCharges=value), playbook, risk_model=kind)
    assert np.allclose(advisor.drivers(customers)["TotalCharges"], 0)


def test_untrusted_rows_are_left_out_with_a_warning(training, customers, playbook):
    frame = training.copy()
    frame.loc[0, "Contract"], frame.loc[1, "Churn"], frame.loc[2, "Churn"] = "trial", "maybe", None
    with pytest.warns(SkippedRowsWarning, match="3 of 4,000 rows. The first: Contract is 'trial'"):
        advisor = Advisor.fit(frame, playbook)
    assert (advisor.training.rows, advisor.training.skipped) == (3_997, 3)
    assert (advisor.risk(customers) == Advisor.fit(training[3:], playbook).risk(customers)).all()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.assign(Churn="No"), "Churn shows 0 and 4,000"),
        (lambda t: t.head(12), "at least 10 rows that left"),
        (lambda t: t.drop(columns="Churn"), "lacks the column Churn"),
        (lambda t: t.assign(Contract="monthly"), "too many to fit on the rest"),
        (lambda t: t[t["Contract"] != "Two year"], "cannot tell what A_CONTRACT_24M does"),
    ],
)
def test_data_that_cannot_give_a_sound_model_is_refused(training, playbook, spoil, message):
    with pytest.raises(CarreError, match=message):
        Advisor.fit(spoil(training), playbook)
