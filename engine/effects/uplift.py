"""Whether those who are predicted to respond really do, judged on rows held out of the learning."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .experiment import Experiment
from .learning import learn_gains

TENTHS = np.arange(1, 11) / 10

Curve = list[float | None]

_FEWEST_ROWS = 200


def uplift_curves(experiment: Experiment, amounts: Sequence[Any]) -> dict[int, list[Curve]]:
    """Give each large arm's effect on each amount, among the likeliest tenths to respond."""
    weights = {arm: experiment.weights(arm) for arm in range(1, len(experiment.arms))}
    weights = {
        arm: each
        for arm, each in weights.items()
        if min(map(np.count_nonzero, each)) >= _FEWEST_ROWS
    }
    if not weights or not experiment.features:
        return {}
    rng, size = np.random.default_rng(0), len(experiment.got)
    ranks, first = np.empty((size, len(experiment.arms))), rng.random(size) < 0.5
    for held in (first, ~first):
        half, rows = experiment.select(held), held.nonzero()[0]
        gains = learn_gains(experiment.select(~held))(half.customers, len(rows))
        # Each half is ranked within itself, since the other half's average is no guide to it.
        for arm in weights:
            order = rows[np.lexsort([rng.random(len(rows)), -gains[:, arm - 1]])]
            chances = experiment.chances[order, arm]
            ranks[order, arm] = chances.cumsum() / chances.sum()

    def effect(arm: int, amount: Any, share: float) -> float | None:
        treated, control = (each * (ranks[:, arm] <= share + 1e-9) for each in weights[arm])
        if not (treated.any() and control.any()):
            return None
        return float(amount @ (treated / treated.sum() - control / control.sum()))

    return {arm: [[effect(arm, x, share) for share in TENTHS] for x in amounts] for arm in weights}
