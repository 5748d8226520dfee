"""Tells from its own dates over which days a record was being kept."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..tables import Days

# A few rows may lie outside: a slip of the hand, an old import, something booked ahead.
_MOST_STRAYS = 0.03
# Strays come at less than this share of the pace beside them.
_QUIET = 0.2
_PACE_DAYS = 90


@dataclass(frozen=True)
class Span:
    """The days from a record's first ordinary row to its last."""

    first: int
    last: int
    gap: int
    """The most days that usually pass between two rows: 1 for a daily log, 31 for a monthly."""

    @classmethod
    def of(cls, days: Days, counts: np.ndarray | None = None) -> Self:
        """Find the span of some dates, or of distinct, ascending ones with their counts."""
        if counts is None:
            days, counts = np.unique(days[np.isfinite(days)], return_counts=True)
        first, last = -_last_busy(-days[::-1], counts[::-1]), _last_busy(days, counts)
        gaps = np.diff(days[(days >= first) & (days <= last)])
        return cls(first, last, int(np.quantile(gaps, 0.95, method="higher")) if len(gaps) else 1)


def _last_busy(days: Days, counts: np.ndarray) -> int:
    """Give the day after which rows no longer come at anything like their usual pace."""
    so_far = counts.cumsum()
    sure = int(so_far.searchsorted((1 - _MOST_STRAYS) * so_far[-1]))
    pace = counts[(days > days[sure] - _PACE_DAYS) & (days <= days[sure])].sum() / _PACE_DAYS
    surplus = so_far[sure:] - _QUIET * pace * (days[sure:] - days[sure])
    return int(days[sure + surplus.argmax()])
