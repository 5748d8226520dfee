"""Whether those who are predicted to respond really do, judged on rows held out of the learning."""

import numpy as np

from .experiment import Experiment
from .learning import Effects

TENTHS = np.arange(1, 11) / 10

_FEWEST_ROWS = 200


def uplift_curves(experiment: Experiment) -> dict[int, list[float | None]]:
    """Give each large arm's effect among the likeliest tenth to respond, two tenths, and so on."""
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
        gains = Effects(experiment.select(~held)).gains(half.customers, len(rows))
        # Each half is ranked within itself, since the other half's average is no guide to it.
        for arm in weights:
            order = rows[np.lexsort([rng.random(len(rows)), -gains[:, arm - 1]])]
            chances = experiment.chances[order, arm]
            ranks[order, arm] = chances.cumsum() / chances.sum()

    def effect(arm: int, share: float) -> float | None:
        treated, control = (each * (ranks[:, arm] <= share + 1e-9) for each in weights[arm])
        if not (treated.any() and control.any()):
            return None
        return float(experiment.good @ (treated / treated.sum() - control / control.sum()))

    return {arm: [effect(arm, share) for share in TENTHS] for arm in weights}
