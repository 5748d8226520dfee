"""Keeps event tables on disk, as a few numbers an event and a file for each block of customers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import CarreError, Playbook
from ...catalog.history import EventTable
from ..tables import Source, id_column, named_column
from .events import FIRST_DAY, LAST_DAY, Events, UnreadableError, read_events
from .spans import Span
from .stays import Rows

BLOCK = 16_384
"""The customers who are counted together. It bounds the memory of a tally."""

_READ_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Log:
    """An event table that has been read."""

    declared: EventTable
    span: Span
    rows: int
    unused: int
    """How many rows are of no known customer, or have no date."""
    has_events: NDArray[np.bool_]
    """For each customer."""
    folder: Path
    layout: np.dtype[Any]
    fields: dict[str, str]
    """The field of each column of kinds or amounts."""

    def events(self, block: int) -> Iterator[NDArray[Any]]:
        """Give the events of a block of customers, as records with the fields of `Events`."""
        path = self.folder / str(block)
        size = path.stat().st_size if path.exists() else 0
        for offset in range(0, size, _READ_AT_ONCE * self.layout.itemsize):
            yield np.fromfile(path, self.layout, _READ_AT_ONCE, offset=offset)


@contextmanager
def open_logs(
    source: Source, playbook: Playbook, frame: pd.DataFrame, person: Rows
) -> Iterator[list[Log]]:
    """Read a playbook's event tables, for the customer table `frame` whose rows are of `person`."""

    def read(declared: EventTable, scratch: str, *, is_direct: bool) -> Log:
        matches, folder = declared.matches, Path(mkdtemp(dir=scratch))
        ids = named_column(frame, matches) if matches else id_column(frame, playbook)
        events = read_events(source, declared, ids, person, folder, is_direct=is_direct)
        return _store(events, declared, person.max() + 1, folder)

    with TemporaryDirectory(prefix="carre-") as scratch:
        logs = []
        for declared in playbook.history.events if playbook.history else ():
            try:
                logs.append(read(declared, scratch, is_direct=True))
            except UnreadableError:
                # carre's own reader is slower. It either can read the file, or says why not.
                logs.append(read(declared, scratch, is_direct=False))
        yield logs


def _store(batches: Iterator[Events], log: EventTable, people: int, folder: Path) -> Log:
    kinds = [(f"kind{at}", np.uint8) for at in range(len(log.kinds))]
    amounts = [(f"amount{at}", np.float64) for at in range(len(log.amounts))]
    layout = np.dtype([("person", np.int32), ("day", np.int32), *kinds, *amounts])
    by_day, has_events = np.zeros(LAST_DAY - FIRST_DAY + 1, np.int64), np.zeros(people, bool)
    rows = used = 0
    for events in batches:
        is_dated = (events["day"] >= FIRST_DAY) & (events["day"] <= LAST_DAY)
        days = events["day"][is_dated].astype(np.intp) - FIRST_DAY
        by_day += np.bincount(days, minlength=len(by_day))
        kept = np.flatnonzero(is_dated & (events["person"] >= 0))
        rows, used = rows + len(is_dated), used + len(kept)
        # Numbers of 16 bits are sorted in one pass.
        blocks = (events["person"][kept].astype(np.int32) // BLOCK).astype(np.uint16)
        kept, records = kept[blocks.argsort(kind="stable")], np.empty(len(kept), layout)
        for name, values in events.items():
            records[name] = values[kept]
        has_events[records["person"]] = True
        for block, some in enumerate(np.split(records, np.bincount(blocks).cumsum()[:-1])):
            with (folder / str(block)).open("ab") as file:
                file.write(some.data)
    if by_day.sum() < rows / 2:
        raise CarreError(f"Most rows of {log.table} have no date under {log.date}.")
    if not used:
        raise CarreError(f"No row of {log.table} has a customer's id under {log.id}.")
    days = np.flatnonzero(by_day)
    fields = dict(
        zip([*log.kinds, *log.amounts], [name for name, _ in kinds + amounts], strict=True)
    )
    span = Span.of(days.astype(np.float64) + FIRST_DAY, by_day[days])
    return Log(log, span, rows, rows - used, has_events, folder, layout, fields)
