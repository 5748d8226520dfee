"""Draws who gets the planned offer, who gets another, and who is held out as control."""

import json
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ...catalog import NO_ACTION
from ..risk import Floats
from ..tables import distinct_rows
from .allocation import allocate, priority
from .problem import BUDGET, CONTACTS, NOTHING, Choices, Problem, only, pick

ARMS = ("planned", "explore", "control")
PLANNED, EXPLORE, CONTROL = range(3)

_MOST_OTHERS = 8
# The share of the budget that one explored offer may take, if it costs more than the planned one.
_DEAREST_OTHER = 0.05
# Exploring may take this many times its share of the customers, as a share of the budget.
_EXPLORING_SPEND = 3
_HALVINGS = 12
# Keeps the draw apart from any other that a user makes with the same seed.
_STREAM = 2609


@dataclass(frozen=True)
class Assignment:
    """The outcome of the draw. All but `choices` cover only the customers in `rows`."""

    choices: Choices
    rows: NDArray[np.intp]
    arms: NDArray[np.intp]
    planned: Choices
    others: Choices
    """The options that each could have got by exploration, padded with `NOTHING`."""
    holdout: float
    explore: float
    prices: Floats

    @classmethod
    def draw(cls, problem: Problem, holdout: float, explore: float, seed: int) -> Self:
        """Plan for enough customers that, with some held out, the limits are still reached."""
        limits = problem.limits / (1 - holdout - explore)
        limits[[BUDGET, CONTACTS]] = problem.limits[[BUDGET, CONTACTS]] / (1 - holdout)
        planned, prices = allocate(replace(problem, limits=limits))
        rows = priority(pick(problem.surplus(prices), planned), planned)
        part, planned = problem.part(rows, problem.limits), planned[rows]
        others = _others(part, planned) if explore else np.zeros((len(rows), 1), np.intp)

        for_arm, for_other = np.random.default_rng([seed, _STREAM]).random((2, len(problem.score)))[
            :, rows
        ]
        count = np.count_nonzero(others, axis=1)
        arms = np.select(
            [for_arm < holdout, (for_arm < holdout + explore) & (count > 0)],
            [CONTROL, EXPLORE],
            PLANNED,
        )
        drawn = np.choose(
            arms,
            [planned, pick(others, (for_other * count).astype(np.intp)), np.zeros_like(planned)],
        )
        dearest = np.take_along_axis(part.cost, np.column_stack([planned, others]), axis=1).max(
            axis=1
        )
        taken = part.admit(np.arange(len(rows)), drawn, planned, dearest)

        choices = np.full(len(problem.score), NOTHING)
        choices[rows] = only(drawn, taken)
        return cls(
            choices,
            rows[taken],
            arms[taken],
            planned[taken],
            others[taken],
            holdout,
            explore,
            prices,
        )

    @property
    def probability(self) -> Floats:
        """Each customer's chance of the assignment that they got."""
        count = np.count_nonzero(self.others, axis=1)
        planned = 1 - self.holdout - self.explore * (count > 0)
        return np.choose(
            self.arms, [planned, self.explore / count.clip(min=1), self.holdout]
        ).round(12)

    def chances(self, action_ids: list[str]) -> tuple[list[str], NDArray[np.intp]]:
        """Give the distinct sets of chances, as JSON from action to chance, and which is whose."""
        options = np.column_stack([self.planned, np.sort(self.others, axis=1)])
        whose, examples = distinct_rows([*options.T])
        names, texts = [NO_ACTION, *action_ids], []
        for planned, *padded in options[examples]:
            others = [option for option in padded if option != NOTHING]
            shares = {
                planned: 1 - self.holdout - self.explore * bool(others),
                NOTHING: self.holdout,
            }
            shares |= {option: self.explore / len(others) for option in others}
            texts.append(json.dumps({names[at]: round(x, 12) for at, x in shares.items() if x}))
        return texts, whose


def _others(problem: Problem, planned: Choices) -> Choices:
    """Give each customer's best few other options. One with a cap is kept for the plan itself."""
    score = problem.score.copy()
    score[:, [NOTHING, *problem.capped]] = -np.inf
    dearest = np.maximum(pick(problem.cost, planned), problem.limits[BUDGET] * _DEAREST_OTHER)
    score[problem.cost > dearest[:, None]] = -np.inf
    np.put_along_axis(score, planned[:, None], -np.inf, axis=1)
    best = np.argsort(-score, axis=1, kind="stable")[:, :_MOST_OTHERS]
    is_open = np.take_along_axis(score, best, axis=1) > -np.inf
    costs, own = np.take_along_axis(problem.cost, best, axis=1), pick(problem.cost, planned)
    # Leave the dearest aside, half by half, until exploring takes no more than its part.
    ceiling = costs.max(where=is_open, initial=0)
    for _ in range(_HALVINGS):
        means = costs.sum(axis=1, where=is_open) / is_open.sum(axis=1).clip(min=1)
        if means.sum() <= problem.limits[BUDGET] * _EXPLORING_SPEND:
            break
        ceiling /= 2
        is_open &= costs <= np.maximum(own, ceiling)[:, None]
    return np.where(is_open, best, NOTHING)
