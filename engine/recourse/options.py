"""The moves that each lever offers each customer, and what they cost."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...catalog import AllOf, Category, Number, Playbook
from ...catalog.columns import Values
from ..risk import Floats, RiskModel, Spread
from ..tables import Customers, select

Picks = NDArray[np.int16]
"""A row for each path, with the position of the option that it takes on each lever."""

STAY = 0
"""The position of the option that changes nothing."""


@dataclass(frozen=True)
class Options:
    """One lever, with a row per customer. An option that is closed to them has an infinite cost."""

    column: str
    values: Values
    costs: Floats


@dataclass(frozen=True)
class Grid:
    """Customers with their levers. Any one option on each lever makes a possible row."""

    model: RiskModel
    customers: Customers
    levers: list[Options]

    def risk(self, who: NDArray[np.intp], picks: Picks) -> Floats:
        """Score paths, each for the customer at the same place in `who`."""
        moved = {each.column: each.values[who, picks[:, at]] for at, each in enumerate(self.levers)}
        frozen = {name: values for name, values in self.customers.items() if name not in moved}
        return self.model.risk({**select(frozen, who), **moved})

    def cost(self, who: NDArray[np.intp], picks: Picks) -> Floats:
        """Give the cost of paths."""
        costs = (each.costs[who, picks[:, at]] for at, each in enumerate(self.levers))
        return sum(costs, start=np.zeros(len(who)))


def lay_out(
    playbook: Playbook,
    spreads: dict[str, Spread],
    model: RiskModel,
    customers: Customers,
    frozen: Collection[str] = (),
) -> Grid:
    """Work out every lever's options, and put those with the fewest first."""
    levers = []
    for name, column in playbook.levers.items():
        now = customers[name][:, None]
        lay = _level_options if isinstance(column, Category) else _number_options
        values, costs = lay(column, now, spreads[name])  # pyright: ignore[reportArgumentType]
        is_open = column.known(now) & _keeps_dependencies(playbook, name, values, customers)
        is_open &= np.isfinite(costs) & (name not in frozen)
        levers.append(
            Options(
                name,
                np.hstack([now, np.where(is_open, values, now)], dtype=now.dtype),
                np.hstack([np.zeros(now.shape), np.where(is_open, costs, np.inf)]),
            )
        )
    return Grid(model, customers, sorted(levers, key=lambda lever: lever.costs.shape[1]))


def _level_options(column: Category, now: Values, spread: Spread) -> tuple[Values, Floats]:
    assert column.lever is not None
    along, to = ([*map(column.code, levels)] for levels in (column.lever.along, column.lever.to))
    ends = to or along[1:]
    allowed = np.zeros((len(column.levels) + 1, len(ends)), bool)
    for at, end in enumerate(ends):
        starts = along[: at + 1] or [code for code in range(len(column.levels)) if code not in to]
        # The model knows nothing of a level that no training row had.
        allowed[starts, at] = end in spread.points
    is_open = allowed[now[:, 0]]
    values = np.broadcast_to(np.array(ends, now.dtype), is_open.shape)
    return values, np.where(is_open, column.lever.weight, np.inf)


def _number_options(column: Number, now: Floats, spread: Spread) -> tuple[Values, Floats]:
    """Give values as they will be shown, so that no later rounding can undo an answer."""
    lever = column.lever
    assert lever is not None
    sign, end = np.sign(lever.stride), column.lever_end
    end = max(end, 0) if sign < 0 <= spread.points[0] else end
    stride = lever.stride * (abs(now) if lever.is_relative else 1)
    # Without `up_to`, the steps are those that cross the training range, so all get the same.
    span = abs(end - spread.points[0 if sign > 0 else -1]) + spread.range
    steps = lever.steps if lever.up_to else min(int(span / abs(lever.stride)) + 1, lever.steps)
    # A column that held only whole numbers keeps to them.
    is_whole = not np.any(np.mod([*spread.points, 0 if lever.is_relative else lever.stride], 1))
    decimals = 0 if is_whole else column.decimals
    values = (now + stride * np.arange(1, steps + 1)).round(decimals)

    grain = 10.0**decimals
    farthest = np.minimum(sign * (now + stride * steps), sign * end)
    farthest = np.floor(farthest * grain + 1e-6) / grain
    values = sign * np.minimum(sign * values, farthest)
    is_further = sign * values > np.maximum(sign * np.hstack([now, values[:, :-1]]), sign * now)
    costs = lever.weight * abs(values - now) / (spread.range or np.nan)
    return values, np.where(is_further, costs, np.inf)


def _keeps_dependencies(
    playbook: Playbook, name: str, values: Values, customers: Customers
) -> NDArray[np.bool_]:
    """Tell which options switch no dependency, and give no add-on to one who cannot have it."""
    keeps = np.ones(values.shape, bool)
    for rule in playbook.dependencies:
        if name != rule.need.column and name not in rule.columns:
            continue
        needed = AllOf([rule.need], playbook)
        holds = np.reshape(needed(customers), (-1, 1))
        if name == rule.need.column:
            keeps &= needed({name: values}) == holds
        if name in rule.columns:
            keeps &= holds & (values != playbook.column(name).code(rule.otherwise))
    return keeps
