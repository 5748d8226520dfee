"""Opens each kind of file, and finds the table in it below any title rows."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ...catalog import CarreError
from ...catalog.errors import quote, suggest
from ...catalog.loading import decode
from ...catalog.spelling import fold, fold_name

# The comma loses a tie, since it also turns up in titles and in numbers.
_SEPARATORS = "\t;|,"
_HEAD_ROWS = 50
_HEAD_CHARACTERS = 1 << 20

_TOTAL = re.compile(r"((grand |sub)?totals?|sum|average)\W*(\(.*\))?")

Rows = Sequence[Sequence[Any]]


@dataclass(frozen=True)
class RawTable:
    """A table as its file holds it."""

    frame: pd.DataFrame
    separator: str | None = None


def open_table(path: Path, expected: frozenset[str], sheet: str | None) -> RawTable:
    """Read a file by its ending.

    Args:
        path: The file.
        expected: Folded column names, which help to tell the header from the rows around it.
        sheet: The sheet of a workbook.
    """
    match path.name.lower().removesuffix(".gz").rpartition(".")[2]:
        case "parquet" | "pq":
            frame = pd.read_parquet(path)
            return RawTable(frame.reset_index(drop=not any(frame.index.names)))
        case "xlsx" | "xlsm" | "xls" | "ods":
            return RawTable(_open_workbook(path, expected, sheet))
        case "jsonl" | "ndjson":
            return RawTable(_open_json_lines(_text(path)))
        case "json" | "zip" as ending:
            raise CarreError(f"{ending} files are not read. Use CSV, XLSX, Parquet or JSON Lines.")
        case _:
            return _open_delimited(_text(path), expected)


def is_total(label: object) -> bool:
    """Tell whether the first cell of a row marks it as a sum of the others."""
    return bool(_TOTAL.fullmatch(fold(label)))


def _text(path: Path) -> str:
    with pa.input_stream(path, "gzip" if path.suffix.lower() == ".gz" else None) as stream:
        text = decode(stream.read())
    if not text or text.isspace():
        raise CarreError("it is empty.")
    if text.startswith(("PK\x03\x04", "PAR1")):
        raise CarreError("it holds a workbook or Parquet, not text. Correct the file's ending.")
    return text


def _open_json_lines(text: str) -> pd.DataFrame:
    records = []
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        try:
            records += [] if line.isspace() else [{**json.loads(line)}]
        except (ValueError, TypeError):
            raise CarreError(f"line {number} is not a JSON object: {quote(line)}.") from None
    return pd.DataFrame(records, dtype=object)


def _open_workbook(path: Path, expected: frozenset[str], sheet: str | None) -> pd.DataFrame:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            if sheet is not None and sheet not in book.sheet_names:
                hint = suggest(sheet, book.sheet_names)
                raise CarreError(f"it has no sheet {quote(sheet)}. {hint}")
            names = book.sheet_names if sheet is None else [sheet]
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
                for name in names
            }
    except CalamineError as error:
        raise CarreError(f"it is not a workbook that can be opened ({error}).") from error
    rows = _data_sheet({name: rows for name, rows in sheets.items() if rows}, expected)
    top = _header_row(rows[:_HEAD_ROWS], expected)
    return pd.DataFrame(rows[top + 1 :], columns=pd.Index(rows[top]), dtype=object)


def _data_sheet(sheets: dict[str, Rows], expected: frozenset[str]) -> Rows:
    """Pick the sheet with the expected columns or else the largest, unless it has a twin."""
    if not sheets:
        raise CarreError("it is empty.")
    headers = {
        name: {*map(fold_name, rows[_header_row(rows[:_HEAD_ROWS], expected)])}
        for name, rows in sheets.items()
    }
    best = max(sheets, key=lambda name: (len(headers[name] & expected), len(sheets[name])))
    shared = headers[best] & expected
    wanted = shared if len(shared) > 1 else headers[best]
    twins = [quote(name) for name in sheets if wanted <= headers[name]]
    if len(twins) > 1:
        raise CarreError(f"the sheets {', '.join(twins)} have the same columns. Pass --sheet.")
    return sheets[best]


def _open_delimited(text: str, expected: frozenset[str]) -> RawTable:
    head = text[:_HEAD_CHARACTERS]
    separator = max(_SEPARATORS, key=lambda each: _regularity(_split(head, each)[0]))
    rows, starts = _split(head, separator)
    top = _header_row(rows, expected)
    body = text[starts[top] :]
    if f'{separator} "' in head:
        # Arrow has no option for a space before an opening quote; Python's reader has.
        tidy = io.StringIO()
        csv.writer(tidy, delimiter=separator).writerows(_reader(io.StringIO(body), separator))
        body = tidy.getvalue()
    frame = _parse(body, separator, len(rows[top])).slice(1).to_pandas()
    frame.columns = pd.Index(rows[top])
    return RawTable(frame, separator)


def _parse(body: str, separator: str, width: int) -> pa.Table:
    """Read every cell as text, the header too, so that ids keep their leading zeros."""
    ragged: list[Any] = []

    def set_aside(row: Any) -> str:
        filled = row.text.strip(f'{separator} \t\x1a"')
        if filled and not is_total(filled.partition(separator)[0]):
            ragged.append(row)
        return "error" if ragged else "skip"

    names = [str(position) for position in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(f"{body}\n".encode()),
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 22),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, invalid_row_handler=set_aside
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        if not ragged:
            raise
        raise CarreError(
            f"the header has {width} fields, but the row {quote(ragged[0].text)} has "
            f"{ragged[0].actual_columns}. Look there for a cut line, a note that is not data, or "
            f"a stray {separator!r} or quote."
        ) from None
    if '"' in body and max(body.count("\n"), body.count("\r")) > table.num_rows:
        _refuse_swallowed_rows(table, separator)
    return table


def _refuse_swallowed_rows(table: pa.Table, separator: str) -> None:
    """A stray quote turns the rows up to the next one into a single cell, without any error."""
    for column in table.columns:
        cells = column.to_pandas()
        for cell in cells[cells.str.contains("[\r\n]")]:
            lines = sum(bool(line.strip()) for line in cell.splitlines())
            if lines > 1 and cell.count(separator) >= (lines - 1) * max(table.num_columns - 1, 1):
                raise CarreError(f"a quote is never closed, just before {quote(cell)}.")


def _reader(stream: io.StringIO, separator: str) -> Any:
    return csv.reader(stream, delimiter=separator, skipinitialspace=True)


def _split(head: str, separator: str) -> tuple[Rows, list[int]]:
    """Give the first rows, and the offset at which each starts."""
    stream = io.StringIO(head, newline="")
    rows, starts = [], [0]
    try:
        for row in islice(_reader(stream, separator), _HEAD_ROWS):
            rows.append(row)
            starts.append(stream.tell())
    except csv.Error:
        # Under a wrong separator a quote can swallow the file. The rows before it still count.
        pass
    return rows or [[""]], starts


def _regularity(rows: Rows) -> tuple[int, int]:
    """Score a separator by how many rows it cuts to one width, and then by that width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _header_row(rows: Rows, expected: frozenset[str]) -> int:
    """Find the first row that has most expected names, or else is about as full as any."""
    names = [{*map(fold_name, row)} - {""} for row in rows]
    filled = [sum(bool(str(cell).strip()) for cell in row) for row in rows]
    enough = max(filled) * 2 / 3
    return max(range(len(rows)), key=lambda at: (len(names[at] & expected), filled[at] >= enough))
