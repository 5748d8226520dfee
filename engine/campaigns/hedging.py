"""Plans for effects that are not known, by Thompson sampling.

The plan is made many times, each for another draw of how well the offers might work. A customer's
chance of an offer is the share of those plans that give it to them. So the budget is spread while
there is doubt, offers are tried as far as they might be the best, and every chance is exact.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..risk import Floats
from ..system import spread
from .allocation import prices_of, priority
from .assignment import Design
from .problem import NOTHING, Problem

DRAWS = 16

# Plain Thompson sampling is made for endless rounds. With a few, a narrower spread earns more.
_SPREAD = 0.35
# Those who get an offer in fewer of the plans than this are left out.
_FEWEST_PLANS = 2
_PRICED_ROWS, _BLOCK_ROWS = 64_000, 8_192
# The draw seldom spends just its mean, and what is over the limits is cut anyway.
_MARGIN = 1.03
# A small campaign holds more out, which only takes its budget a little further down the list.
_FEWEST_CONTROLS, _LEAST_HOLDOUT, _MOST_HOLDOUT = 130, 0.04, 0.4


@dataclass(frozen=True)
class Doubt:
    """How each option's score might differ from the problem's, with a first column for nothing."""

    mean: Floats
    """The scores that are believed."""
    worth: Floats
    """For each customer, what a unit of effect is worth."""
    earlier: Floats
    """What each option's earlier figure is worth, which a scale applies to."""
    shifts: Floats
    scales: Floats
    """With a row for each draw."""

    def scores(self, rows: slice | np.ndarray, draw: int | np.ndarray) -> Floats:
        """Give some customers' scores under a draw, or under one each."""
        moved = self.worth[rows, None] * self.shifts[draw] + self.earlier[rows] * self.scales[draw]
        return self.mean[rows] + _SPREAD * moved


def hedged(problem: Problem, doubt: Doubt, holdout: float | None) -> Design:
    """Mix the plans of all draws, under one set of prices at which the mix keeps to the limits."""
    size = len(problem.score)
    pairs = np.random.default_rng(0).choice(
        size * DRAWS, min(size * DRAWS, _PRICED_ROWS), replace=False
    )
    rows, draws = np.divmod(pairs, DRAWS)
    limits = problem.limits * len(pairs) / size * _MARGIN
    sample = Problem(doubt.scores(rows, draws), problem.cost[rows], limits, problem.capped)
    if holdout is None:
        reached = (
            np.count_nonzero(sample.surplus(prices_of(sample)).argmax(axis=1)) * size / len(pairs)
        )
        share = _FEWEST_CONTROLS / (_FEWEST_CONTROLS + reached)
        holdout = round(min(max(share, _LEAST_HOLDOUT), _MOST_HOLDOUT), 2)
    # A hair below the price, customers who are alike and just at it are in.
    prices = prices_of(replace(sample, limits=limits / (1 - holdout))) * (1 - 1e-6)

    def count(start: int) -> Floats:
        block = slice(start, start + _BLOCK_ROWS)
        part = problem.part(block, problem.limits)
        tolls = replace(part, score=np.zeros(part.cost.shape)).surplus(prices)
        plans, everyone = np.zeros(part.cost.shape), np.arange(len(tolls))
        for draw in range(DRAWS):
            plans[everyone, (doubt.scores(block, draw) + tolls).argmax(axis=1)] += 1
        return plans

    plans = np.vstack([*spread(count, range(0, size, _BLOCK_ROWS), rows=size)])
    planned = (plans[:, 1:].argmax(axis=1) + 1) * (DRAWS - plans[:, NOTHING] >= _FEWEST_PLANS)
    merit = replace(problem, score=doubt.mean).surplus(prices)[:, 1:].max(axis=1)
    rows = priority(merit, planned)
    offers = plans[rows, 1:] / DRAWS
    # Someone whom many plans pass over is a control already.
    offers *= np.minimum((1 - holdout) / offers.sum(axis=1, keepdims=True), 1)
    return Design(rows, np.column_stack([1 - offers.sum(axis=1), offers]), planned[rows])
