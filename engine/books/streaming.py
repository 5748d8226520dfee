"""Prescribes from file to file, on all cores, holding only a few parts in memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import Playbook
from ..advisor import Advisor
from ..deciding import Candidates, Progress
from ..system import in_order
from ..tables import Mark, blank_columns, named_column, read_parts, refuse_an_input, table_writer
from .summary import Summary, Tally

if TYPE_CHECKING:
    from ..ledger import Ledger

_MOST_NAMED = 100
_SAMPLED_A_PART = 1_000


@dataclass(frozen=True)
class FileSummary:
    """The totals of a file, and what is doubtful about it."""

    totals: Summary
    drift: list[str]
    blank_columns: list[str]
    blank_ids: int
    repeated_ids: list[str]
    """The first hundred ids that stand on more than one row."""
    is_marked: bool
    """Whether the output has the ledger's `arm` and `assigned`."""


def prescribe_file(
    advisor: Advisor,
    source: str | PathLike[str],
    output: str | PathLike[str],
    *,
    explain: bool = True,
    candidates: Candidates | None = None,
    ledger: "Ledger | None" = None,
    sheet: str | None = None,
    decimal: Mark | None = None,
    progress: Progress | None = None,
) -> FileSummary:
    """Do what `read_table`, `prescribe` and `write_table` would, for a file of any length.

    CSV, TSV and Parquet are read a part at a time. The output appears whole or not at all. If
    a ledger has a running campaign or a do-not-contact list, `arm` and `assigned` mark them.
    """
    playbook, output = advisor.playbook, Path(output)
    refuse_an_input(output, Path(source))
    mark = ledger and ledger.campaigns.marker()

    def parts() -> Iterator[pd.DataFrame]:
        return read_parts(source, playbook, sheet=sheet, decimal=decimal)

    def work(part: pd.DataFrame) -> tuple[Any, _Notes]:
        table = advisor.prescribe(part, explain=explain, candidates=candidates)
        table = table.assign(**mark(table[playbook.id])) if mark else table
        return writer.encode(table), _Notes.of(part, table, playbook)

    notes = []
    with table_writer(output) as writer:
        for encoded, noted in in_order(work, parts()):
            writer.write(encoded)
            notes.append(noted)
            if progress:
                progress(noted.tally.counts["rows"])

    totals = Tally.total([each.tally for each in notes], advisor)
    hashes = np.concatenate([each.id_hashes for each in notes])
    hashes.sort()
    return FileSummary(
        totals=totals,
        drift=advisor.drift(pd.concat(each.sample for each in notes)),
        blank_columns=[name for name in notes[0].blank if all(name in x.blank for x in notes)],
        blank_ids=totals.rows - len(hashes),
        repeated_ids=_name(hashes[1:][hashes[1:] == hashes[:-1]], parts(), playbook),
        is_marked=bool(mark),
    )


class _Notes(NamedTuple):
    """The little that is kept of a part once it is written."""

    tally: Tally
    sample: pd.DataFrame
    blank: list[str]
    id_hashes: NDArray[np.uint64]

    @classmethod
    def of(cls, part: pd.DataFrame, table: pd.DataFrame, playbook: Playbook) -> "_Notes":
        sample = part.take(np.arange(0, len(part), len(part) // _SAMPLED_A_PART + 1))
        hashes = _hashes(table[playbook.id].dropna())
        return cls(Tally.of(table, playbook), sample, blank_columns(part, playbook), hashes)


def _hashes(ids: pd.Series) -> NDArray[np.uint64]:
    return pd.util.hash_array(ids.to_numpy(object), categorize=False)


def _name(
    repeated: NDArray[np.uint64], parts: Iterator[pd.DataFrame], playbook: Playbook
) -> list[str]:
    """Read the file again, if need be, for the ids that have these hashes."""
    named: dict[str, None] = {}
    while repeated.size and len(named) < _MOST_NAMED and (part := next(parts, None)) is not None:
        ids = named_column(part, playbook.id).dropna()
        named |= dict.fromkeys(ids[np.isin(_hashes(ids), repeated)].unique()[:_MOST_NAMED])
    return [*named][:_MOST_NAMED]
