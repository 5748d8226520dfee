"""Reads a table as people really save it."""

import csv
import re
from collections.abc import Collection, Iterator
from os import PathLike
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pandas.api.types import is_string_dtype

from ...catalog import CarreError, Category, Number, Playbook
from ...catalog.playbook import ROW_NUMBER
from ...catalog.spelling import fold_name, is_blank
from ..system import ahead
from .book import find_header
from .cells import as_ids, as_text
from .conversion import Converter
from .formats import Wanted, open_table
from .headers import is_total
from .numbers import Mark, readings
from .writing import restored

_SAMPLE = 1_000
_ID_HEADER = re.compile(r"(\b|_)id$|I[dD]$")


def read_table(
    path: str | PathLike[str],
    playbook: Playbook | str | None = None,
    *,
    sheet: str | None = None,
    decimal: Mark | None = None,
    expecting: Collection[str] = (),
    numbers: bool = True,
) -> pd.DataFrame:
    """Read a CSV, TSV, XLSX, Parquet or JSON Lines file, gzipped or not.

    The separator, encoding, header row, sheet and decimal mark are worked out from the file.
    Columns of numbers become numbers; ids and everything else stay text.

    Args:
        path: The file.
        playbook: Says which columns to look for, and which of them are numbers.
        sheet: The sheet to read, when several hold the same columns.
        decimal: The decimal mark, when no number in the file gives it away.
        expecting: Headers that mark the right sheet and header row, besides the playbook's.
        numbers: False leaves text as it is, even where it spells numbers.

    Raises:
        CarreError: If the file cannot be read or can be read in two ways. It names the cause.
    """
    playbook = None if playbook is None else Playbook.of(playbook)
    names = [playbook.id, *playbook.inputs, *expecting] if playbook else expecting
    wanted = Wanted(_folded(*names), sheet=sheet)
    [frame] = read_file(Path(path), playbook, wanted, decimal, numbers)
    return frame


def read_parts(
    path: str | PathLike[str],
    playbook: Playbook,
    *,
    sheet: str | None = None,
    decimal: Mark | None = None,
    whole: bool = False,
) -> Iterator[pd.DataFrame]:
    """Read a playbook's table in parts, with its categories as categoricals.

    The index runs on from part to part, and so do row numbers that stand in for ids.
    """
    categories = (each.name for each in playbook.columns if isinstance(each, Category))
    wanted = Wanted(
        expected=_folded(playbook.id, *playbook.inputs),
        repetitive=_folded(playbook.target.column, *categories),
        sheet=sheet,
        whole=whole,
    )
    for part in read_file(Path(path), playbook, wanted, decimal):
        if part.empty:
            raise CarreError(f"{path} has a header but no rows.")
        if playbook.id == ROW_NUMBER and find_header(part.columns, ROW_NUMBER) is None:
            part[ROW_NUMBER] = part.index + 1
        yield part


def read_file(
    path: Path,
    playbook: Playbook | None,
    wanted: Wanted,
    decimal: Mark | None,
    numbers: bool = True,
) -> Iterator[pd.DataFrame]:
    """Give a file's table, in one part or more."""
    if not path.is_file():
        raise CarreError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
    try:
        parts, separator = open_table(path, wanted)
        convert = Converter(decimal, semicolons=separator == ";") if numbers else None
        yield from cleaned(parts if wanted.whole else ahead(parts), playbook, convert)
    except (CarreError, OSError, UnicodeError, csv.Error, pa.ArrowException) as error:
        raise CarreError(f"Cannot read {path}: {error}") from error


def cleaned(
    parts: Iterator[pd.DataFrame], playbook: Playbook | None, convert: Converter | None
) -> Iterator[pd.DataFrame]:
    """Tidy the parts of a table, and make numbers of the columns that hold them."""
    # Unnamed columns may be empty in one part and not the next, and no playbook can use them.
    tidied, done = (_tidy(each, keep_unnamed=not playbook) for each in parts), 0
    for frame in _without_total(tidied):
        if playbook and (header := find_header(frame.columns, playbook.id)) is not None:
            frame[header] = restored(as_ids(frame[header]))
        if convert:
            positions = range(frame.shape[1])
            convert(frame, [at for at in positions if _holds_numbers(frame.iloc[:, at], playbook)])
        frame.index = pd.RangeIndex(done, done + len(frame))
        done += len(frame)
        yield frame


def _folded(*names: str) -> frozenset[str]:
    return frozenset(map(fold_name, names))


def _without_total(parts: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """Give the parts that have rows, less a last row of totals, or else one empty part."""
    held, is_first = next(parts), True
    for part in filter(len, parts):
        if len(held):
            yield held
            is_first = False
        held = part
    if len(held) and (last := held.iloc[-1]).hasnans and is_total(last.dropna().iloc[0]):
        held = held.iloc[:-1]
    if len(held) or is_first:
        yield held


def _tidy(frame: pd.DataFrame, *, keep_unnamed: bool) -> pd.DataFrame:
    """Trim headers and text, and drop empty rows and empty unnamed columns."""
    headers = [str(header).strip() for header in frame.columns]
    columns = {at: _tidy_column(frame.iloc[:, at]) for at in range(len(headers))}
    kept = {at: x for at, x in columns.items() if headers[at] or (keep_unnamed and x.notna().any())}
    frame = pd.DataFrame(kept, copy=False)
    if all(cells.hasnans for cells in kept.values()):
        frame = frame.dropna(how="all")
    frame.columns = pd.Index([headers[at] for at in kept])
    return frame


def _tidy_column(cells: pd.Series) -> pd.Series:
    levels = getattr(cells.dtype, "categories", None)
    if levels is not None and is_string_dtype(levels):
        empty = levels[levels.str.strip() == ""]
        return cells.cat.remove_categories(empty) if len(empty) else cells
    if cells.dtype == object:
        cells = cells.mask(cells.isin(["", " "]))
        if pd.api.types.infer_dtype(cells) in {"floating", "integer", "mixed-integer-float"}:
            return pd.Series(pd.to_numeric(cells.convert_dtypes()))
        cells = cells.map(_unmistakable_text, na_action="ignore").astype("str")
    if not isinstance(cells.dtype, pd.StringDtype):
        return cells
    cells = cells.str.strip()
    return cells.mask(cells == "")


def _unmistakable_text(cell: object) -> str:
    """Write a typed number so that no decimal comma nearby can turn 56.125 into thousands."""
    text = as_text(cell)
    return f"{text}0" if isinstance(cell, float) and text[-4:-3] == "." else text


def _holds_numbers(cells: pd.Series, playbook: Playbook | None) -> bool:
    """Tell whether a column of text should be a column of numbers."""
    if not is_string_dtype(getattr(cells.dtype, "categories", cells)):
        return False
    if playbook:
        numbers = (column for column in playbook.columns if isinstance(column, Number))
        return fold_name(cells.name) in {fold_name(column.name) for column in numbers}
    sample = [cell for cell in cells.dropna().head(_SAMPLE).unique() if not is_blank(cell)]
    is_numeric = sum(bool(readings(cell)) for cell in sample) > len(sample) / 2
    return is_numeric and not _ID_HEADER.search(str(cells.name))
