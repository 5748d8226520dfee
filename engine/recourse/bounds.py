"""For an additive model, the most that the levers not yet chosen could still do."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..risk import AdditiveModel, Floats, mean_risk
from .options import STAY, Grid


@dataclass(frozen=True)
class Bounds:
    """Arrays with a first axis for the model's members, and a second for customers."""

    log_odds: Floats
    gains: list[Floats]
    """For each lever, how far each option lowers the log-odds."""
    totals: Floats
    """After each lever, the sum of the best gains of those that follow it."""
    rates: Floats
    """After each lever, the best gain for its cost among those that follow it."""

    @classmethod
    def of(cls, model: AdditiveModel, grid: Grid) -> tuple[Self, Grid]:
        """Give the bounds, and the grid without the options that cannot lower the risk."""
        gains, levers, totals, rates = [], [], [], []
        for lever in grid.levers:
            heights = model.terms[lever.column](lever.values.ravel())
            heights = heights.reshape(-1, *lever.values.shape)
            gain = heights[..., [STAY]] - heights
            costs = np.where((gain > 0).any(axis=0), lever.costs, np.inf)
            rates.append((gain / costs).max(axis=2))
            costs[:, STAY] = 0
            totals.append(gain.max(axis=2))
            gains.append(gain)
            levers.append(replace(lever, costs=costs))
        following = (np.array([np.zeros_like(totals[0]), *each[:0:-1]]) for each in (totals, rates))
        total, rate = np.cumsum(next(following), axis=0), np.maximum.accumulate(next(following))
        bounds = cls(model.log_odds(grid.customers), gains, total[::-1], rate[::-1])
        return bounds, replace(grid, levers=levers)

    def lowest_risk(self, at: int, who: NDArray[np.intp], gained: Floats, budget: Floats) -> Floats:
        """Give a risk that no path can beat, once it has `gained` up to lever `at`."""
        rest = np.minimum(self.totals[at][:, who], self.rates[at][:, who] * budget)
        return mean_risk(self.log_odds[:, who] - gained - rest)
