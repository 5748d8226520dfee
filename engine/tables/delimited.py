"""Opens CSV and its kin, whole or a part at a time."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ...catalog import CarreError
from ...catalog.errors import quote
from ...catalog.spelling import fold_name
from .headers import HEAD_ROWS, Rows, header_row, is_total
from .text import TextFile

# The comma loses a tie, since it also turns up in titles and in numbers.
_SEPARATORS = "\t;|,"
_BLOCK_BYTES = 1 << 22
_BLOCKS_A_PART = 4
_REPETITIVE = pa.dictionary(pa.int32(), pa.string())


class Delimited:
    """A table in a text file. Every cell is read as text, so that ids keep their leading zeros."""

    def __init__(self, path: Path, expected: frozenset[str]) -> None:
        self._text = TextFile(path)
        head = self._text.head
        self.separator = max(_SEPARATORS, key=lambda each: _regularity(_split(head, each)[0]))
        rows, starts = _split(head, self.separator)
        top = header_row(rows, expected)
        self.headers, self._start = rows[top], starts[top]
        self.has_titles = top > 0

    @property
    def is_plain(self) -> bool:
        """Whether any other reader of CSV would read it alike, given its separator."""
        is_loose = _has_space_before_a_quote(self._text.head, self.separator)
        is_utf8 = self._text.starts_in_ascii or self._text.encoding.startswith("utf-8")
        return is_utf8 and not self.has_titles and not is_loose

    def parts(self, repetitive: frozenset[str], *, whole: bool) -> Iterator[pd.DataFrame]:
        """Give the rows, with the columns whose folded names are `repetitive` as categoricals."""
        for number, table in enumerate(self._tables(repetitive, whole)):
            _refuse_swallowed_rows(table, self.separator)
            frame = table.slice(0 if number else 1).to_pandas(use_threads=False)
            frame.columns = pd.Index(self.headers)
            yield frame

    def _tables(self, repetitive: frozenset[str], whole: bool) -> Iterator[pa.Table]:
        ragged: list[Any] = []

        def set_aside(row: Any) -> str:
            filled = row.text.strip(f'{self.separator} \t\x1a"')
            if filled and not is_total(filled.partition(self.separator)[0]):
                ragged.append(row)
            return "error" if ragged else "skip"

        types = {
            str(at): _REPETITIVE if fold_name(header) in repetitive else pa.large_string()
            for at, header in enumerate(self.headers)
        }
        source, options = self._source()
        arguments = (
            pyarrow.csv.ReadOptions(column_names=[*types], block_size=_BLOCK_BYTES, **options),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator, newlines_in_values=True, invalid_row_handler=set_aside
            ),
            pyarrow.csv.ConvertOptions(column_types=types),
        )
        try:
            if whole:
                yield pyarrow.csv.read_csv(source, *arguments)
                return
            with pyarrow.csv.open_csv(source, *arguments) as blocks:
                while some := [*islice(blocks, _BLOCKS_A_PART)]:
                    yield pa.Table.from_batches(some)
        except pa.ArrowInvalid as error:
            if "straddl" in str(error):
                raise CarreError("a quote is never closed, or a row is over 4 MB.") from None
            if not ragged:
                raise
            raise CarreError(
                f"the header has {len(types)} fields, but the row {quote(ragged[0].text)} has "
                f"{ragged[0].actual_columns}. Look there for a cut line, a note that is not data, "
                f"or a stray {self.separator!r} or quote."
            ) from None

    def _source(self) -> tuple[Any, dict[str, Any]]:
        """Give what Arrow is to read, and the options that bring it to the header."""
        head = self._text.head
        if _has_space_before_a_quote(head, self.separator):
            # Arrow has no option for that; Python's reader has.
            body, tidy = io.StringIO(self._text.read()[self._start :], newline=""), io.StringIO()
            csv.writer(tidy, delimiter=self.separator).writerows(_reader(body, self.separator))
            return pa.py_buffer(tidy.getvalue().encode()), {}
        titles = len(re.findall(r"\r\n|\r|\n", head[: self._start]))
        return self._text.open(), {"skip_rows": titles, "encoding": self._text.encoding}


def _refuse_swallowed_rows(table: pa.Table, separator: str) -> None:
    """A stray quote turns the rows up to the next one into a single cell, without any error."""
    for chunk in (chunk for column in table.columns for chunk in column.chunks):
        texts = getattr(chunk, "dictionary", chunk)
        content = bytes(texts.buffers()[2] or b"")
        for cell in texts.to_pylist() if b"\n" in content or b"\r" in content else ():
            if _holds_rows(cell, separator, table.num_columns):
                raise CarreError(f"a quote is never closed, just before {quote(cell)}.")


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    first, *rest = [line.count(separator) for line in cell.splitlines() if line.strip()] or [0]
    needed = max(width - 1, 1)
    # The quote may also close on the next row, in which case the two halves make a row.
    return max(rest, default=0) >= needed or (
        len(rest) == 1 and width > 2 and first + rest[0] >= needed
    )


def _has_space_before_a_quote(head: str, separator: str) -> bool:
    """Look outside the cells that are properly quoted, since prose has `, "` in it too."""
    if f'{separator} "' not in head:
        return False
    each = re.escape(separator)
    outside = re.sub(rf'(?m)(^|{each})"(?:[^"]|"")*+"', r"\1", head)
    return f'{separator} "' in outside


def _reader(stream: io.StringIO, separator: str) -> Any:
    return csv.reader(stream, delimiter=separator, skipinitialspace=True)


def _split(head: str, separator: str) -> tuple[Rows, list[int]]:
    """Give the first rows, and the offset at which each starts."""
    stream = io.StringIO(head, newline="")
    rows, starts = [], [0]
    try:
        for row in islice(_reader(stream, separator), HEAD_ROWS):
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
