"""Opens each kind of file, and finds the table in it below any title rows."""

import io
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ...catalog import CarreError
from ...catalog.errors import quote, suggest
from ...catalog.spelling import fold_name
from .delimited import Delimited
from .headers import Rows, header_row
from .text import TextFile

_Cell = tuple[int, int]

_PART_ROWS = 131_072
_NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
_KINDS = {
    **dict.fromkeys(["parquet", "pq"], "parquet"),
    **dict.fromkeys(["xlsx", "xlsm", "xls", "ods"], "workbook"),
    **dict.fromkeys(["jsonl", "ndjson"], "json lines"),
    "json": "json",
    "zip": "zip",
}
_READ = {"parquet", "workbook", "json lines"}


@dataclass(frozen=True)
class Wanted:
    """What is known of a table before it is opened. Names are folded."""

    expected: frozenset[str]
    """Names that help to tell the header from the rows around it."""
    repetitive: frozenset[str] = frozenset()
    """Columns that may come as categoricals, which is quicker."""
    sheet: str | None = None
    whole: bool = True


def open_table(path: Path, wanted: Wanted) -> tuple[Iterator[pd.DataFrame], str | None]:
    """Give a table as its file holds it, in one part or more, and its separator if it has one."""
    match _kind(path):
        case "parquet":
            return _open_parquet(path, wanted), None
        case "workbook":
            return iter([_open_workbook(path, wanted.expected, wanted.sheet)]), None
        case "json lines":
            return iter([_open_json_lines(TextFile(path).read())]), None
        case "delimited":
            table = Delimited(path, wanted.expected)
            return table.parts(wanted.repetitive, whole=wanted.whole), table.separator
        case other:
            raise CarreError(f"{other} files are not read. Use CSV, XLSX, Parquet or JSON Lines.")


def is_a_table(path: Path) -> bool:
    """Tell by its name whether a file of a folder holds a table."""
    ending = path.name.lower().removesuffix(".gz").rpartition(".")[2]
    is_known = ending in {"csv", "tsv", "txt"} or _kind(path) in _READ
    return is_known and not path.name.startswith((".", "~$", "_"))


def is_parquet(path: Path) -> bool:
    """Tell whether a file is read as Parquet."""
    return _kind(path) == "parquet"


def is_delimited(path: Path) -> bool:
    """Tell whether a file is read as CSV or its kin."""
    return _kind(path) == "delimited"


def only_headers(path: Path) -> list[str] | None:
    """Give the headers of a file that holds one table and nothing else, reading little of it."""
    from pyarrow import parquet
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        match _kind(path):
            case "parquet":
                return parquet.read_schema(path).names
            case "workbook":
                with CalamineWorkbook.from_path(path) as book:
                    [name] = book.sheet_names
                    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                    return [*map(str, sheet.to_python(nrows=1)[0])]
            case "json lines":
                return [*json.loads(TextFile(path).head.partition("\n")[0])]
            case _:
                table = Delimited(path, frozenset())
                return None if table.has_titles else [*table.headers]
    except (ValueError, LookupError, TypeError, OSError, CalamineError):
        return None


def refuse_several_sheets(path: Path, sheet: str | None) -> None:
    """Refuse a workbook with rows on several sheets, where none of them may be passed over."""
    from python_calamine import CalamineError, CalamineWorkbook

    if sheet is None and _kind(path) == "workbook":
        # `open_table` says what is wrong with one that cannot be opened.
        with suppress(CalamineError, OSError), CalamineWorkbook.from_path(path) as book:
            sheets = (book.get_sheet_by_name(x, load_merged_cells=False) for x in book.sheet_names)
            if len(filled := [quote(each.name) for each in sheets if each.height]) > 1:
                raise CarreError(
                    f"{path} has the sheets {', '.join(filled)}. Pass --sheet for each."
                )


def _kind(path: Path) -> str:
    return _KINDS.get(path.name.lower().removesuffix(".gz").rpartition(".")[2], "delimited")


def _open_parquet(path: Path, wanted: Wanted) -> Iterator[pd.DataFrame]:
    try:
        yield from _parquet_parts(path, wanted)
    except (ValueError, LookupError, TypeError) as error:
        raise CarreError(f"it is not Parquet that can be opened ({error}).") from error


def _parquet_parts(path: Path, wanted: Wanted) -> Iterator[pd.DataFrame]:
    from pyarrow import parquet

    schema = parquet.read_schema(path)
    repetitive = [name for name in schema.names if fold_name(name) in wanted.repetitive]
    # pandas stores an evenly spaced index as its two ends, which no part could be given.
    indexes = (schema.pandas_metadata or {}).get("index_columns", ())
    is_whole = wanted.whole or any(isinstance(each, dict) and each["name"] for each in indexes)
    with parquet.ParquetFile(
        path, read_dictionary=repetitive, pre_buffer=False, buffer_size=1 << 20
    ) as file:
        is_whole |= file.metadata.num_rows <= _PART_ROWS
        for part in [file.read()] if is_whole else file.iter_batches(_PART_ROWS):
            part.validate(full=True)
            part = pa.table(
                [*map(_plain_decimals, part.columns)], part.schema.names
            ).replace_schema_metadata(part.schema.metadata)
            # Beside a null, pandas would make floats of whole numbers, and spoil a long id.
            has_gaps = any(x.null_count and x.type in _NULLABLE for x in part.columns)
            frame = part.to_pandas(types_mapper=_NULLABLE.get if has_gaps else None)
            yield frame.reset_index(drop=not any(frame.index.names))


def _plain_decimals(column: Any) -> Any:
    """Make a warehouse's decimals whole numbers if they all are, and otherwise floats."""
    if not pa.types.is_decimal(column.type):
        return column
    for kind in (pa.int64(), pa.decimal256(76, 0)):
        with suppress(pa.ArrowInvalid):
            whole = column.cast(kind)
            return whole if kind == pa.int64() else whole.cast(pa.large_string())
    # By way of text, 29.85 becomes the same float as it would from a CSV file.
    return column.cast(pa.string()).cast(pa.float64())


def _open_json_lines(text: str) -> pd.DataFrame:
    records = []
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        try:
            records += [] if line.isspace() else [{**json.loads(line)}]
        except (ValueError, TypeError, RecursionError):
            raise CarreError(f"line {number} is not a JSON object: {quote(line)}.") from None
    return pd.DataFrame(records, dtype=object)


def _open_workbook(path: Path, expected: frozenset[str], sheet: str | None) -> pd.DataFrame:
    from python_calamine import CalamineError, CalamineWorkbook

    merges = path.suffix.lower() != ".ods"
    try:
        with CalamineWorkbook.from_path(path) as book:
            if sheet is not None and sheet not in book.sheet_names:
                hint = suggest(sheet, book.sheet_names)
                raise CarreError(f"it has no sheet {quote(sheet)}. {hint}")
            names = book.sheet_names if sheet is None else [sheet]
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=merges) for name in names
            }
    except CalamineError as error:
        raise CarreError(f"it is not a workbook that can be opened ({error}).") from error
    filled = {name: rows for name, each in sheets.items() if (rows := each.to_python())}
    name = _data_sheet(filled, expected)
    rows, top = filled[name], header_row(filled[name], expected)
    if merges:
        _fill_merged(rows, top, sheets[name].merged_cell_ranges, sheets[name].start or (0, 0))
    return pd.DataFrame(rows[top + 1 :], columns=pd.Index(rows[top]), dtype=object)


def _fill_merged(
    rows: list[list[Any]], top: int, merged: list[tuple[_Cell, _Cell]], origin: _Cell
) -> None:
    """Give a cell that is merged down a column to each row that it spans."""
    for (first, column), (last, _) in merged:
        spanned, at = rows[first - origin[0] : last - origin[0] + 1], column - origin[1]
        if first - origin[0] > top and 0 <= at < len(rows[top]):
            for row in spanned:
                row[at] = spanned[0][at]


def _data_sheet(sheets: Mapping[str, Rows], expected: frozenset[str]) -> str:
    """Pick the sheet with the expected columns or else the largest, unless it has a twin."""
    if not sheets:
        raise CarreError("it is empty.")
    headers = {
        name: {*map(fold_name, rows[header_row(rows, expected)])} for name, rows in sheets.items()
    }
    best = max(sheets, key=lambda name: (len(headers[name] & expected), len(sheets[name])))
    shared = headers[best] & expected
    wanted = shared if len(shared) > 1 else headers[best]
    twins = [quote(name) for name in sheets if wanted <= headers[name]]
    if len(twins) > 1:
        raise CarreError(f"the sheets {', '.join(twins)} have the same columns. Pass --sheet.")
    return best
