"""The choice of at most one offer a customer, under limits on what the offers use."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..risk import Floats

Choices = NDArray[np.intp]
"""Each customer's option: `NOTHING`, or one more than an action's position."""

NOTHING = 0
BUDGET, CONTACTS = 0, 1
"""Positions in `limits`. The caps follow."""


@dataclass(frozen=True)
class Problem:
    """Tables with a row per customer and a column per option. A closed option scores -inf."""

    score: Floats
    cost: Floats
    limits: Floats
    """The budget, the contacts and each cap. Infinity is no limit."""
    capped: list[int]
    """The option that each cap is on."""

    def part(self, rows: slice | NDArray[Any], limits: Floats) -> Self:
        """Give the problem of some customers, under other limits."""
        return replace(self, score=self.score[rows], cost=self.cost[rows], limits=limits)

    def value(self, choices: Choices) -> float:
        """Give the total score."""
        return float(pick(self.score, choices).sum())

    def use(self, choices: Choices) -> Floats:
        """Give how much of each limit is used."""
        counts = np.bincount(choices, minlength=self.score.shape[1])
        return np.array([pick(self.cost, choices).sum(), counts[1:].sum(), *counts[self.capped]])

    def surplus(self, prices: Floats) -> Floats:
        """Give each option's score, less what it uses of each limit at that limit's price."""
        tolls = np.full(self.score.shape[1], prices[CONTACTS])
        tolls[NOTHING] = 0
        tolls[self.capped] += prices[CONTACTS + 1 :]
        return self.score - prices[BUDGET] * self.cost - tolls

    def bound(self, prices: Floats) -> float:
        """Give a value that no plan can beat. At the best prices it is the linear programme's."""
        surplus = self.surplus(prices)
        allowance = prices[prices > 0] @ self.limits[prices > 0]
        return float(pick(surplus, surplus.argmax(axis=1)).sum() + allowance)

    def admit(
        self, order: NDArray[np.intp], choices: Choices, possible: NDArray[np.bool_] | None = None
    ) -> NDArray[np.intp]:
        """Take customers in `order` for as long as there is room, and give those taken.

        Whether there is room for one depends only on the `choices` of those before, and on the
        options that were `possible` for them, by default only their choice. So when choices are
        drawn at random, being taken says nothing about one's own draw.
        """
        may_get = np.eye(self.cost.shape[1], dtype=bool)[choices] if possible is None else possible
        dearest = self.cost.max(axis=1, where=may_get, initial=0)
        for option, cap in zip(self.capped, self.limits[CONTACTS + 1 :], strict=True):
            has_room = _before(choices[order] == option) + 1 <= cap
            order = order[has_room | ~may_get[order, option]]
        costs, contacts = pick(self.cost, choices)[order], choices[order] > 0
        (budget, most), dearest = self.limits[[BUDGET, CONTACTS]], dearest[order]
        fits = np.logical_and.accumulate(
            (_before(costs) + dearest <= budget) & (_before(contacts) + 1 <= most)
        )
        # After the first for whom there is no room, cheaper ones may still fit.
        spent, contacted = costs[fits].sum(), contacts[fits].sum()
        for at in np.flatnonzero(~fits & (dearest <= budget - spent)).tolist():
            if contacted + 1 > most:
                break
            if spent + dearest[at] <= budget:
                fits[at], spent, contacted = True, spent + costs[at], contacted + contacts[at]
        return order[fits]


def pick(table: NDArray[Any], choices: Choices) -> NDArray[Any]:
    """Give each customer's entry for their choice."""
    return np.take_along_axis(table, choices[:, None], axis=1)[:, 0]


def with_nothing(by_action: Floats) -> Floats:
    """Turn a column for each action into one for each option, with zeros for no offer."""
    return np.column_stack([np.zeros(len(by_action)), by_action])


def only(choices: Choices, rows: NDArray[np.intp]) -> Choices:
    """Keep the choices of some rows, and give the others nothing."""
    kept = np.full_like(choices, NOTHING)
    kept[rows] = choices[rows]
    return kept


def _before(amounts: NDArray[Any]) -> Floats:
    return np.cumsum(amounts, dtype=float) - amounts
