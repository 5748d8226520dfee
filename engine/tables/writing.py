"""Writes a table whole or not at all, with text that a spreadsheet will take as text."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ...catalog import CarreError
from ..system import ahead, in_order, replacing

MOST_SHEET_ROWS = 1_048_575

_PART_ROWS = 131_072
# A signed number, such as a telephone number used as an id, runs nothing and is left alone.
_FORMULA = r"(?s)^(?:[=@\t\r]|[-+].*[^0-9. ])"


class Writer(NamedTuple):
    """Takes a table in parts. Any thread may `encode` one, and they are written in order."""

    encode: Callable[[pd.DataFrame], Any]
    write: Callable[[Any], object]


def write_table(frame: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Write a table as CSV, TSV, XLSX, Parquet or JSON Lines, by the ending of `path`."""
    refuse_too_many_rows(Path(path), len(frame))
    objects = [name for name, kind in frame.dtypes.items() if pd.api.types.is_object_dtype(kind)]
    frame = frame.astype(dict.fromkeys(objects, "str"))
    parts = (frame.iloc[at : at + _PART_ROWS] for at in range(0, len(frame) or 1, _PART_ROWS))
    with table_writer(Path(path)) as writer:
        for encoded in in_order(writer.encode, parts):
            writer.write(encoded)


def write_parts(parts: Iterable[pd.DataFrame], path: Path) -> int:
    """Write a table that comes in parts, whole or not at all, and count its rows."""
    rows = 0
    with table_writer(path) as writer:
        for part in ahead(iter(parts)):
            refuse_too_many_rows(path, rows := rows + len(part))
            writer.write(writer.encode(part))
    return rows


@contextmanager
def table_writer(path: Path) -> Iterator[Writer]:
    """Give a writer whose file takes the place of `path` if the block ends without an error."""
    opener = opener_for(path)
    with replacing(path) as scratch, opener(scratch) as writer:
        yield writer


def opener_for(path: Path) -> Callable[[Path], AbstractContextManager[Writer]]:
    """Choose a format by a file's ending. Calling it early refuses a bad name before any work."""
    match path.suffix.lower():
        case ".csv":
            return partial(_delimited, separator=",")
        case ".tsv":
            return partial(_delimited, separator="\t")
        case ".parquet":
            return _parquet
        case ".jsonl":
            return _json_lines
        case ".xlsx":
            return _workbook
    raise CarreError(f"Cannot write {path}: end it in .csv, .tsv, .xlsx, .parquet or .jsonl.")


def refuse_an_input(output: Path, *inputs: Path) -> None:
    """Refuse an output that is one of the inputs, under any name."""
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise CarreError(f"{output} is also the input. Choose another name for the output.")


def refuse_too_many_rows(path: Path, rows: int) -> None:
    """Refuse a workbook that a sheet could not hold."""
    if path.suffix.lower() == ".xlsx" and rows > MOST_SHEET_ROWS:
        raise CarreError(f"A sheet holds {MOST_SHEET_ROWS:,} rows. Write CSV or Parquet.")


def restored(ids: pd.Series) -> pd.Series:
    """Take off the apostrophe that kept a written id from being a formula."""
    return (
        ids.str.replace(r"^'([-+=@])", r"\1", regex=True) if ids.str.startswith("'").any() else ids
    )


@contextmanager
def _delimited(path: Path, separator: str) -> Iterator[Writer]:
    def as_text(table: pa.Table, *, header: bool) -> pa.Buffer:
        sink, options = pa.BufferOutputStream(), {"include_header": header, "delimiter": separator}
        pyarrow.csv.write_csv(table, sink, pyarrow.csv.WriteOptions(**options))
        return sink.getvalue()

    def encode(frame: pd.DataFrame) -> tuple[pa.Buffer, pa.Buffer]:
        table = pa.table(
            [pa.array(_defuse(cells)) for _, cells in frame.items()],
            names=_defuse(frame.columns.to_series().astype("str")).tolist(),
        )
        return as_text(table.slice(0, 0), header=True), as_text(table, header=False)

    def write(encoded: tuple[pa.Buffer, pa.Buffer]) -> None:
        header, rows = encoded
        file.writelines([rows] if file.tell() else [header, rows])

    with path.open("wb") as file:
        yield Writer(encode, write)


def _defuse(cells: pd.Series) -> pd.Series:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if pd.api.types.is_numeric_dtype(cells):
        return cells
    text = cells.astype("str")
    # All that could start a formula sorts before the letters, so most columns need no closer look.
    suspects = text[text < "A"].str.slice(stop=1).isin([*"=@\t\r+-"])
    return text.mask(text.str.contains(_FORMULA), "'" + text) if suspects.any() else text


@contextmanager
def _parquet(path: Path) -> Iterator[Writer]:
    from pyarrow import parquet

    opened: list[Any] = []

    def write(table: pa.Table) -> None:
        if not opened:
            opened.append(stack.enter_context(parquet.ParquetWriter(path, table.schema)))
        opened[0].write_table(table)

    with ExitStack() as stack:
        yield Writer(partial(pa.Table.from_pandas, preserve_index=False, nthreads=1), write)


@contextmanager
def _json_lines(path: Path) -> Iterator[Writer]:
    def encode(frame: pd.DataFrame) -> str:
        return frame.to_json(orient="records", lines=True, double_precision=15, date_format="iso")

    with path.open("w", encoding="utf-8") as file:
        yield Writer(encode, file.write)


@contextmanager
def _workbook(path: Path) -> Iterator[Writer]:
    from xlsxwriter import Workbook

    written = 0

    def write(frame: pd.DataFrame) -> None:
        nonlocal written
        refuse_too_many_rows(path, written + len(frame))
        if not written:
            sheet.set_column(0, max(frame.shape[1] - 1, 0), 20)
            sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True}))
        for row in frame.astype(object).where(frame.notna(), None).itertuples(index=False):
            written += 1
            sheet.write_row(written, 0, row)

    with Workbook(path, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet("carre")
        # Left to itself the sheet would turn some text into formulas and links.
        sheet.add_write_handler(str, lambda self, *cell: self.write_string(*cell))
        sheet.add_write_handler(int, _write_whole_number)
        sheet.freeze_panes(1, 1)
        yield Writer(lambda frame: frame, write)


def _write_whole_number(sheet: Any, row: int, column: int, number: int, *style: Any) -> Any:
    """A sheet keeps 15 digits of a number, so a longer one, such as an id, goes in as text."""
    return sheet.write_string(row, column, str(number), *style) if abs(number) >= 10**15 else None
