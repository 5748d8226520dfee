"""Counts a log's events for some customers, on several dates at once.

The dates and their windows cut time into a few stretches. Each event is added to its stretch once,
and a window is then the difference of two running totals.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .logs import BLOCK, Log
from .stays import Rows

Kind = tuple[int, int]
"""A position among a log's columns of kinds, and one among that column's levels."""

_NEVER = -(2**30)


class Tally:
    """Answers with a value for each row of a snapshot table.

    Args:
        log: The events.
        person: Each row's customer. They are all of one block.
        day: Each row's date, which is one of a few.
    """

    def __init__(self, log: Log, person: Rows, day: Rows) -> None:
        declared, dates = log.declared, pd.unique(day)
        self._longest, self._day = max(declared.windows), day
        self._edges = np.unique([dates - days for days in (0, *declared.windows)])
        block = person[0] // BLOCK
        self._place = person - block * BLOCK
        people = min(BLOCK, len(log.has_events) - block * BLOCK)
        # One more stretch takes all that came after the last date.
        self._shape, self._cells = (len(self._edges) + 1, people), {}
        self._kinds, self._amounts = (
            [log.fields[x] for x in names] for names in (declared.kinds, declared.amounts)
        )
        levels = [len(each) + 1 for each in declared.kinds.values()] or [1]
        self._counts = [np.zeros((size, *self._shape), np.int32) for size in levels]
        self._latest = [np.full((size, *self._shape), _NEVER, np.int32) for size in levels]
        self._sums = [np.zeros(self._shape) for _ in declared.amounts]
        self._filled = [np.zeros(self._shape, np.int32) for _ in declared.amounts]

        days = range(self._edges[0], self._edges[-1] + 2)
        stretch = self._edges.searchsorted(days) * people - block * BLOCK
        for events in log.events(block):
            self._add(stretch.take(events["day"] - days[0], mode="clip") + events["person"], events)
        self._accumulate()

    def count(self, days: int, kind: Kind | None = None) -> NDArray[Any]:
        """Count the events of the last days, or those of one kind."""
        return self._within(self._counts[kind[0]][kind[1] + 1] if kind else self._all, days)

    def total(self, days: int, amount: int) -> NDArray[np.float64]:
        """Add an amount up over the last days."""
        return self._within(self._sums[amount], days).round(6)

    def filled(self, days: int, amount: int) -> NDArray[Any]:
        """Count the events of the last days that have an amount."""
        return self._within(self._filled[amount], days)

    def days_since(self, kind: Kind | None = None) -> NDArray[Any]:
        """Give the days since the last event, up to the longest window."""
        latest = self._latest[kind[0]][kind[1] + 1] if kind else self._latest_of_all
        return np.minimum(self._day - latest.take(self._at(0)), self._longest)

    def _add(self, cells: Rows, events: NDArray[Any]) -> None:
        size, one = self._shape[0] * self._shape[1], np.int32(1)
        for number, (counts, latest) in enumerate(zip(self._counts, self._latest, strict=True)):
            kinds = events[self._kinds[number]] if self._kinds else None
            by_kind = cells if kinds is None else kinds.astype(np.intp) * size + cells
            np.add.at(counts.ravel(), by_kind, one)
            np.maximum.at(latest.ravel(), by_kind, events["day"])
        for number, (sums, filled) in enumerate(zip(self._sums, self._filled, strict=True)):
            amounts = events[self._amounts[number]]
            is_known = ~np.isnan(amounts)
            np.add.at(sums.ravel(), cells, np.where(is_known, amounts, 0))
            np.add.at(filled.ravel(), cells, is_known.astype(np.int32))

    def _accumulate(self) -> None:
        _run(np.add, [*self._counts, *self._sums, *self._filled])
        _run(np.maximum, self._latest)
        self._all = self._counts[0].sum(axis=0, dtype=np.int32)
        self._latest_of_all = self._latest[0].max(axis=0)

    def _at(self, days: int) -> Rows:
        if days not in self._cells:
            edge = self._edges.searchsorted(self._day - days)
            self._cells[days] = edge * self._shape[1] + self._place
        return self._cells[days]

    def _within(self, running: NDArray[Any], days: int) -> NDArray[Any]:
        return running.take(self._at(0)) - running.take(self._at(days))


def _run(combine: np.ufunc, tables: Sequence[NDArray[Any]]) -> None:
    """Make running results in place. A stretch at a time is far quicker than `accumulate`."""
    for table in tables:
        for at in range(1, table.shape[-2]):
            combine(table[..., at - 1, :], table[..., at, :], out=table[..., at, :])
