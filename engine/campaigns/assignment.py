"""Draws who gets which offer and who is held out as control, from exactly known chances."""

import json
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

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


class Design(NamedTuple):
    """Who is in a campaign, in order of merit, with each one's chance of each option."""

    rows: NDArray[np.intp]
    chances: Floats
    planned: Choices
    """The offer that each is meant to get. Any other is exploration."""


@dataclass(frozen=True)
class Assignment:
    """The outcome of the draw. All but `choices` cover only the customers in `rows`."""

    choices: Choices
    rows: NDArray[np.intp]
    arms: NDArray[np.intp]
    chances: Floats

    @classmethod
    def draw(cls, problem: Problem, design: Design, seed: int) -> Self:
        """Draw, and take customers for as long as the limits have room for any draw of theirs."""
        rows, chances = design.rows, design.chances.round(12)
        spots = np.random.default_rng([seed, _STREAM]).random(len(problem.score))[rows]
        reached = chances.cumsum(axis=1)
        drawn = (reached > spots[:, None] * reached[:, -1:]).argmax(axis=1)
        arms = np.select([drawn == NOTHING, drawn == design.planned], [CONTROL, PLANNED], EXPLORE)
        taken = problem.part(rows, problem.limits).admit(np.arange(len(rows)), drawn, chances > 0)
        choices = np.full(len(problem.score), NOTHING)
        choices[rows] = only(drawn, taken)
        return cls(choices, rows[taken], arms[taken], chances[taken])

    @property
    def probability(self) -> Floats:
        """Each customer's chance of the assignment that they got."""
        return pick(self.chances, self.choices[self.rows])

    def in_json(self, action_ids: list[str]) -> tuple[list[str], NDArray[np.intp]]:
        """Give the distinct sets of chances, as JSON from action to chance, and which is whose."""
        names = [NO_ACTION, *action_ids]
        whose, examples = distinct_rows([*self.chances.T[self.chances.any(axis=0)]] or [self.rows])
        sets = (zip(names, each, strict=True) for each in self.chances[examples].tolist())
        return [json.dumps({name: x for name, x in each if x}) for each in sets], whose


def fixed_shares(problem: Problem, holdout: float, explore: float) -> Design:
    """Trust the scores, and plan for enough customers that the limits are still reached."""
    limits = problem.limits / (1 - holdout - explore)
    limits[[BUDGET, CONTACTS]] = problem.limits[[BUDGET, CONTACTS]] / (1 - holdout)
    planned, prices = allocate(replace(problem, limits=limits))
    rows = priority(pick(problem.surplus(prices), planned), planned)
    part, planned, everyone = (
        problem.part(rows, problem.limits),
        planned[rows],
        np.arange(len(rows)),
    )
    chances = np.zeros(part.score.shape)
    if explore:
        others = _others(part, planned)
        count = np.count_nonzero(others, axis=1).clip(min=1)
        np.put_along_axis(chances, others, explore / count[:, None], axis=1)
    chances[:, NOTHING] = holdout
    chances[everyone, planned] = 1 - chances.sum(axis=1)
    return Design(rows, chances, planned)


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
