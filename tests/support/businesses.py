"""Small made-up businesses, for tests that need a playbook and a model of their own."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from carre.catalog import Category, Playbook
from carre.engine import Advisor


def small_playbook(*columns, **more):
    declared = {
        "name": "small",
        "id": "id",
        "target": {"column": "left", "left": True, "stayed": False},
        "policy": {"score": "risk_drop"},
        "columns": list(columns),
        "actions": [{"id": "CALL", "family": "care", "label": "a call", "assumed_effect": 0.1}],
        "reasons": [{"id": "OTHER"}],
    }
    Path("small.yaml").write_text(yaml.safe_dump(declared | more))
    return Playbook.load("small.yaml")


class Formula:
    """A classifier whose risk is a function of the rows."""

    def __init__(self, risk):
        self.risk = risk

    def predict_proba(self, rows):
        risk = np.asarray(self.risk(rows), float)
        return np.column_stack([1 - risk, risk])


def formula_advisor(risk, frame, *columns):
    left = risk(frame) > np.median(risk(frame)) - 1e-9 * (np.median(risk(frame)) > 0.5)
    labelled = frame.assign(id=range(len(frame)), left=left)
    return Advisor.fit(labelled, small_playbook(*columns), risk_model=Formula(risk))


@pytest.fixture(scope="session")
def employees():
    rng, rows = np.random.default_rng(0), 900
    frame = pd.DataFrame({"EmployeeNumber": range(1, rows + 1)})
    for column in Playbook.load("attrition").columns:
        if isinstance(column, Category):
            frame[column.name] = rng.choice(column.levels, rows)
        else:
            low = int(column.minimum or 0)
            frame[column.name] = rng.integers(low, min(column.maximum or 6, 20) + 1, rows)
    frame["Age"] = rng.integers(18, 60, rows)
    frame["MonthlyIncome"] = rng.integers(1_500, 15_000, rows)
    frame.loc[frame["MaritalStatus"] == "Single", "StockOptionLevel"] = 0
    leaving = 1.5 + 1.8 * (frame["OverTime"] == "Yes") - frame["MonthlyIncome"] / 6_000
    leaving -= 0.5 * frame["JobSatisfaction"] + 0.3 * frame["WorkLifeBalance"]
    return frame.assign(Attrition=np.where(rng.logistic(size=rows) < leaving, "Yes", "No"))


@pytest.fixture(scope="session")
def network_advisor(training):
    return Advisor.fit(training.head(1_200), "telco", risk_model="network")


@pytest.fixture(scope="session")
def boosted_advisor(training):
    return Advisor.fit(training, "telco", risk_model="lightgbm")
