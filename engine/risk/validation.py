"""Judges a kind of model on rows that it has not seen, and lets `auto` choose one."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from ...catalog import CarreError, Playbook
from ...catalog.playbook import ModelKind
from ..system import in_order
from .examples import Examples, examples_from
from .fitting import fit_model
from .model import Floats
from .quality import Quality, calibration

FOLDS = 5
MOST_ROWS = 100_000
"""A larger table is judged on a random sample, whose scores are as good to two decimals."""

# How many standard errors the trees must be ahead by.
_NOISE = 2


class Validation(Quality, frozen=True):
    """A model's cross-validated quality."""

    model: ModelKind
    """The kind of model. For `auto`, the one that was chosen."""
    calibration: list[tuple[float, float]]
    """The mean risk and the share who left, in ten groups of equal size."""
    compared: dict[ModelKind, Quality]
    """Every kind that was tried."""


def cross_validate(
    frame: pd.DataFrame,
    playbook: Playbook | str,
    *,
    seed: int = 0,
    progress: Callable[[int], object] | None = None,
) -> Validation:
    """Score the playbook's model on five stratified folds.

    Args:
        frame: Customers with the target column. Rows with the same inputs share a fold, so that
            duplicates cannot inflate the result.
        playbook: Declares the columns and the kind of model.
        seed: Shuffles the folds.
        progress: Called with 1 after each fold.
    """
    playbook = Playbook.of(playbook)
    return validate(playbook, examples_from(frame, playbook), seed, progress)


def validate(
    playbook: Playbook,
    examples: Examples,
    seed: int = 0,
    progress: Callable[[int], object] | None = None,
) -> Validation:
    """Cross-validate on coded rows."""
    examples = examples.sample(MOST_ROWS, seed)
    left, folds = examples.left, examples.folds(FOLDS, seed)
    asked = playbook.risk_model
    kinds: list[ModelKind] = ["additive", "lightgbm"] if asked == "auto" else [asked]
    risks = {kind: np.empty(len(left)) for kind in kinds}

    def judge(fold: int) -> None:
        seen, held = examples.select(folds != fold), examples.select(folds == fold)
        if min(seen.left.sum(), (~seen.left).sum()) < FOLDS:
            raise CarreError("Too few rows differ from one another to judge a model on them.")
        for kind, risk in risks.items():
            risk[folds == fold] = fit_model(playbook.with_model(kind), seen).risk(held.customers)

    # A fold to a core is faster than all cores on one fold. The network is held up by Python.
    with threadpool_limits(1):
        for _ in (map if asked == "network" else in_order)(judge, range(FOLDS)):
            if progress:
                progress(1)
    chosen = kinds[-1] if _is_better(risks[kinds[-1]], risks[kinds[0]], examples) else kinds[0]
    compared: dict[ModelKind, Quality] = {kind: Quality.of(risks[kind], left) for kind in kinds}
    curve = calibration(risks[chosen], left)
    return Validation(**dict(compared[chosen]), model=chosen, calibration=curve, compared=compared)


def _is_better(risk: Floats, other: Floats, examples: Examples) -> bool:
    """Tell whether the squared errors are lower by more than noise. Copies of a row count once."""
    gains = (other - examples.left) ** 2 - (risk - examples.left) ** 2
    by_group = np.bincount(examples.groups, gains - gains.mean())
    return gains.sum() > _NOISE * np.linalg.norm(by_group)
