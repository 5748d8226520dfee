"""How well a playbook's model predicts rows that it has not seen."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel

from ...catalog import CarreError, Playbook
from ..tables.book import select
from .examples import Examples, examples_from
from .fitting import fit_model
from .model import Floats

FOLDS = 5
MOST_ROWS = 100_000
"""A larger table is judged on a random sample, whose scores are as good to two decimals."""
_BINS = 10


class Quality(BaseModel, frozen=True):
    """Scores of predicted risks against what happened."""

    roc_auc: float
    pr_auc: float
    brier: float
    calibration_error: float
    """The mean gap between predicted and real leaving rates, over ten groups of equal size."""

    @classmethod
    def of(cls, risk: Floats, left: NDArray[np.bool_]) -> "Quality":
        """Score predictions."""
        from sklearn.metrics import average_precision_score, roc_auc_score

        errors = (risk - left)[np.argsort(risk, kind="stable")]
        gaps = [abs(group.sum()) for group in np.array_split(errors, _BINS)]
        return cls(
            roc_auc=float(roc_auc_score(left, risk)),
            pr_auc=float(average_precision_score(left, risk)),
            brier=float(np.mean(errors**2)),
            calibration_error=sum(gaps) / len(risk),
        )


def cross_validate(
    frame: pd.DataFrame,
    playbook: Playbook,
    *,
    seed: int = 0,
    progress: Callable[[int], object] | None = None,
) -> Quality:
    """Score the playbook's model on five stratified folds.

    Args:
        frame: Customers with the target column. Rows with the same inputs share a fold, so that
            duplicates cannot inflate the result.
        playbook: Declares the columns and the kind of model.
        seed: Shuffles the folds.
        progress: Called with 1 after each fold.
    """
    sample = frame.sample(MOST_ROWS, random_state=seed) if len(frame) > MOST_ROWS else frame
    examples = examples_from(sample, playbook)
    folds, risk = _folds(examples, seed), np.empty(len(examples.left))
    for fold in range(FOLDS):
        held = folds == fold
        seen = examples.left[~held]
        if min(seen.sum(), (~seen).sum()) < FOLDS:
            raise CarreError("Too few rows differ from one another to judge a model on them.")
        model = fit_model(playbook, select(examples.customers, ~held), seen)
        risk[held] = model.predict(select(examples.customers, held))[0]
        if progress:
            progress(1)
    return Quality.of(risk, examples.left)


def _folds(examples: Examples, seed: int) -> NDArray[np.intp]:
    """Deal groups of identical rows into folds, leavers and stayers evenly."""
    hashes = pd.util.hash_pandas_object(pd.DataFrame(dict(examples.customers)), index=False)
    _, first, groups = np.unique(hashes, return_index=True, return_inverse=True)
    order = np.lexsort([np.random.default_rng(seed).random(len(first)), examples.left[first]])
    return (np.argsort(order) % FOLDS)[groups]
