"""What one campaign taught an advisor, and whom that holds for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import ConfigDict, Field

from ...catalog import Category, Playbook
from ...catalog.columns import Values
from ..effects import Response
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

        values = {name: extent(name, each) for name, each in customers.items()}
        return cls(
            values, (views.min(axis=1) - _SLACK).tolist(), (views.max(axis=1) + _SLACK).tolist()
        )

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

    def compile(self, playbook: Playbook) -> Callable[[Customers, Prospects, Floats], Mask]:
        """Give the function that updates effects per offer in place, and tells which it updated."""
        positions = [*map(playbook.position, self.actions)]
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
