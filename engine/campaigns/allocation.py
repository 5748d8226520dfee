"""Solves a `Problem` to within a few customers of its linear-programming bound.

With a price on each limit, every customer can choose alone. The prices come from column
generation: HiGHS mixes the whole plans seen so far, and its duals suggest the next. A large
problem takes first prices from a sample, and then solves only for the customers in doubt.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linprog

from ..risk import Floats
from .problem import Choices, Problem, only, pick

_SMALL = 4_000
_THINNING = 8
_CLOSE_ENOUGH = 2e-5
_MOST_PLANS = 1_000
_TRIED_AT_ONCE = 1_000
_GOLDEN = (5**0.5 - 1) / 2


class Allocation(NamedTuple):
    """A plan, and the price of each limit: what one more unit of it would earn."""

    choices: Choices
    prices: Floats


def allocate(problem: Problem) -> Allocation:
    """Choose the options with the greatest total score that keep to every limit."""
    (choices, prices), _ = _relax(problem)
    surplus = problem.surplus(prices)
    if (problem.use(choices) > problem.limits).any():
        order = priority(pick(surplus, choices), choices)
        choices = only(choices, problem.admit(order, choices))
    return Allocation(_fill(problem, choices, surplus), prices)


def prices_of(problem: Problem) -> Floats:
    """Give only the price of each limit."""
    return _relax(problem)[0].prices


def priority(merit: Floats, choices: Choices) -> Choices:
    """List the customers who have an offer, by falling merit."""
    offered = choices.nonzero()[0]
    return offered[np.argsort(-merit[offered], kind="stable")]


def _relax(problem: Problem) -> tuple[Allocation, float]:
    """Give a rounding of the linear programme's solution, which may be just over a limit."""
    size = len(problem.score)
    if size <= _SMALL:
        return _mix_plans(problem, np.zeros(len(problem.limits)))
    sample = np.random.default_rng(0).choice(size, size // _THINNING, replace=False)
    prices = _relax(problem.part(sample, problem.limits / _THINNING))[0].prices
    doubted = size // _THINNING
    while doubted < size:
        surplus = problem.surplus(prices)
        choices = surplus.argmax(axis=1)
        margins = pick(surplus, choices)
        np.put_along_axis(surplus, choices[:, None], -np.inf, axis=1)
        margins -= pick(surplus, surplus.argmax(axis=1))
        core = np.argpartition(margins, doubted)[:doubted]
        choices[core] = 0
        if ((room := problem.limits - problem.use(choices)) >= 0).all():
            settled = problem.value(choices)
            (choices[core], prices), value = _mix_plans(problem.part(core, room), prices)
            if settled + value >= problem.bound(prices) * (1 - 2 * _CLOSE_ENOUGH):
                return Allocation(choices, prices), settled + value
        doubted *= 2
    return _mix_plans(problem, prices)


def _mix_plans(problem: Problem, prices: Floats) -> tuple[Allocation, float]:
    finite = np.isfinite(problem.limits)
    limits, scale = problem.limits[finite], problem.limits[finite].clip(min=1)
    # Each plan is kept as the prices that give it. None stands for offering nothing.
    tried: list[Any] = [None]
    values, uses = [0.0], [np.zeros(len(limits))]
    best, lowest = prices, np.inf
    while True:
        choices = problem.surplus(prices).argmax(axis=1)
        tried.append(prices)
        values.append(problem.value(choices))
        uses.append(problem.use(choices)[finite])
        if (bound := values[-1] + prices[finite] @ (limits - uses[-1])) < lowest:
            best, lowest = prices, bound
        unit = max(values) or 1
        mix: Any = linprog(
            -np.array(values) / unit, (uses / scale).T, limits / scale, np.ones((1, len(values))), 1
        )
        if lowest + mix.fun * unit <= _CLOSE_ENOUGH * lowest + 1e-9 or len(tried) > _MOST_PLANS:
            return Allocation(_round(problem, tried, mix.x), best), -mix.fun * unit
        # Half a step from the best prices so far damps the duals' swings.
        prices = best / 2
        prices[finite] += (-mix.ineqlin.marginals * unit / scale).clip(min=0) / 2


def _round(problem: Problem, tried: list[Floats | None], weights: Floats) -> Choices:
    """Deal customers out to the mixed plans in proportion, evenly along the table."""
    spots = np.arange(len(problem.score)) * _GOLDEN % 1
    plans, choices = (
        (weights.cumsum() / weights.sum()).searchsorted(spots),
        np.zeros(len(spots), np.intp),
    )
    for plan in np.unique(plans):
        if (prices := tried[plan]) is not None:
            rows = plans == plan
            choices[rows] = problem.part(rows, problem.limits).surplus(prices).argmax(axis=1)
    return choices


def _fill(problem: Problem, choices: Choices, surplus: Floats) -> Choices:
    """Spend what room is left on better options, taking those that waste least first."""
    every = np.arange(problem.score.shape[1])[:, None]
    counts = np.hstack([every > 0, every == problem.capped], dtype=float)
    rows, options = (problem.score > pick(problem.score, choices)[:, None]).nonzero()
    room = problem.limits - problem.use(choices)
    while True:
        now = choices[rows]
        is_open = problem.score[rows, options] > problem.score[rows, now]
        is_open &= problem.cost[rows, options] - problem.cost[rows, now] <= room[0]
        for limit, count in enumerate(counts.T, start=1):
            is_open &= room[limit] >= 1 or count[options] <= count[now]
        rows, options, now = rows[is_open], options[is_open], now[is_open]
        if not rows.size:
            return choices
        waste = surplus[rows, now] - surplus[rows, options]
        first = np.argsort(waste, kind="stable")[:_TRIED_AT_ONCE]
        for row, option in zip(rows[first], options[first], strict=True):
            held = choices[row]
            extra = np.r_[
                problem.cost[row, option] - problem.cost[row, held], counts[option] - counts[held]
            ]
            if problem.score[row, option] > problem.score[row, held] and (extra <= room).all():
                choices[row], room = option, room - extra
