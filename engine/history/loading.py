"""Reads any source as a playbook declares it: the customers of today, or those to learn from."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...catalog import CarreError, Playbook
from ...catalog.history import DATE_PROBLEM, SNAPSHOT_DATE
from ..tables import Days, Source, date_of, id_column, read_days, read_parts
from .joining import joined
from .logs import open_logs
from .panels import PanelRows
from .retention import Retention
from .snapshots import Snapshots
from .stays import Rows, Stays, number_people
from .timeline import export_day, leavers_kept, snapshot_days

_MANY_LEAVERS, _STALE_DAYS = 100, 21
_MOST_ROWS = 150_000
_MOST_JUDGED = 40_000
"""On each of the latest dates, which the model's quality is told from."""


@dataclass(frozen=True)
class Export:
    """A row for each customer, and what a user should know of how it was made."""

    frame: pd.DataFrame
    as_of: str | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Past:
    """Rows whose outcome is known."""

    frame: pd.DataFrame
    export: Export
    people: Rows | None = None
    """Whose each row is, if a customer may have several."""
    days: Days | None = None
    retention: Retention | None = None


def is_plain(source: Source, playbook: Playbook) -> bool:
    """Tell whether a source is one file whose rows are the customers."""
    return bool(source.path) and source.is_one_table and not (playbook.history or playbook.panel)


def current_customers(source: Source, playbook: Playbook, earliest: int | None = None) -> Export:
    """Give a row for each customer, leavers included, with every input of the playbook.

    Args:
        source: The export.
        playbook: Declares its tables, dates and columns.
        earliest: A day that the export is known not to be before.
    """
    frame = _customer_table(source, playbook)
    if DATE_PROBLEM in frame or not (playbook.history or playbook.panel):
        return Export(frame)
    if playbook.panel:
        panel = PanelRows.of(frame, playbook, source.as_of_day)
        return Export(panel.current(), None if panel.as_of is None else date_of(panel.as_of))
    with open_history(source, playbook, frame, earliest) as history:
        return Export(history.current(), date_of(history.as_of), notes_on(history))


def past_customers(source: Source, playbook: Playbook) -> Past:
    """Give the rows to learn from. Of a large history, they are a random sample."""
    frame = _customer_table(source, playbook)
    if playbook.panel:
        panel = PanelRows.of(frame, playbook, source.as_of_day)
        known, rows = panel.past()
        unknown = f"{len(panel.frame) - len(known):,} rows are too recent to learn from."
        as_of = None if panel.as_of is None else date_of(panel.as_of)
        export = Export(panel.current(), as_of, [unknown] if len(known) < len(panel.frame) else [])
        return Past(
            known, export, panel.person[rows], None if panel.days is None else panel.days[rows]
        )
    if not playbook.history:
        return Past(frame, Export(frame))
    with open_history(source, playbook, frame) as history:
        days = days_of(history)
        each = _MOST_ROWS // len(days)
        most = [max(each, _MOST_JUDGED) if day == days[-1] else each for day in days]
        known = pd.concat(history.past(days, most), ignore_index=True)
        export = Export(history.current(), date_of(history.as_of), notes_on(history))
    people, retention = (
        number_people(id_column(known, playbook)),
        Retention.of(history.stays, history.as_of),
    )
    return Past(known, export, people, read_days(known[SNAPSHOT_DATE]), retention)


@contextmanager
def open_history(
    source: Source,
    playbook: Playbook,
    frame: pd.DataFrame | None = None,
    earliest: int | None = None,
) -> Iterator[Snapshots]:
    """Read a dated export, or the rest of one whose customer table is `frame`."""
    if not playbook.history:
        raise CarreError(f"The playbook {playbook.name} has no `history` of start and end dates.")
    frame = _customer_table(source, playbook) if frame is None else frame
    stays, as_of = Stays.of(frame, playbook), source.as_of_day
    with open_logs(source, playbook, frame, stays.person) as logs:
        as_of = export_day(stays, logs, playbook.history, earliest) if as_of is None else as_of
        yield Snapshots(playbook, frame, stays, logs, as_of)


def days_of(history: Snapshots) -> list[int]:
    """Give the dates of an export's snapshots."""
    assert history.playbook.history
    return snapshot_days(history.stays, history.logs, history.playbook.history, history.as_of)


def notes_on(history: Snapshots) -> list[str]:
    """Say what in an export could not be used, or was read in one way of two."""
    stays, notes = history.stays, []
    ends = stays.until[stays.last_rows]
    if coming := np.count_nonzero((ends > history.as_of) & np.isfinite(ends)):
        notes.append(f"{coming:,} have an end date that is still to come, and count as current.")
    if np.count_nonzero(ends <= history.as_of) > _MANY_LEAVERS:
        last = leavers_kept(stays, history.as_of)[1]
        if last < history.as_of - _STALE_DAYS:
            notes.append(f"Nobody has left since about {date_of(last)}. Is that table stale?")
    if unsound := np.count_nonzero(~stays.is_sound):
        notes.append(f"{unsound:,} have a date that is missing or wrong, and are not learned from.")
    for log in (each for each in history.logs if each.unused):
        notes.append(
            f"{log.unused:,} of {log.rows:,} rows of {log.declared.table} have no date or no "
            "known customer, and are not counted."
        )
    return notes


def _customer_table(source: Source, playbook: Playbook) -> pd.DataFrame:
    if source.path and is_plain(source, playbook):
        [frame] = read_parts(
            source.path, playbook, sheet=source.sheet, decimal=source.decimal, whole=True
        )
        return frame
    if isinstance(source.location, pd.DataFrame) and not (playbook.history or playbook.panel):
        return source.location
    return joined(source, playbook, [playbook.target.column])
