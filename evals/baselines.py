"""The CARRE paper's pipeline written the obvious way, to check and to time carre against."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from ..catalog import Action, Number, Playbook
from ..engine.tables import code_target


def model_inputs(frame: pd.DataFrame, playbook: Playbook) -> pd.DataFrame:
    """Give a clean table's input columns, with its numbers as numbers."""
    numbers = {name: pd.to_numeric(frame[name], errors="coerce") for name in _numbers(playbook)}
    return frame.loc[:, list(playbook.inputs)].assign(**numbers)


def fit_pipeline(frame: pd.DataFrame, playbook: Playbook, classifier: Any = None) -> Pipeline:
    """Fit the paper's preprocessing and a classifier, by default the paper's own."""
    numbers = _numbers(playbook)
    categories = [name for name in playbook.inputs if name not in numbers]
    one_hot = OneHotEncoder(handle_unknown="ignore")
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
        (make_pipeline(SimpleImputer(strategy="most_frequent"), one_hot), categories),
    )
    if classifier is None:
        regression = LogisticRegression(max_iter=2000, class_weight="balanced")
        classifier = CalibratedClassifierCV(regression, method="sigmoid", cv=3)
    left = code_target(frame, playbook)[0]
    return make_pipeline(prepare, classifier).fit(model_inputs(frame, playbook), left)


def risk_drops(pipeline: Pipeline, inputs: pd.DataFrame, playbook: Playbook) -> NDArray[np.float64]:
    """Give each action's risk drop, a row per action, with one scikit-learn call for each."""
    risk = pipeline.predict_proba(inputs)[:, 1]
    changed = (_accept(action, inputs) for action in playbook.actions)
    return np.array([risk - pipeline.predict_proba(table)[:, 1] for table in changed])


def lookup_limit(inputs: pd.DataFrame, playbook: Playbook) -> Callable[[], object]:
    """Prepare about the least work that choosing an offer can take in NumPy.

    The columns are coded in advance, the tables hold random weights, and nothing is validated,
    labelled or returned as a frame. It is a floor to measure against, and answers nothing.
    """
    coded = [pd.factorize(inputs[name]) for name in inputs]
    rng = np.random.default_rng(0)
    columns = [(codes, rng.normal(size=len(levels))) for codes, levels in coded]

    def run() -> object:
        log_odds = sum(table.take(codes) for codes, table in columns)
        risk = 1 / (1 + np.exp(-log_odds))
        touched = (columns[at % len(columns)] for at in range(len(playbook.actions)))
        drops = [risk - 1 / (1 + np.exp(table.take(codes) - log_odds)) for codes, table in touched]
        return np.argmax(drops, axis=0)

    return run


def _numbers(playbook: Playbook) -> list[str]:
    return [name for name, column in playbook.inputs.items() if isinstance(column, Number)]


def _accept(action: Action, inputs: pd.DataFrame) -> pd.DataFrame:
    changes = {
        change.column: change.to or inputs[change.column] * (change.times or 1)
        for change in action.changes
    }
    return inputs.assign(**changes)
