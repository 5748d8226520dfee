"""Finds what a customer table says of time: a start and an end, or a date for each row."""

from collections.abc import Collection
from contextlib import suppress

import numpy as np
import pandas as pd

from ...catalog import CarreError
from ...catalog.columns import Target
from ...catalog.history import HORIZON, History, Panel
from ..history import number_people
from ..tables import Days, as_ids, code_target_cells, read_days, settle_ends
from .lexicon import DATE
from .outcome import find_target
from .screening import is_protected
from .survey import Survey

_MOSTLY = 0.8
_GLANCE = 300
_MOST_STATUSES = 8
# A date that nearly everyone left soon after is of their last visit or the like.
_SOON, _FEWEST_LASTING = 60, 0.4


def is_dated(cells: pd.Series) -> bool:
    """Tell whether a column holds dates, perhaps beside a word or two such as `No`."""
    texts = as_ids(pd.Series(cells.dropna().drop_duplicates().head(_GLANCE)))
    with_digits = texts[texts.str.contains("[1-9]")]
    if len(texts) - len(with_digits) > 3 or with_digits.empty:
        return False
    is_date = ~np.isnan(read_days(with_digits, in_any_order=True)) & with_digits.str.match(DATE)
    return bool(is_date.mean() > _MOSTLY)


def has_left(frame: pd.DataFrame, target: Target) -> np.ndarray:
    """Tell which rows the target marks as having left."""
    return code_target_cells(frame[target.column], target)[0]


def fuller_status(frame: pd.DataFrame, target: Target) -> Target | None:
    """Find a status that agrees with the end dates, and knows of leavers who have none."""
    if not target.dated:
        return None
    has_date = has_left(frame, target)
    for name, cells in frame.items():
        if name != target.column and cells.nunique() <= _MOST_STATUSES:
            with suppress(CarreError):
                says = has_left(frame, status := find_target(str(name), cells, ()))
                if says[has_date].mean() > 0.9 and 0 < says[~has_date].mean() < _MOSTLY:
                    return status
    return None


def other_starts(frame: pd.DataFrame, history: History) -> list[str]:
    """List the other columns that nearly everyone has a date in, before their end."""
    dates, cells = _date_columns(frame, skipped={history.start, history.end}), frame[history.end]
    ends = settle_ends(cells, read_days(cells, in_any_order=True))
    people = np.arange(len(frame))
    return [x for x, days in dates.items() if _start_among({x: days}, history.end, ends, people)]


def find_time(
    frame: pd.DataFrame, target: Target, person: str | None, horizon: int | None
) -> tuple[History | None, Panel | None]:
    """Tell whether rows are periods with a start and an end, a customer's states, or neither."""
    dates = _date_columns(frame, skipped={person})
    people = number_people(frame[person]) if person else np.arange(len(frame))
    is_repeated = people.max() + 1 < 0.9 * len(frame.drop_duplicates())
    end = target.column if target.dated else _end_among(dates, has_left(frame, target), frame)
    start = end and _start_among(dates, end, settle_ends(frame[end], dates[end]), people)
    is_each_rows = {
        name: bool(pd.DataFrame({"who": people, "when": days}).duplicated().mean() < 0.1)
        for name, days in dates.items()
        if name != end and not np.isnan(days).any()
    }
    if start and end and not (is_repeated and is_each_rows.get(start) is False):
        return History(start=start, end=end, horizon=horizon or HORIZON), None
    if is_repeated and (named := [name for name, is_own in is_each_rows.items() if is_own]):
        date = min(named, key=lambda name: len(np.unique(dates[name])))
        covered = horizon or _days_covered(people, dates[date], has_left(frame, target), target)
        return None, Panel(date=date, horizon=covered)
    return None, Panel() if is_repeated else None


def _date_columns(frame: pd.DataFrame, skipped: Collection[str | None]) -> dict[str, Days]:
    found = {}
    for name, cells in frame.items():
        if name not in skipped and is_dated(cells):
            try:
                days = read_days(cells)
            except CarreError:
                # It matters, and is said, only if the column turns out to be used.
                days = read_days(cells, in_any_order=True)
            if not is_protected(Survey(str(name), cells)):
                found[str(name)] = days
    return found


def _end_among(dates: dict[str, Days], left: np.ndarray, frame: pd.DataFrame) -> str | None:
    """Find the date that leavers have behind them, and that those who stay do not."""
    ends = {name: settle_ends(frame[name], days) for name, days in dates.items()}
    # The export was made when the first of the columns that everyone has came to a stop.
    full = [np.nanmax(days) for days in dates.values() if np.isnan(days).mean() < 1 - _MOSTLY]
    if not full or left.all() or not left.any():
        return None
    gaps = {
        name: np.isfinite(days[left]).mean() - (days[~left] <= _past(days[left], min(full))).mean()
        for name, days in ends.items()
    }
    # Of a date of notice and a date of leaving, the second is when they stop being a customer.
    likely = [name for name, gap in gaps.items() if gap > 0.5 and gap > max(gaps.values()) - 0.05]
    return max(likely, key=lambda name: np.nanmedian(dates[name][left]), default=None)


def _past(ends: Days, export: float) -> float:
    """Give a day that is surely past: the export's, or one by which most leavers had left."""
    return max(export, np.median(ends[np.isfinite(ends)])) if np.isfinite(ends).any() else export


def _start_among(dates: dict[str, Days], end: str, ends: Days, people: np.ndarray) -> str | None:
    """Find the earliest date that nearly everyone has, and that comes before their end."""

    def could_be(days: Days) -> bool:
        is_early = days <= np.nanmedian(ends[np.isfinite(ends)])
        has_lasted = (final - days)[is_early] > _SOON
        is_before = (days <= ends).mean() > _MOSTLY
        return bool(is_before and is_early.any() and has_lasted.mean() >= _FEWEST_LASTING)

    if not np.isfinite(ends).any():
        return None
    final = pd.Series(ends).groupby(people).transform("max").to_numpy()
    likely = [name for name, days in dates.items() if name != end and could_be(days)]
    return min(likely, key=lambda name: np.nanmedian(dates[name]), default=None)


def _days_covered(people: np.ndarray, days: Days, left: np.ndarray, target: Target) -> int | None:
    """Read a label's period from how many of a leaver's last rows have it."""
    if target.dated:
        return HORIZON
    rows = pd.DataFrame({"who": people, "day": days, "left": left}).sort_values("day")
    by_person = rows.groupby("who")
    marked, count = by_person["left"].sum(), by_person["left"].size()
    # Someone whose every row is marked shows only that the period is at least so long.
    telling = marked[(marked > 0) & (marked < count)]
    if len(telling) < (marked > 0).sum() / 4:
        return None
    step = by_person["day"].diff().median()
    return int(telling.mode().max() * (30 if 28 <= step <= 31 else step))
