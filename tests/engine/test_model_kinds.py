import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from businesses import Formula, formula_advisor, small_playbook
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from carre.catalog import CarreError, sample_customers
from carre.engine import Advisor, Quality, cross_validate

NUMBERS = [{"name": name, "type": "number"} for name in "xy"]


def pipeline(frame, *categories):
    prepare = make_column_transformer(
        (OneHotEncoder(), ["Contract", "TechSupport", *categories]),
        (StandardScaler(), ["tenure", "MonthlyCharges"]),
    )
    return make_pipeline(prepare, LogisticRegression()).fit(
        frame.drop(columns="Churn"), frame["Churn"]
    )


@pytest.fixture(scope="module")
def own_advisor(training):
    return Advisor.fit(training, "telco", risk_model=pipeline(training))


@pytest.fixture(params=["network_advisor", "boosted_advisor", "own_advisor"])
def any_advisor(request):
    return request.getfixturevalue(request.param)


def test_each_kind_predicts_well_and_is_calibrated(any_advisor):
    fresh = sample_customers(20_000, seed=9)
    quality = Quality.of(any_advisor.risk(fresh), (fresh["Churn"] == "Yes").to_numpy())
    assert quality.roc_auc > 0.8
    assert quality.calibration_error < 0.04


def test_a_what_if_scores_as_the_changed_row_does(any_advisor, customers, record):
    changes = {"Contract": "Two year", "MonthlyCharges": 60, "tenure": 30}
    after = any_advisor.what_if(record, changes).risk_after
    assert after == pytest.approx(any_advisor.advise(record | changes).risk)
    drops = any_advisor.simulate(customers).query("action == 'A_CONTRACT_24M'")["risk_drop"]
    open_ = customers[customers["Contract"] != "Two year"]
    expected = any_advisor.risk(open_) - any_advisor.risk(open_.assign(Contract="Two year"))
    assert np.allclose(drops, expected)
    assert any_advisor.prescribe(customers.head(0)).empty


def test_drivers_add_up_by_column_whoever_else_is_asked_about(any_advisor, customers):
    frame, state = customers.head(30), np.random.get_state()[1].tolist()
    drivers, risk = any_advisor.drivers(frame), any_advisor.risk(frame)
    assert list(drivers.columns) == list(any_advisor.playbook.inputs)
    assert np.allclose(drivers.attrs["base"] + drivers.sum(axis=1), np.log(risk / (1 - risk)))
    assert np.allclose(any_advisor.drivers(frame.iloc[[7]]), drivers.iloc[[7]])
    by_contract = drivers["Contract"].groupby(frame["Contract"]).mean()
    assert by_contract["Month-to-month"] > 0 > by_contract["Two year"]
    assert {"tenure", "Contract"} & {*any_advisor.importance(frame).index[:2]}
    assert np.random.get_state()[1].tolist() == state


def test_a_category_and_a_number_with_its_name_get_one_value_each():
    frame = pd.DataFrame({"plan": [*"abc"] * 40, "plan_fee": range(120)})
    plan = {"name": "plan", "type": "category", "levels": [*"abc"]}
    advisor = formula_advisor(
        lambda x: 1 / (1 + np.exp(3 - x["plan_fee"] / 20)),
        frame,
        plan,
        {"name": "plan_fee", "type": "number"},
    )
    [row] = advisor.drivers(frame.tail(1)).to_dict("records")
    assert row == pytest.approx({"plan": 0, "plan_fee": (119 - 59.5) / 20}, abs=0.02)


def test_each_kind_is_saved_as_plain_json(any_advisor, customers):
    any_advisor.save("advisor")
    assert json.loads(Path("advisor/advisor.json").read_text())["format"] == 2
    loaded = Advisor.load("advisor", risk_model=getattr(any_advisor.model, "classifier", None))
    assert (loaded.risk(customers) == any_advisor.risk(customers)).all()
    assert loaded.fingerprint == any_advisor.fingerprint


def test_damaged_trees_never_reach_lightgbm(boosted_advisor):
    boosted_advisor.save("advisor")
    path = Path("advisor/advisor.json")
    path.write_text(path.read_text().replace("num_leaves=", "num_leaves=9", 1))
    with pytest.raises(CarreError, match="damaged"):
        Advisor.load("advisor")


def test_the_trees_keep_directions_when_the_data_says_otherwise(training):
    frame = training.assign(Churn=training["Churn"].map({"Yes": "No", "No": "Yes"}))
    advisor = Advisor.fit(frame, "telco", risk_model="lightgbm")
    assert advisor.simulate(frame)["risk_drop"].min() >= 0
    assert np.diff(advisor.risk(frame.iloc[[0] * 60].assign(tenure=range(60)))).max() <= 0


@pytest.mark.parametrize(("interacts", "chosen"), [(True, "lightgbm"), (False, "additive")])
def test_auto_takes_the_trees_only_when_they_are_clearly_better(interacts, chosen):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(1_500, 2)), columns=[*"xy"])
    leaving = 3 * frame["x"] * frame["y"] if interacts else frame["x"] + frame["y"]
    frame["left"] = rng.logistic(size=len(frame)) < leaving
    advisor = Advisor.fit(frame.assign(id=0), small_playbook(*NUMBERS, risk_model="auto"))
    assert advisor.playbook.risk_model == chosen


def test_duplicates_do_not_make_the_trees_look_good():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 2)), columns=[*"xy"]).assign(
        left=rng.random(300) < 0.4
    )
    found = cross_validate(pd.concat([frame] * 8), small_playbook(*NUMBERS, risk_model="auto"))
    assert found.compared["lightgbm"].roc_auc < 0.6


@pytest.mark.parametrize(
    "column", [NUMBERS[0], {"name": "x", "type": "category", "levels": [0, 1]}]
)
def test_the_network_needs_neither_a_category_nor_a_number(column):
    frame = pd.DataFrame(
        {"id": 0, "x": [0, 1] * 60, "left": [False, True] * 55 + [True, False] * 5}
    )
    risk = Advisor.fit(frame, small_playbook(column), risk_model="network").risk(frame)
    assert risk[0] < 0.5 < risk[1]


def test_an_own_classifier_gives_its_own_risks(own_advisor, customers):
    expected = own_advisor.model.classifier.predict_proba(customers)[:, 1]
    shouted = customers.assign(Contract=customers["Contract"].str.upper())
    assert np.allclose(own_advisor.risk(shouted), expected)


def test_an_own_classifier_must_be_given_again_and_be_the_same(own_advisor, advisor, training):
    own_advisor.save("own")
    advisor.save("plain")
    other = pipeline(training.head(500))
    for folder, given, said in [
        ("own", None, "give it again"),
        ("own", other, "not the classifier"),
        ("plain", other, "a model of its own"),
    ]:
        with pytest.raises(CarreError, match=said):
            Advisor.load(folder, risk_model=given)


def test_an_own_classifier_that_cannot_be_trusted_is_refused(training):
    for classifier, said in [
        (pipeline(training, "gender"), "fitted with the protected gender"),
        (Formula(lambda x: x["tenure"] / 72), "lower risk"),
        (Formula(lambda x: x["tenure"]), "not from 0 to 1"),
        (LogisticRegression(), "cannot score"),
    ]:
        with pytest.raises(CarreError, match=said):
            Advisor.fit(training, "telco", risk_model=classifier)


def test_an_own_classifier_gets_its_training_types():
    frame = pd.DataFrame(
        {"tier": [1, 2, 3] * 20, "paper": [True, False] * 30, "plan": pd.Categorical([*"ba"] * 30)}
    )

    def strict(rows):
        assert rows.dtypes.equals(frame.dtypes)
        return rows["tier"] / 4 + rows["paper"] / 10

    advisor = formula_advisor(
        strict,
        frame,
        {"name": "tier", "type": "number", "whole": True, "lever": {"step": -1, "until": 1}},
        {"name": "paper", "type": "category", "levels": [True, False]},
        {"name": "plan", "type": "category", "levels": [*"ab"]},
    )
    asked = pd.DataFrame({"id": 0, "tier": [2.0, 2.5], "paper": "yes", "plan": [None, "A"]})
    whole, fraction = advisor.recourse(asked)
    assert (whole.changes, whole.risk_after) == ({"tier": 1}, 0.35)
    assert "tier is '2.5', not a whole number" in fraction.problem


def test_drift_names_a_change_of_unit_and_passes_a_like_file(advisor, customers):
    assert advisor.drift(customers) == advisor.drift(customers[customers["Churn"] == "Yes"]) == []
    for factor, rows in [(100, 400), (100, 2), (0.01, 400)]:
        scaled = customers.assign(MonthlyCharges=customers["MonthlyCharges"] * factor).head(rows)
        [finding] = advisor.drift(scaled)
        assert finding.startswith("MonthlyCharges averages")
    assert "tenure is blank" in advisor.drift(customers.assign(tenure=None))[0]
