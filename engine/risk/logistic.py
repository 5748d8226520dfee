"""The CARRE paper's model, as its Appendix G gives it, folded into additive terms."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...catalog import Category, Number, Playbook
from ..tables import Customers
from .additive import AdditiveModel, Line, Steps, Term
from .examples import filled, typical


def fit_logistic(
    playbook: Playbook, customers: Customers, left: NDArray[np.bool_]
) -> AdditiveModel:
    """Fit a class-balanced logistic regression with three-fold sigmoid calibration.

    Scaling is fitted once, outside the calibration's folds. Declared directions are not kept.
    """
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.linear_model import LogisticRegression

    # Numbers first and levels in alphabetical order, as in scikit-learn's own pipeline, so that
    # the solver takes the very same steps.
    columns = sorted(playbook.inputs.values(), key=lambda column: isinstance(column, Category))
    values = {column.name: filled(column, customers[column.name]) for column in columns}
    blocks = [
        _standardise(values[column.name])
        if isinstance(column, Number)
        else values[column.name][:, None] == np.argsort(column.levels)
        for column in columns
    ]
    regression = LogisticRegression(max_iter=2000, class_weight="balanced")
    fitted = CalibratedClassifierCV(regression, method="sigmoid", cv=3)
    members: Any = fitted.fit(np.hstack(blocks, dtype=np.float64), left).calibrated_classifiers_

    # A member's risk is 1 / (1 + exp(a * decision + b)), which is again a logistic model.
    a, b = np.array([(each.calibrators[0].a_, each.calibrators[0].b_) for each in members]).T
    weights = -a[:, None] * np.array([each.estimator.coef_[0] for each in members])
    intercepts = -a * np.array([each.estimator.intercept_[0] for each in members]) - b

    terms: dict[str, Term] = {}
    ends = np.cumsum([block.shape[1] for block in blocks])
    for column, part in zip(columns, np.split(weights, ends[:-1], axis=1), strict=True):
        fill = typical(column, customers[column.name])
        if isinstance(column, Number):
            slopes = part / (values[column.name].std() or 1)
            terms[column.name] = Line(-slopes * values[column.name].mean(), slopes, fill)
        else:
            heights = part[:, np.argsort(np.argsort(column.levels))]
            terms[column.name] = Steps(np.column_stack([heights, heights[:, int(fill)]]))
    return AdditiveModel.centred(intercepts, {name: terms[name] for name in customers}, customers)


def _standardise(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    return ((numbers - numbers.mean()) / (numbers.std() or 1))[:, None]
