"""Prescribes from file to file, on all cores, holding only a few parts in memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..catalog import CarreError, Playbook
from .advisor import Advisor
from .batches import Progress
from .parallel import in_order
from .stages import Candidates
from .summary import Summary, Tally
from .tables.book import blank_columns, named_column
from .tables.numbers import Mark
from .tables.reading import read_parts
from .tables.writing import refuse_an_input, table_writer

_MOST_NAMED = 13
_SAMPLED_A_PART = 1_000


@dataclass(frozen=True)
class FileSummary:
    """The totals of a file, and what is doubtful about it."""

    totals: Summary
    drift: list[str]
    blank_columns: list[str]
    blank_ids: int
    repeated_ids: list[str]
    """The first few ids that stand on more than one row."""


def prescribe_file(
    advisor: Advisor,
    source: str | PathLike[str],
    output: str | PathLike[str],
    *,
    explain: bool = True,
    candidates: Candidates | None = None,
    sheet: str | None = None,
    decimal: Mark | None = None,
    progress: Progress | None = None,
) -> FileSummary:
    """Do what `read_table`, `prescribe` and `write_table` would, for a file of any length.

    CSV, TSV and Parquet are read a part at a time. The output appears whole or not at all.
    """
    playbook, output = advisor.playbook, Path(output)
    refuse_an_input(output, Path(source))

    def parts() -> Iterator[pd.DataFrame]:
        return read_parts(source, playbook, sheet=sheet, decimal=decimal)

    with table_writer(output) as writer:

        def work(part: pd.DataFrame) -> tuple[Any, ...]:
            table = advisor.prescribe(part, explain=explain, candidates=candidates)
            ids = table[playbook.id].dropna()
            return part, writer.encode(table), Tally.of(table, playbook), _hashes(ids)

        blank = [*playbook.inputs]
        tallies, hashes, sample, rows = [], [], [], 0
        for part, encoded, tally, hashed in in_order(work, parts()):
            writer.write(encoded)
            blank = blank and [name for name in blank_columns(part, playbook) if name in blank]
            tallies.append(tally)
            hashes.append(hashed)
            sample.append(part.take(np.arange(0, len(part), len(part) // _SAMPLED_A_PART + 1)))
            rows += len(part)
            if progress:
                progress(len(part))
        if not rows:
            raise CarreError(f"{source} has a header but no rows.")
    every = np.concatenate(hashes)
    every.sort()
    repeated = _name(every[1:][every[1:] == every[:-1]], parts(), playbook)
    return FileSummary(
        Tally.total(tallies, advisor),
        advisor.drift(pd.concat(sample)),
        blank,
        rows - len(every),
        repeated,
    )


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
