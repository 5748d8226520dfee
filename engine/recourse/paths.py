"""Paths through the lever grid for many customers at once, and how they are ranked."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..risk import Floats
from .options import STAY, Grid, Picks

# Sums that are taken in another order differ beyond this digit, which must not break a tie.
_DIGITS = 10


class Paths(NamedTuple):
    """Arrays with a row per path."""

    who: NDArray[np.intp]
    picks: Picks
    cost: Floats
    risk: Floats

    @classmethod
    def scored(cls, grid: Grid, who: NDArray[np.intp], picks: Picks) -> Self:
        """Cost and score some picks."""
        return cls(who, picks, grid.cost(who, picks), grid.risk(who, picks))

    @classmethod
    def joined(cls, parts: Sequence["Paths"]) -> Self:
        """Put paths one after another."""
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: NDArray[Any]) -> Self:
        """Give some of the paths."""
        return self._make(field[rows] for field in self)

    @property
    def levers(self) -> NDArray[np.int64]:
        """The set of levers that each path moves, as bits."""
        return (self.picks != STAY) @ (1 << np.arange(self.picks.shape[1]))

    def ranked(self, target: float) -> Self:
        """Order each customer's paths, and keep only the first to move each set of levers.

        Those that reach the target come first, by cost. The others follow, closest first.
        """
        cost, risk = self.cost.round(_DIGITS), self.risk.round(_DIGITS)
        order = np.lexsort([cost, risk, np.where(self.risk < target, cost, np.inf), self.who])
        keys = self.who << self.picks.shape[1] | self.levers
        return self.take(order[np.sort(np.unique(keys[order], return_index=True)[1])])

    def leading(self, target: float, count: int) -> Self:
        """Give each customer's first ranked path, and up to `count` in all that reach the target.

        A path is passed over when it moves every lever of an earlier one, as it adds nothing new.
        """
        levers, rows, chosen = self.levers, np.arange(len(self.who)), []
        for _ in range(count):
            _, first, whose = np.unique(self.who[rows], return_index=True, return_inverse=True)
            chosen.append(rows[first])
            earlier = levers[rows[first]][whose]
            rows = rows[(levers[rows] & earlier != earlier) & (self.risk[rows] < target)]
        return self.take(np.sort(np.concatenate(chosen)))
