"""What campaigns have taught an advisor, and whom that holds for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
from pydantic import ConfigDict, Field

from ...catalog import CarreError, Category, Condition, Playbook
from ...catalog.columns import Values
from ..effects import Pool, Response
from ..risk import Floats
from ..tables import Customers, Mask

_SLACK = 1e-7


@dataclass(frozen=True)
class Prospects:
    """How a planner sees customers, with a row per action where there are two axes."""

    risk: Floats
    eligible: Mask
    cost: Floats
    score: Floats

    @property
    def efficiency(self) -> Floats:
        """The most that any open offer earns for what it spends."""
        return np.where(self.eligible, self.score / self.cost.clip(min=1e-9), 0).max(axis=0)

    def views(self, actions: list[int], price: float) -> list[Floats]:
        """Give, for each of some actions, the figures that a plan picks customers and offers by."""
        plain, priced = (
            np.where(self.eligible, self.score - each * self.cost, -1e18) for each in (0, price)
        )
        best, best_priced = plain.max(axis=0), priced.max(axis=0)
        shared = [self.risk, self.efficiency, best]
        return [np.array([*shared, plain[at] - best, priced[at] - best_priced]) for at in actions]


@dataclass(frozen=True)
class Support:
    """The smallest box around the customers who could have been assigned one action."""

    values: dict[str, list[float]]
    """For a category its codes, and for a number its least and greatest value."""
    lowest: list[float]
    highest: list[float]
    """Bounds on each of the planner's views."""

    @classmethod
    def around(cls, playbook: Playbook, customers: Customers, views: Floats) -> Self:
        """Draw the box."""

        def extent(name: str, values: Values) -> list[float]:
            known = np.unique(values[playbook.inputs[name].known(values)]).tolist()
            return known if isinstance(playbook.inputs[name], Category) else known[:1] + known[-1:]

        values = {name: extent(name, customers[name]) for name in playbook.inputs}
        return cls(
            values, (views.min(axis=1) - _SLACK).tolist(), (views.max(axis=1) + _SLACK).tolist()
        )

    def joined(self, other: "Support", playbook: Playbook) -> "Support":
        """Give the box around two boxes."""
        values = {}
        for name in (each for each in self.values if each in other.values):
            both = sorted({*self.values[name], *other.values[name]})
            values[name] = (
                both if isinstance(playbook.inputs[name], Category) else both[:1] + both[-1:]
            )
        lowest, highest = (
            np.minimum(self.lowest, other.lowest),
            np.maximum(self.highest, other.highest),
        )
        return Support(values, lowest.tolist(), highest.tolist())

    def recoded(self, old: Playbook, new: Playbook) -> "Support":
        """Give the same box in another playbook's columns and levels."""
        values = {}
        for name, held in self.values.items():
            was, now = old.inputs[name], new.inputs.get(name)
            if isinstance(was, Category) and isinstance(now, Category):
                codes = (now.find(was.decode(each)) for each in held)
                values[name] = sorted(float(each) for each in codes if each is not None)
            elif type(was) is type(now):
                values[name] = held
        return replace(self, values=values)

    def compile(self, playbook: Playbook) -> Callable[[Customers, Floats], Mask]:
        """Give the function that tells who is inside. A blank is outside no box."""
        ranges, outside = {}, {}
        for name, held in self.values.items():
            if not isinstance(column := playbook.inputs[name], Category):
                ranges[name] = held or (np.inf, -np.inf)
            elif len(held) < len(column.levels):
                outside[name] = np.append(~np.isin(range(len(column.levels)), held), False)
        lowest, highest = np.array([self.lowest, self.highest])[..., None]

        def holds(customers: Customers, views: Floats) -> Mask:
            beyond = [
                (customers[name] < low) | (customers[name] > high)
                for name, (low, high) in ranges.items()
            ]
            beyond += [table.take(customers[name]) for name, table in outside.items()]
            return ~np.logical_or.reduce(np.vstack([views < lowest, views > highest, *beyond]))

        return holds


@dataclass(frozen=True)
class Measurement:
    """Updates the effect per offer made of some actions. The lists have an item for each."""

    __pydantic_config__ = ConfigDict(serialize_by_alias=True)

    campaign: str
    actions: list[str]
    response: Response
    reaches: list[Support]
    relative_sd: Annotated[list[float], Field(alias="doubt")]
    """Each effect's posterior standard deviation, as a share of its first prior's."""
    price: float
    """About what the campaign's last unit of budget earned."""
    pool: Annotated[Pool | None, Field(exclude_if=lambda pool: not pool)] = None
    """The evidence that `response` follows from. Format 1 kept none."""

    def only(self, kept: Sequence[int], playbook: Playbook) -> Self:
        """Keep some of the actions, and only the columns and levels that a playbook has."""
        rows = [
            0,
            *(at + 1 for at, x in enumerate(self.response.groups) if is_declared(x, playbook)),
        ]
        tables = (each[np.ix_(rows, kept)] for each in (self.response.shifts, self.response.scales))
        return replace(
            self,
            actions=[self.actions[at] for at in kept],
            response=Response([self.response.groups[at - 1] for at in rows[1:]], *tables),
            reaches=[self.reaches[at] for at in kept],
            relative_sd=[self.relative_sd[at] for at in kept],
        )

    def compile(self, playbook: Playbook) -> Callable[[Customers, Prospects, Floats], Mask]:
        """Give the function that updates effects per offer in place, and tells which it updated."""
        positions = [*map(playbook.position, self.actions)]
        if not positions:
            return lambda _customers, _prospects, effects: np.zeros(effects.shape, bool)
        respond, reaches = (
            self.response.compile(playbook.inputs),
            [r.compile(playbook) for r in self.reaches],
        )

        def update(customers: Customers, prospects: Prospects, effects: Floats) -> Mask:
            covered = np.zeros(effects.shape, bool)
            views = prospects.views(positions, self.price)
            covered[positions] = [
                holds(customers, each) for holds, each in zip(reaches, views, strict=True)
            ]
            covered &= prospects.eligible
            learned = respond(customers, effects[positions].T).T.clip(
                prospects.risk - 1, prospects.risk
            )
            effects[positions] = np.where(covered[positions], learned, effects[positions])
            return covered

        return update


def is_declared(group: Condition, playbook: Playbook) -> bool:
    """Tell whether a playbook has the column and the level that a group is known by."""
    try:
        group.compile(playbook.column(group.column))
    except CarreError:
        return False
    return True
