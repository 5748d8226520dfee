"""Who was a customer when. Periods that follow one another are one stay."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import CarreError, Playbook
from ...catalog.errors import quote
from ..tables import (
    Days,
    as_ids,
    code_target,
    find_header,
    id_column,
    named_column,
    read_days,
    settle_ends,
)

Rows = NDArray[np.intp]

_MOST_ON_ONE_DAY = 0.2


@dataclass(frozen=True)
class Stays:
    """A table's periods, as arrays with a value for each of its rows."""

    person: Rows
    """Customers are numbered as they first appear."""
    start: Days
    end: Days
    """Infinite where none is set."""
    since: Days
    """When the stay that the period is part of began."""
    until: Days
    """When that stay ended."""
    order: Rows
    """The rows by customer, and then by start."""
    problems: dict[int, str]
    """What is wrong with a customer's dates. No snapshot has such a customer."""
    said_to_have_left: NDArray[np.bool_]
    """For each customer, whether their status says so."""

    @classmethod
    def of(cls, frame: pd.DataFrame, playbook: Playbook) -> Self:
        """Read the periods of a customer table."""
        assert playbook.history
        person = number_people(id_column(frame, playbook))
        starts, ends = (
            named_column(frame, x) for x in (playbook.history.start, playbook.history.end)
        )
        start, end = _read_together(starts, ends)
        order = np.lexsort([np.nan_to_num(end, nan=np.inf), start, person])
        last = order[np.append(np.diff(person[order]) != 0, True)]
        has_left, has_stayed = (each[last] for each in _status(frame, playbook))
        # The date beside a status of staying is the end of a term, and not of the stay.
        end[last[has_stayed]] = np.inf
        # An export may fill every open end with its own date, or with the month's last day.
        is_latest = end == np.nanmax(end, initial=0)
        if is_latest.sum() > _MOST_ON_ONE_DAY * len(last):
            end[is_latest] = np.inf

        faults = {
            f"{ends.name} is before {starts.name}": (end < start, ends),
            f"{ends.name} is not a date": (np.isnan(end), ends),
            f"{starts.name} is not a date": (np.isnan(start), starts),
        }
        problems = {
            int(person[row]): f"{fault} ({_shown(cells.iloc[row])})"
            for fault, (is_faulty, cells) in faults.items()
            for row in np.flatnonzero(is_faulty)
        }
        if len(problems) > len(last) / 2:
            raise CarreError(
                f"Most rows' dates cannot be used. The first: {problems[min(problems)]}."
            )
        since, until = _merged(person, start, end, order, playbook.history.grace)
        return cls(person, start, end, since, until, order, problems, has_left)

    @property
    def people(self) -> int:
        """How many customers there are."""
        return len(self.said_to_have_left)

    @property
    def last_rows(self) -> Rows:
        """Each customer's latest period."""
        return self._latest(np.ones(len(self.person), bool))

    @property
    def is_sound(self) -> NDArray[np.bool_]:
        """For each customer, whether it is known when they came and went."""
        is_sound = ~(self.said_to_have_left & np.isinf(self.until[self.last_rows]))
        is_sound[[*self.problems]] = False
        return is_sound

    @property
    def whole(self) -> Rows:
        """One row for each stay of a sound customer."""
        person, since = self.person[self.order], self.since[self.order]
        is_last = np.append((np.diff(person) != 0) | (np.diff(since) != 0), True)
        return self.order[is_last & self.is_sound[person]]

    def in_force(self, day: int) -> Rows:
        """Give each customer's row at the end of a day, or -1 if they were no customer then."""
        is_staying = (self.start <= day) & (self.until > day)
        running = self._latest(is_staying & (self.end > day))
        return np.where(running < 0, self._latest(is_staying), running)

    def last_begun(self, day: int) -> Rows:
        """Give each customer's latest period that had begun by a day, or -1."""
        return self._latest(self.start <= day)

    def _latest(self, is_wanted: NDArray[np.bool_]) -> Rows:
        rows, wanted = np.full(self.people, -1), self.order[is_wanted[self.order]]
        rows[self.person[wanted]] = wanted
        return rows


def number_people(ids: pd.Series) -> Rows:
    """Number the customers as they first appear. A row with no id is a customer of its own."""
    codes = as_ids(ids).factorize()[0]
    return pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0]


def _read_together(starts: pd.Series, ends: pd.Series) -> tuple[Days, Days]:
    """Let either column show whether the day or the month comes first."""
    if starts.dtype == ends.dtype:
        both = pd.concat([starts, ends]).rename(f"{starts.name} and {ends.name}")
        start, end = np.split(read_days(both), 2)
    else:
        start, end = read_days(starts), read_days(ends)
    is_stand_in = (start == 0) | (start < -25_000)
    return np.where(is_stand_in, np.nan, start), settle_ends(ends, end)


def _status(frame: pd.DataFrame, playbook: Playbook) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Tell which rows a status marks as having left, and which as having stayed."""
    if playbook.target.dated or find_header(frame.columns, playbook.target.column) is None:
        return np.zeros(len(frame), bool), np.zeros(len(frame), bool)
    has_left, coded = code_target(frame, playbook)
    return has_left, playbook.target.category.known(coded.values) & ~has_left


def _merged(person: Rows, start: Days, end: Days, order: Rows, grace: int) -> tuple[Days, Days]:
    person, start = person[order], start[order]
    reach = pd.Series(end[order]).groupby(person).cummax().to_numpy()
    goes_on = np.append(False, (np.diff(person) == 0) & (start[1:] <= reach[:-1] + grace))
    stay, since, until = np.cumsum(~goes_on) - 1, np.empty(len(order)), np.empty(len(order))
    since[order], until[order] = start[~goes_on][stay], reach[np.append(~goes_on[1:], True)][stay]
    return since, until


def _shown(cell: object) -> str:
    return "blank" if pd.isna([cell])[0] else quote(cell)
