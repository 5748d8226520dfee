"""The CARRE paper's figures, on the real Telco table and through the command line."""

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, brier_score_loss, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from carre.engine import Advisor


@pytest.fixture
def prescribe(paper_split, carre):
    train, test = paper_split
    train.to_csv("train.csv", index=False)
    # The paper counts offers to those who left, which a command makes only if it is not told.
    test.drop(columns="Churn").to_csv("test.csv", index=False)
    carre("fit", "train.csv", "--playbook", "telco-paper", "-o", "paper")

    def run(*options):
        carre("prescribe", "test.csv", "--advisor", "paper", "-o", "out.csv", *options)
        table = pd.read_csv("out.csv", index_col="customerID")
        return table.assign(already_left=(test["Churn"] == "Yes").to_numpy())

    return run


def test_all_six_actions_give_the_measured_figures(prescribe):
    table = prescribe("--candidates", "all")
    left, risk = table["already_left"], table["risk"]
    assert round(roc_auc_score(left, risk), 4) == 0.8416
    assert round(average_precision_score(left, risk), 4) == 0.6331
    assert round(brier_score_loss(left, risk), 4) == 0.1383
    offered = table[table["action"] != "NONE"]
    assert len(offered) == (risk >= 0.5).sum() == 313
    assert round(offered["risk_drop"].mean(), 4) == 0.3265
    assert table["reason"].value_counts().to_dict() == {
        "OTHER": 558,
        "PRICE_SENSITIVE": 273,
        "CONTRACT_RISK": 237,
        "PAYMENT_FRICTION": 207,
        "SUPPORT_DEFICIT": 123,
        "LOW_ENGAGEMENT": 11,
    }


@pytest.mark.downloads
def test_the_case_studies_with_the_top_five(prescribe):
    table = prescribe().round(4)
    case = table[["reason", "action", "risk_drop"]].apply(tuple, axis=1)
    assert case["2514-GINMM"] == ("CONTRACT_RISK", "A_CONTRACT_24M", 0.3264)
    assert case["2077-MPJQO"] == ("PAYMENT_FRICTION", "A_CONTRACT_24M", 0.3296)
    assert case["8258-GSTJK"][0] == "CONTRACT_RISK"
    assert case["1166-PQLGG"] == ("OTHER", "NONE", 0)
    assert table["risk"]["1166-PQLGG"] == 0.0023
    assert "does not address the way they pay" in table["explanation"]["2077-MPJQO"]


def scikit_learn_risk(train, test):
    def inputs(frame):
        total = pd.to_numeric(frame["TotalCharges"], errors="coerce")
        return frame.drop(columns=["customerID", "Churn"]).assign(TotalCharges=total)

    numbers = ["SeniorCitizen", "tenure", "MonthlyCharges", "TotalCharges"]
    categories = [name for name in inputs(train) if name not in numbers]
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
        (make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder()), categories),
    )
    regression = LogisticRegression(max_iter=2000, class_weight="balanced")
    model = make_pipeline(prepare, CalibratedClassifierCV(regression, method="sigmoid", cv=3))
    return model.fit(inputs(train), train["Churn"] == "Yes").predict_proba(inputs(test))[:, 1]


def test_risks_are_scikit_learns_own_on_the_real_table(paper_split, paper_advisor):
    train, test = paper_split
    risk = Advisor.fit(train, paper_advisor.playbook).risk(test)
    assert np.abs(risk - scikit_learn_risk(train, test)).max() < 1e-9


def test_risks_and_drops_are_scikit_learns_own_with_blanks(training, customers, paper_advisor):
    holey = customers.assign(OnlineBackup=customers["OnlineBackup"].mask(customers.index % 7 == 0))
    expected = scikit_learn_risk(training, holey)
    assert np.abs(paper_advisor.risk(holey) - expected).max() < 1e-9

    dear = holey["MonthlyCharges"] >= 80
    after = scikit_learn_risk(training, holey.assign(MonthlyCharges=holey["MonthlyCharges"] * 0.92))
    discounts = paper_advisor.simulate(holey).query("action == 'A_PRICE_DISCOUNT'")
    assert np.abs(discounts["risk_drop"].to_numpy() - (expected - after)[dear]).max() < 1e-9


def test_the_default_playbook_is_as_accurate_without_the_protected_columns(paper_split, playbook):
    train, test = paper_split
    advisor = Advisor.fit(train, playbook)
    assert roc_auc_score(test["Churn"] == "Yes", advisor.risk(test)) >= 0.840
    assert advisor.simulate(test)["risk_drop"].min() >= 0
