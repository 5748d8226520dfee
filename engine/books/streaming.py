"""Prescribes from file to file, on all cores, holding only a few parts in memory."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ...catalog import Playbook
from ..advisor import Advisor
from ..deciding import Candidates, Progress
from ..history import is_plain
from ..standing import Register
from ..system import in_order, replacing
from ..tables import (
    NOBODY,
    Hashes,
    Ids,
    Location,
    Mark,
    Source,
    Writer,
    as_ids,
    blank_columns,
    named_column,
    opener_for,
    read_parts,
    refuse_an_input,
)
from .sending import Rewriter, Sender
from .summary import Summary, Tally

if TYPE_CHECKING:
    from ..ledger import Ledger

_MOST_NAMED = 100
_READ_EARLY = 6
_PART_ROWS = 131_072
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
    wording: dict[str, int]
    """How many explanations each writer worded, if there was a rewriter."""
    as_of: str | None
    """The date of a dated export."""
    notes: list[str]


def prescribe_file(
    advisor: Advisor,
    source: Source | Location,
    output: str | PathLike[str],
    *,
    explain: bool = True,
    candidates: Candidates | None = None,
    ledger: "Ledger | None" = None,
    rewriter: Rewriter | None = None,
    sheet: str | None = None,
    decimal: Mark | None = None,
    progress: Progress | None = None,
) -> FileSummary:
    """Do what `read_table`, `prescribe_table` and `write_table` would, for a file of any length.

    CSV, TSV and Parquet are read a part at a time. The output appears whole or not at all.
    """
    playbook, output = advisor.playbook, Path(output)
    source = Source.of(source, sheet=sheet, decimal=decimal)
    refuse_an_input(output, *source.paths)
    opener = opener_for(output)
    export = None if is_plain(source, playbook) else advisor.export(source)

    def parts() -> Iterator[pd.DataFrame]:
        if export is None:
            return read_parts(source.paths[0], playbook, sheet=source.sheet, decimal=source.decimal)
        return (
            export.frame[at : at + _PART_ROWS] for at in range(0, len(export.frame), _PART_ROWS)
        )

    # The first parts are read while the ledger is.
    with ThreadPoolExecutor(1) as pool:
        register, rest = pool.submit(Register.of, ledger, playbook), parts()
        first = [*islice(rest, _READ_EARLY if ledger else 0)]
    sender = Sender(advisor, register.result(), explain, candidates)
    with replacing(output) as scratch:
        with opener(scratch) as writer:
            notes = _write(sender, chain(_emptying(first), rest), writer, progress)
        shared = _shared_ids(notes, parts(), sender)
        # Twins show only once the whole file has been seen, and so does the number of offers.
        twins = NOBODY if sender.register.is_empty else shared.twins
        if len(twins):
            sender = replace(sender, register=Register.of(ledger, playbook, twins=twins))
        if rewriter:
            offers = Tally.total([each.tally for each in notes], advisor).offers
            rewriter.expect(sum(each.customers for each in offers))
        if len(twins) or rewriter:
            with opener(scratch) as writer:
                notes = _write(replace(sender, rewriter=rewriter), parts(), writer, None)

    totals = Tally.total([each.tally for each in notes], advisor)
    spellings = shared.spellings.to_pandas()
    return FileSummary(
        totals=totals,
        drift=advisor.drift(pd.concat(each.sample for each in notes)),
        blank_columns=[name for name in notes[0].blank if all(name in x.blank for x in notes)],
        blank_ids=totals.rows - sum(len(each.id_hashes) for each in notes),
        repeated_ids=spellings[spellings.duplicated()].unique()[:_MOST_NAMED].tolist(),
        wording=dict(sum((each.wording for each in notes), Counter())),
        as_of=export and export.as_of,
        notes=export.notes if export else [],
    )


class _Notes(NamedTuple):
    """The little that is kept of a part once it is written."""

    tally: Tally
    sample: pd.DataFrame
    blank: list[str]
    id_hashes: Hashes
    wording: Counter[Any]


def _write(
    sender: Sender, parts: Iterator[pd.DataFrame], writer: Writer, progress: Progress | None
) -> list[_Notes]:
    playbook = sender.advisor.playbook

    def work(part: pd.DataFrame) -> tuple[Any, _Notes]:
        people = _people(part, playbook)
        table = sender.prescribe(part, people)
        return writer.encode(table), _Notes(
            Tally.of(table, sender.advisor, part),
            part.take(np.arange(0, len(part), len(part) // _SAMPLED_A_PART + 1)),
            blank_columns(part, playbook),
            _hashes(people, sender)[people.spellings.is_valid().to_numpy(zero_copy_only=False)],
            Counter(table["wording"].dropna() if sender.rewriter else ()),
        )

    notes = []
    # A rewriter has threads of its own, and a limit on them.
    for encoded, noted in (map if sender.rewriter else in_order)(work, parts):
        writer.write(encoded)
        notes.append(noted)
        if progress:
            progress(noted.tally.counts["rows"])
    return notes


def _shared_ids(notes: list[_Notes], parts: Iterator[pd.DataFrame], sender: Sender) -> Ids:
    """Read the file again, if need be, for the ids whose hash stands on more than one row."""
    hashes = np.concatenate([each.id_hashes for each in notes])
    hashes.sort()
    shared = pd.Index(np.unique(hashes[1:][hashes[1:] == hashes[:-1]]))
    if shared.empty:
        return NOBODY
    everyone = (_people(part, sender.advisor.playbook) for part in parts)
    found = [
        people.spellings.filter(shared.get_indexer(pd.Index(_hashes(people, sender))) >= 0)
        for people in everyone
    ]
    return Ids(pa.concat_arrays(found).drop_null())


def _emptying(parts: list[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    while parts:
        yield parts.pop(0)


def _people(part: pd.DataFrame, playbook: Playbook) -> Ids:
    return Ids(as_ids(named_column(part, playbook.id)))


def _hashes(people: Ids, sender: Sender) -> Hashes:
    """Keys take time to work out, and twins matter only if the ledger says something."""
    return people.spelling_hashes if sender.register.is_empty else people.hashes
