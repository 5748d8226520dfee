"""Turns one randomized campaign into a likelihood for the weights of its offers.

This is Robinson's partialling out, as in the R-learner. Each arm enters as what a customer got
less their chance of it, so that the draw shows the effect. The planned risk and the customer's
groups take up noise, and let one control group stand in part for another of the same risk.
"""

from collections.abc import Collection, Sequence
from datetime import date

import numpy as np

from ...catalog import Condition
from ..risk import Floats
from ..tables import select
from .estimates import expected_leaving
from .experiment import Experiment
from .pool import ALL, EVERYONE, MODELLED, Pool, Weight, integrated
from .response import membership

# With more weights than this, no single action has a scale for each group.
_MOST_WEIGHTS = 700
_ROWS_AT_ONCE = 10_000
# How far a group's leaving may be from its planned risk, and an arm's customers' from the others'.
_GROUP_SD, _TARGETING_SD, _FIGURE_SD = 0.02, 0.01, 0.15


def likelihood_of(
    experiment: Experiment,
    name: str,
    earlier: Floats,
    elapsed: float,
    modelled: Collection[str],
    groups: Sequence[Condition],
    today: date,
) -> Pool:
    """Sum a campaign up.

    Args:
        experiment: With the planned risk.
        name: The campaign's.
        earlier: The effects that were expected, with a column for each offer.
        elapsed: The share of the period that has passed, and so of any effect that can show.
        modelled: The offers whose figures come from the risk model.
        groups: Those that might respond differently.
        today: When it was read.
    """
    arms, leaving = experiment.arms[1:], expected_leaving(experiment)
    members = membership(groups, {column.name: column for column in experiment.features})
    own: list[Weight] = [(x, kind, EVERYONE) for kind in ("shift", "scale") for x in arms]
    shared: list[Weight] = [(ALL, "shift", EVERYONE), (MODELLED, "scale", EVERYONE)]
    varying: list[tuple] = [(ALL, "shift"), (ALL, "scale")]
    if (len(arms) + 2) * len(groups) <= _MOST_WEIGHTS:
        varying += [(arm, "scale") for arm in arms]
    weights = [*own, *shared, *((*each, at) for each in varying for at in range(len(groups)))]
    is_modelled = np.array([arm in modelled for arm in arms])

    def products(rows: slice) -> Floats:
        chances, figures, risk = experiment.chances[rows, 1:], earlier[rows], leaving[rows]
        got = experiment.got[rows, None] == np.arange(1, len(arms) + 1)
        shifts = (got - chances) * elapsed
        scales = shifts * figures
        # A group is set against the rest, which leaves the average about where it was.
        inside = members(select(experiment.customers, rows), len(risk))[:, 1:] - 0.5
        common = np.column_stack([shifts.sum(axis=1), scales.sum(axis=1), scales])[
            :, : len(varying)
        ]
        by_group = (common[:, :, None] * inside[:, None, :]).reshape(len(risk), -1)
        effects = [shifts, scales, common[:, 0], scales @ is_modelled, by_group]
        baseline = [np.ones(len(risk)), risk, risk**2, chances * figures * _FIGURE_SD]
        baseline += [chances * _TARGETING_SD, inside * _GROUP_SD]
        surprise = experiment.good[rows] - (1 - risk) - scales.sum(axis=1)
        spread = np.sqrt((risk * (1 - risk)).clip(min=0.01))
        table = np.column_stack([*effects, *baseline, surprise]) / spread[:, None]
        return table.T @ table

    starts = range(0, len(leaving), _ROWS_AT_ONCE)
    sums = np.sum([products(slice(at, at + _ROWS_AT_ONCE)) for at in starts], axis=0)
    is_baseline = np.arange(len(sums) - 1) >= len(weights)
    score, information = integrated(sums[:-1, -1], sums[:-1, :-1], is_baseline, 1)
    sizes, typical = {}, {}
    for at, arm in enumerate(arms, start=1):
        got, held = map(np.count_nonzero, experiment.weights(at))
        sizes[arm] = float(got), float(held)
        typical[arm] = float(np.average(earlier[:, at - 1], weights=experiment.chances[:, at]))
    return Pool([name], today, [*groups], weights, score, Pool.pack(information), sizes, typical)
