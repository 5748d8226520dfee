"""A table that has several rows for each customer already."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ...catalog import CarreError, Playbook
from ...catalog.history import DATE_PROBLEM
from ..tables import (
    Days,
    already_left,
    date_of,
    id_column,
    named_column,
    read_days,
    settle_ends,
)
from .spans import Span
from .stays import Rows, number_people


@dataclass(frozen=True)
class PanelRows:
    """A panel's rows up to the date of the export."""

    playbook: Playbook
    frame: pd.DataFrame
    person: Rows
    days: Days | None
    as_of: int | None

    @classmethod
    def of(cls, frame: pd.DataFrame, playbook: Playbook, as_of: int | None) -> Self:
        """Read a panel."""
        assert playbook.panel
        if playbook.panel.date is None:
            return cls(playbook, frame, number_people(id_column(frame, playbook)), None, None)
        cells = named_column(frame, playbook.panel.date)
        days = read_days(cells)
        if np.isnan(days).any():
            row = int(np.isnan(days).argmax())
            raise CarreError(
                f"Row {row + 1:,} has no date under {cells.name}. Every row needs one."
            )
        as_of = int(days.max()) if as_of is None else as_of
        if not (days <= as_of).any():
            raise CarreError(f"No row is dated {date_of(as_of)} or earlier.")
        frame, days = frame[days <= as_of].reset_index(drop=True), days[days <= as_of]
        return cls(playbook, frame, number_people(id_column(frame, playbook)), days, as_of)

    @property
    def last_rows(self) -> Rows:
        """Each customer's latest row."""
        order = np.arange(len(self.person)) if self.days is None else self.days.argsort(stable=True)
        rows = np.empty(self.person.max() + 1, np.intp)
        rows[self.person[order]] = order
        return rows

    @property
    def step(self) -> float:
        """The usual days between two rows of one customer."""
        gaps = pd.Series(self.days).sort_values().groupby(pd.Series(self.person)).diff()
        return float(gaps.median()) if gaps.notna().any() else Span.of(np.array(self.days)).gap

    def current(self) -> pd.DataFrame:
        """Give each customer's latest row. One that is long out of date gets a problem."""
        rows = self.last_rows
        table = self.frame.take(rows).reset_index(drop=True)
        problems = pd.Series(index=table.index, dtype="str")
        if self.days is not None:
            is_stale = self.days[rows] < self.days.max() - 0.9 * self.step
            is_stale &= ~already_left(table, self.playbook).to_numpy(bool, na_value=False)
            problems[is_stale] = [
                f"their last row is of {date_of(x)}" for x in self.days[rows][is_stale]
            ]
        return table.assign(**{DATE_PROBLEM: problems})

    def past(self) -> tuple[pd.DataFrame, Rows]:
        """Give the rows whose outcome is known, and their positions."""
        frame, horizon, target = self.frame, self.playbook.horizon, self.playbook.target
        if not horizon or self.days is None or self.as_of is None:
            return frame, np.arange(len(frame))
        # Three calendar months may be a little less than 90 days.
        is_known = self.days + horizon <= self.as_of + 2
        if target.dated:
            cells = named_column(frame, target.column)
            ends = settle_ends(cells, read_days(cells))
            is_known &= ~(ends <= self.days)
            frame = frame.assign(**{str(cells.name): cells.mask(ends > self.days + horizon)})
        if not is_known.any():
            raise CarreError(
                f"No row is {horizon} days older than {date_of(self.as_of)}, so no outcome is "
                "known. If the export is later than that, give its date with --as-of."
            )
        return frame[is_known].reset_index(drop=True), np.flatnonzero(is_known)
