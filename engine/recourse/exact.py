"""Finds the cheapest paths on the lever grid, for any model and many customers at once.

Paths are scored in bands of rising cost, so the first band in which one reaches the target holds
the cheapest. With an additive model, a partial path is dropped as soon as it cannot get there.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..risk import AdditiveModel, Floats
from ..tables import size_of
from .bounds import Bounds
from .options import STAY, Grid, Picks
from .paths import Paths

MOST_PATHS = 1_000_000
"""The most paths, whole or partial, that are looked at for one customer."""

# Each band's ceiling, as a share of the cost of a customer's dearest path.
_CEILINGS = 2 ** -np.linspace(5, 0, 16)
_FEW_PATHS = 4_096
_BLOCK_PATHS = 100_000
_SLACK = 1e-9


class _Partial(NamedTuple):
    """Paths that have chosen on the first levers, with a row each."""

    who: NDArray[np.intp]
    picks: Picks
    cost: Floats
    gained: Floats
    """The fall in each additive member's log-odds so far."""


def cheapest_paths(grid: Grid, target: float, count: int) -> tuple[Paths, NDArray[np.bool_]]:
    """Give each customer's best paths, and whether their search ran to its end.

    Args:
        grid: Customers whose risk is not yet below the target.
        target: The risk to get below.
        count: The most paths for each. One who cannot reach the target gets only the closest.
    """
    search = _Search(grid, target)
    found, floor = search.all_out, np.full(len(search.everyone), -1.0)
    waiting, stopped = search.everyone, np.zeros(len(floor), bool)
    for share in search.ceilings:
        ceiling = share * search.dearest + _SLACK
        band = Paths.joined([found, *search.band(waiting, floor, ceiling)])
        # Where the limit cuts into a band depends on the batch, so none of that band is kept.
        stopped = search.looked_at > MOST_PATHS
        is_old = np.arange(len(band.who)) < len(found.who)
        found = band.take(is_old | ~stopped[band.who]).ranked(target)

        best = found.leading(target, count)
        is_settled = (best.risk < target) & (best.cost <= ceiling[best.who])
        settled = np.bincount(best.who[is_settled], minlength=len(floor))
        waiting, floor = waiting[(settled < count)[waiting] & ~stopped[waiting]], ceiling
        if not waiting.size:
            break
    if stopped.any():
        trimmed = _trim(search.grid, search.all_out.take(stopped), target)
        found = Paths.joined([found, trimmed]).ranked(target)
    return found.leading(target, count), ~stopped


class _Search:
    def __init__(self, grid: Grid, target: float) -> None:
        self._bounds, self._target = None, target
        if isinstance(grid.model, AdditiveModel):
            self._bounds, grid = Bounds.of(grid.model, grid)
        self.grid, self.everyone = grid, np.arange(size_of(grid.customers))
        self.looked_at = np.zeros(len(self.everyone), np.int64)
        self.all_out = _all_out(grid)
        # Nothing is of use unless it reaches the target, or else comes as close as is known.
        self._goal = np.maximum(target, self.all_out.risk) + _SLACK

        self.dearest, sizes = np.zeros(len(self.everyone)), np.ones(len(self.everyone))
        for lever in grid.levers:
            is_open = np.isfinite(lever.costs)
            self.dearest += lever.costs.max(axis=1, where=is_open, initial=0)
            sizes *= is_open.sum(axis=1)
        self.ceilings = _CEILINGS[-1:] if sizes.sum() <= _FEW_PATHS else _CEILINGS

    def band(self, who: NDArray[np.intp], floor: Floats, ceiling: Floats) -> Iterator[Paths]:
        """Score the paths that cost more than `floor` and at most `ceiling`."""
        members = len(self._bounds.log_odds) if self._bounds else 0
        empty = np.zeros((len(who), len(self.grid.levers)), np.int16)
        start = _Partial(who, empty, np.zeros(len(who)), np.zeros((len(who), members)))
        for whole in self._grow(start, 0, ceiling):
            is_new = whole.cost > floor[whole.who]
            whose, picks = whole.who[is_new], whole.picks[is_new]
            if whose.size:
                paths = Paths(whose, picks, whole.cost[is_new], self.grid.risk(whose, picks))
                yield paths.take(paths.risk < self._goal[whose]).ranked(self._target)

    def _grow(self, paths: _Partial, at: int, ceiling: Floats) -> Iterator[_Partial]:
        """Choose on the levers from `at` on, a block at a time so that memory stays bounded."""
        if at == len(self.grid.levers):
            yield paths
            return
        step = _BLOCK_PATHS // self.grid.levers[at].costs.shape[1]
        for start in range(0, len(paths.who), step):
            block = _Partial._make(field[start : start + step] for field in paths)
            yield from self._grow(self._extend(block, at, ceiling), at + 1, ceiling)

    def _extend(self, paths: _Partial, at: int, ceiling: Floats) -> _Partial:
        costs = paths.cost[:, None] + self.grid.levers[at].costs[paths.who]
        limit = np.where(self.looked_at > MOST_PATHS, -1, ceiling)
        rows, options = (costs <= limit[paths.who, None]).nonzero()
        who, cost, gained = paths.who[rows], costs[rows, options], paths.gained[rows]
        self.looked_at += np.bincount(who, minlength=len(ceiling))
        if bounds := self._bounds:
            gained += bounds.gains[at][:, who, options].T
            hopeful = bounds.lowest_risk(at, who, gained.T, ceiling[who] - cost) < self._goal[who]
            rows, options, who, cost, gained = (
                a[hopeful] for a in (rows, options, who, cost, gained)
            )
        picks = paths.picks.take(rows, axis=0)
        picks[:, at] = options
        return _Partial(who, picks, cost, gained)


def _all_out(grid: Grid) -> Paths:
    """Take every lever's best option, judging each by what it does alone."""
    everyone = np.arange(size_of(grid.customers))
    still = np.full((len(everyone), len(grid.levers)), STAY, np.int16)
    risks = _variations(grid, everyone, still, range(len(grid.levers)))
    picks = np.column_stack([risk.round(10).argmin(axis=1) for risk in risks]).astype(np.int16)
    return Paths.scored(grid, everyone, picks)


def _trim(grid: Grid, paths: Paths, target: float) -> Paths:
    """Take each lever in turn back to its cheapest option that still reaches the target."""
    picks = paths.picks.copy()
    for at, lever in enumerate(grid.levers):
        reaches = _variations(grid, paths.who, picks, range(at, at + 1))[0] < target
        cheapest = np.where(reaches, lever.costs[paths.who], np.inf).argmin(axis=1)
        picks[:, at] = np.where(reaches.any(axis=1), cheapest, picks[:, at])
    return Paths.scored(grid, paths.who, picks)


def _variations(grid: Grid, who: NDArray[np.intp], picks: Picks, levers: range) -> list[Floats]:
    """Give, for each of some levers, the risk under each of its options with the rest as picked."""
    is_open = [np.isfinite(grid.levers[at].costs[who]) for at in levers]
    rows, varied = [], []
    for at, (some, options) in zip(levers, map(np.nonzero, is_open), strict=True):
        rows.append(who[some])
        varied.append(picks[some])
        varied[-1][:, at] = options
    scored = grid.risk(np.concatenate(rows), np.concatenate(varied))
    risks = [np.full(each.shape, np.inf) for each in is_open]
    parts = np.split(scored, np.cumsum([*map(len, rows)])[:-1])
    for risk, cells, part in zip(risks, is_open, parts, strict=True):
        risk[cells] = part
    return risks
