"""Settles the date of an export, and the past dates that can be learned from."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from ...catalog import CarreError
from ...catalog.history import History
from ..tables import date_of, day_of
from .logs import Log
from .spans import Span
from .stays import Stays

_MOST_DATES = 24
_MONTH = 30
_FEWEST_MISSING = 20
# A record may stop this many days before the export, and still count as whole.
_SLACK = 4


def export_day(stays: Stays, logs: Sequence[Log], history: History, earliest: int | None) -> int:
    """Tell when an export was made: on the last day on which customers came or did something.

    Args:
        stays: The customers.
        logs: Their events.
        history: Names the columns.
        earliest: A day that it is known not to be before, if there are no events to go by.

    Raises:
        CarreError: If the end dates could as well be past as still to come.
    """
    starts = Span.of(stays.start)
    # In a monthly table, the month of the export may have only a few rows so far.
    latest_start = int(stays.start[stays.start <= starts.last + starts.gap].max())
    day = max([latest_start, *(log.span.last for log in logs)])
    ends = stays.until[stays.whole]
    is_open, later = np.isinf(ends), ends[(ends > day) & np.isfinite(ends)]
    # With an end date for everyone, those of current customers must be still to come.
    if is_open.any() and len(later):
        gap = min([starts.gap, *(log.span.gap for log in logs)])
        # Had the export been made any later than this, more would have happened.
        is_the_last_leaving = Span.of(ends).last <= day + _SLACK
        day = int(max([day, *later[later < day + max(gap, is_the_last_leaving * _SLACK)]]))
        is_much = np.count_nonzero(later > day) > np.count_nonzero(~is_open) / 3
        is_doubtful = is_much and not logs and later.max() <= day_of(date.today())
        if is_doubtful and stays.said_to_have_left.any():
            return Span.of(later).last
        if is_doubtful:
            raise CarreError(
                f"{history.start} stops on {date_of(day)}, but {history.end} goes on to "
                f"{date_of(later.max())}. Have those customers left, or is that still to come? "
                "Give the date of the export with --as-of."
            )
    return day if logs or earliest is None else max(day, earliest)


def has_stopped(span: Span, as_of: int) -> bool:
    """Tell whether a log ended well before the export."""
    return span.last + 3 * span.gap + _SLACK < as_of


def leavers_kept(stays: Stays, as_of: int) -> tuple[int, int]:
    """Give the days between which everyone who left is in the table."""
    ends = stays.until[stays.whole]
    if not (ends <= as_of).any():
        raise CarreError(f"Nobody had left by {date_of(as_of)}, so there is nothing to learn from.")
    span = Span.of(ends[ends <= as_of])
    return span.first - span.gap, min(as_of, span.last + max(span.gap - 1, _SLACK))


def snapshot_days(stays: Stays, logs: Sequence[Log], history: History, as_of: int) -> list[int]:
    """Give the past days whose windows and horizon lie wholly within what was kept, in order."""
    horizon, (first, last) = history.horizon, leavers_kept(stays, as_of)
    limits = {f"leavers are known only from {date_of(first + 1)}": first}
    for log in logs:
        longest = max(log.declared.windows)
        table, began = log.declared.table, date_of(log.span.first)
        why = f"{table} begins on {began}, with a window of {longest} days"
        limits[why] = log.span.first - log.span.gap + longest
        if (erased := _erased_until(log, stays, as_of)) is not None:
            limits[f"{table} has lost the rows of those who left before {date_of(erased)}"] = erased
    why = max(limits, key=limits.__getitem__)
    step = max(min(horizon, _MONTH), horizon // 3)
    days = [x for x in range(as_of - horizon, limits[why] - 1, -step) if x + horizon <= last]
    days = [day for day in days if not any(has_stopped(log.span, day) for log in logs)]
    if last - horizon < limits[why]:
        room = last - limits[why]
        advice = f"Use a horizon of at most {room} days, or" if room > 0 else "You will need"
        raise CarreError(
            f"No past date can be learned from: {why}, and {horizon} days must have passed by "
            f"{date_of(last)}. {advice} a longer history."
        )
    return sorted(days[:_MOST_DATES]) or [last - horizon]


def _erased_until(log: Log, stays: Stays, as_of: int) -> int | None:
    """Give the day before which a log holds next to no leaver, as when old accounts are erased."""
    until = stays.until[stays.last_rows]
    is_gone = (until <= as_of) & (until > log.span.first + _MONTH)
    if not (is_gone & log.has_events).any():
        return None
    first = Span.of(until[is_gone & log.has_events]).first
    before, after = (
        log.has_events[is_gone & (until < first)],
        log.has_events[is_gone & (until >= first)],
    )
    expected = len(before) * after.mean()
    return first if expected > _FEWEST_MISSING + 5 * before.sum() else None
