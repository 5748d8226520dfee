"""Tables 2 and 11: how well the models predict, and how smoothly they answer a graded discount."""

import numpy as np
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)

from ...engine import Quality
from ...engine.tables import code_target
from ..baselines import fit_pipeline, model_inputs
from ..harness import Findings, Plot, Series, Table
from .cohort import Cohort

_DISCOUNTS = np.linspace(0, 0.3, 31)
_FLAT = 1e-4


def quality(cohort: Cohort) -> Findings:
    """Table 2: the risk model on the test split."""
    study = cohort.study
    found = Quality.of(study.advisor.risk(study.test), code_target(study.test, cohort.playbook)[0])
    rows = [
        ["ROC-AUC", f"{found.roc_auc:.4f}", "0.842"],
        ["PR-AUC", f"{found.pr_auc:.4f}", "0.633"],
        ["Brier score", f"{found.brier:.4f}", "0.138"],
        ["Customers at a risk of 0.5 or more", str(len(cohort.frame)), "313"],
    ]
    return Findings(
        metrics=found.model_dump() | {"n": len(study.test), "at_risk": len(cohort.frame)},
        tables=[Table(title="Risk model (Table 2)", headers=["", "carre", "Paper"], rows=rows)],
    )


def smoothness(cohort: Cohort) -> Findings:
    """Table 11: four classifiers under a discount of 0 to 30%, in 31 steps."""
    study, playbook = cohort.study, cohort.playbook
    trees = {
        "Gradient boosting": GradientBoostingClassifier(random_state=42),
        "Random forest": RandomForestClassifier(random_state=42),
        "Histogram boosting": HistGradientBoostingClassifier(random_state=42),
    }
    classifiers = {"Logistic regression": None} | {
        name: CalibratedClassifierCV(tree, method="isotonic", cv=3) for name, tree in trees.items()
    }
    inputs = model_inputs(cohort.frame, playbook)
    swept = pd.concat(
        inputs.assign(MonthlyCharges=inputs["MonthlyCharges"] * (1 - off)) for off in _DISCOUNTS
    )
    found, curves = {}, []
    for name, classifier in classifiers.items():
        pipeline = fit_pipeline(study.train, playbook, classifier)
        risk = pipeline.predict_proba(model_inputs(study.test, playbook))[:, 1]
        sweep = pipeline.predict_proba(swept)[:, 1].reshape(len(_DISCOUNTS), -1)
        steps = abs(np.diff(sweep, axis=0))
        found[name] = Quality.of(risk, code_target(study.test, playbook)[0]).model_dump() | {
            "distinct": np.mean([len(np.unique(each)) / len(each) for each in sweep.T]),
            "flat": (steps < _FLAT).mean(),
            "largest_jump": steps.max(axis=0).mean(),
        }
        curves.append(Series(name=name, values=sweep[::3, 0].tolist()))
    forms = {
        "roc_auc": ".3f",
        "pr_auc": ".3f",
        "distinct": ".2f",
        "flat": ".0%",
        "largest_jump": ".3f",
    }
    table = Table(
        title="Smoothness (Table 11)",
        headers=["Classifier", "ROC-AUC", "PR-AUC", "Distinct", "Flat", "Largest jump"],
        rows=[
            [name, *(f"{each[key]:{forms[key]}}" for key in forms)] for name, each in found.items()
        ],
        note="Paper: logistic regression is 0% flat with jumps of 0.002, and the trees 45% to 66% "
        "flat with jumps of 0.06 to 0.10. Its gradient boosting scores 0.845 and 0.659.",
    )
    labels = [f"{off:.0%}" for off in _DISCOUNTS[::3]]
    plot = Plot(title="One customer's risk by discount", kind="lines", labels=labels, series=curves)
    return Findings(metrics={"smoothness": found}, tables=[table], plots=[plot])
