"""Writes a table whole or not at all, with text that a spreadsheet will take as text."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ...catalog import CarreError
from ..files import replacing

MOST_SHEET_ROWS = 1_048_575

# A signed number, such as a telephone number used as an id, runs nothing and is left alone.
_FORMULA = r"(?s)^(?:[=@\t\r]|[-+].*[^0-9. ])"
DEFUSED = r"^'([-+=@])"
"""Finds the apostrophe that kept a written value from being a formula."""


def write_table(frame: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Write a table as CSV, TSV, XLSX, Parquet or JSON Lines, by the ending of `path`."""
    write = writer_for(Path(path), rows=len(frame))
    with replacing(Path(path)) as scratch:
        objects = [
            name for name, kind in frame.dtypes.items() if pd.api.types.is_object_dtype(kind)
        ]
        write(frame.astype(dict.fromkeys(objects, "str")), scratch)


def writer_for(path: Path, *, rows: int = 0) -> Callable[[pd.DataFrame, Path], object]:
    """Give the writer for a file's ending. Calling it early refuses a bad name before any work."""
    match path.suffix.lower():
        case ".csv":
            return lambda frame, to: _write_delimited(frame, to, ",")
        case ".tsv":
            return lambda frame, to: _write_delimited(frame, to, "\t")
        case ".parquet":
            return lambda frame, to: frame.to_parquet(to, index=False)
        case ".jsonl":
            return _write_json_lines
        case ".xlsx" if rows <= MOST_SHEET_ROWS:
            return _write_workbook
        case ".xlsx":
            raise CarreError(f"A sheet holds {MOST_SHEET_ROWS:,} rows. Write CSV or Parquet.")
    raise CarreError(f"Cannot write {path}: end it in .csv, .tsv, .xlsx, .parquet or .jsonl.")


def _write_delimited(frame: pd.DataFrame, path: Path, separator: str) -> None:
    table = pa.table(
        [pa.array(_defuse(cells)) for _, cells in frame.items()],
        names=_defuse(frame.columns.to_series().astype("str")).tolist(),
    )
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(delimiter=separator))


def _defuse(cells: pd.Series) -> pd.Series:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if pd.api.types.is_numeric_dtype(cells):
        return cells
    text = cells.astype("str")
    suspects = text.str.slice(stop=1).isin([*"=@\t\r+-"])
    return text.mask(text.str.contains(_FORMULA), "'" + text) if suspects.any() else text


def _write_json_lines(frame: pd.DataFrame, path: Path) -> None:
    frame.to_json(path, orient="records", lines=True, double_precision=15, date_format="iso")


def _write_workbook(frame: pd.DataFrame, path: Path) -> None:
    from xlsxwriter import Workbook

    with Workbook(path, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet("carre")
        # Left to itself the sheet would turn some text into formulas and links.
        sheet.add_write_handler(str, lambda self, *cell: self.write_string(*cell))
        sheet.add_write_handler(int, _write_whole_number)
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, max(frame.shape[1] - 1, 0), 20)
        sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True}))
        cells = frame.astype(object).where(frame.notna(), None)
        for number, row in enumerate(cells.itertuples(index=False), start=1):
            sheet.write_row(number, 0, row)


def _write_whole_number(sheet: Any, row: int, column: int, number: int, *style: Any) -> Any:
    """A sheet keeps 15 digits of a number, so a longer one, such as an id, goes in as text."""
    return sheet.write_string(row, column, str(number), *style) if abs(number) >= 10**15 else None
