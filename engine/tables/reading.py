"""Reads a table as people really save it."""

import csv
import re
from collections.abc import Collection
from os import PathLike
from pathlib import Path

import pandas as pd
import pyarrow as pa

from ...catalog import CarreError, Number, Playbook
from ...catalog.errors import quote
from ...catalog.spelling import fold_name, is_blank
from .book import find_header, named_column
from .cells import as_ids, as_text
from .formats import is_total, open_table
from .numbers import Mark, decimal_marks, plain_form, readings
from .writing import DEFUSED

_SAMPLE = 1_000
_ID_HEADER = re.compile(r"(\b|_)id$|I[dD]$")
# Three digits after a point might be thousands.
_UNMISTAKABLE = r"^-?[0-9]+(\.([0-9]{1,2}|[0-9]{4,}))?$"
# A leading zero or a sixteenth digit would be lost in a number.
_LOSSLESS = r"^-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?$"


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
    path = Path(path)
    if not path.is_file():
        raise CarreError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
    playbook = Playbook.load(playbook) if isinstance(playbook, str) else playbook
    expected = [playbook.id, *playbook.inputs] if playbook else []
    expected += expecting
    try:
        raw = open_table(path, frozenset(map(fold_name, expected)), sheet)
        frame = _tidy(raw.frame)
        if playbook and (header := find_header(frame.columns, playbook.id)) is not None:
            frame[header] = as_ids(frame[header]).str.replace(DEFUSED, r"\1", regex=True)
        numeric = [
            at
            for at in range(frame.shape[1])
            if numbers and _holds_numbers(frame.iloc[:, at], playbook)
        ]
        _convert_numbers(frame, numeric, decimal, semicolons=raw.separator == ";")
    except (CarreError, OSError, csv.Error, pa.ArrowException) as error:
        raise CarreError(f"Cannot read {path}: {error}") from error
    return frame


def read_ids(path: Path, header: str) -> list[str]:
    """Read the ids under a header, or else a single column of them, which needs no header."""
    frame = read_table(path, expecting=[header], numbers=False)
    if frame.shape[1] == 1 and find_header(frame.columns, header) is None:
        return [as_text(frame.columns[0]), *as_ids(frame.iloc[:, 0]).dropna()]
    return as_ids(named_column(frame, header)).dropna().tolist()


def _tidy(frame: pd.DataFrame) -> pd.DataFrame:
    """Trim headers and text, and drop what holds no data: empty rows and columns, and a total."""
    headers = [str(header).strip() for header in frame.columns]
    columns = {at: _tidy_column(frame.iloc[:, at]) for at in range(len(headers))}
    kept = {at: cells for at, cells in columns.items() if headers[at] or cells.notna().any()}
    frame = pd.DataFrame(kept).dropna(how="all")
    frame.columns = pd.Index([headers[at] for at in kept])
    if len(frame):
        last = frame.iloc[-1]
        if last.hasnans and is_total(last.dropna().iloc[0]):
            frame = frame.iloc[:-1]
    return frame.reset_index(drop=True)


def _tidy_column(cells: pd.Series) -> pd.Series:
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
    if not isinstance(cells.dtype, pd.StringDtype):
        return False
    if playbook:
        numbers = (column for column in playbook.columns if isinstance(column, Number))
        return fold_name(cells.name) in {fold_name(column.name) for column in numbers}
    sample = [cell for cell in cells.dropna().head(_SAMPLE).unique() if not is_blank(cell)]
    is_numeric = sum(bool(readings(cell)) for cell in sample) > len(sample) / 2
    return is_numeric and not _ID_HEADER.search(str(cells.name))


def _convert_numbers(
    frame: pd.DataFrame, positions: list[int], decimal: Mark | None, *, semicolons: bool
) -> None:
    """Convert columns in place, settling `1,234` by the other numbers in the column or the file."""
    surveys = {at: _survey(frame.iloc[:, at]) for at in positions}
    in_file = {mark for _, marks in surveys.values() for mark in marks}
    # Semicolons are what spreadsheets use where the comma is the decimal mark.
    by_default = {".", ","} if semicolons else {"."}
    for at, (irregular, marks) in surveys.items():
        cells = frame.iloc[:, at]
        possible = marks or in_file or by_default
        mark = decimal or (None if len(possible) > 1 else "," if "," in possible else ".")
        if irregular:
            plain = {cell: _rewrite(cell, mark, cells.name) for cell in irregular}
            rows = cells.isin(irregular)
            cells = cells.mask(rows, cells[rows].map(plain).astype("str"))
        frame.isetitem(at, _as_numbers(cells).array)


def _survey(cells: pd.Series) -> tuple[list[str], set[Mark]]:
    """List the distinct cells that need a closer look, and the decimal marks in evidence."""
    regular = cells.str.match(_UNMISTAKABLE)
    irregular = cells[~regular].dropna().unique().tolist()
    with_point = cells[regular & cells.str.contains(".", regex=False)].head(1).tolist()
    return irregular, decimal_marks(irregular + with_point)


def _rewrite(cell: str, decimal: Mark | None, header: object) -> str | None:
    if is_blank(cell):
        return None
    plain = plain_form(cell, decimal)
    if plain is None and (found := readings(cell)):
        raise CarreError(
            f"{quote(cell)} under {header} could be {' or '.join(found.values())}. "
            "Pass --decimal . or --decimal , to say which mark starts the decimals."
        )
    return plain or cell


def _as_numbers(cells: pd.Series) -> pd.Series:
    """Convert a column unless that would lose a digit, or a cell that is no number."""
    if not (cells.str.match(_LOSSLESS) | cells.isna()).all():
        return cells
    is_whole = not cells.hasnans and not cells.str.contains(".", regex=False).any()
    return cells.astype("float64[pyarrow]").astype("int64" if is_whole else "float64")
