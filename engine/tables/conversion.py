"""Turns columns of text into numbers, settling `1,234` by the other numbers in the file."""

from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ...catalog import CarreError
from ...catalog.errors import quote
from ...catalog.spelling import is_blank
from .numbers import Mark, decimal_marks, plain_form, readings

# A leading zero or a sixteenth digit would be lost in a number.
_LOSSLESS = r"^-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?$"
_BARE = r"^-?[0-9]+([.,][0-9]+)?$"
_MIGHT_BE_THOUSANDS = r"^-?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_ASK = "Pass --decimal . or --decimal , to say which mark starts the decimals."


class _Doubt(NamedTuple):
    """A column's first cell that could be read in two ways, and the mark that it was read with."""

    cell: str
    header: Any
    read_with: Mark | None


class Converter:
    """Converts the parts of one file in turn, and sees that they are all read in one way."""

    def __init__(self, decimal: Mark | None, *, semicolons: bool) -> None:
        self._decimal: Mark | None = decimal
        # Semicolons are what spreadsheets use where the comma is the decimal mark.
        self._by_default: set[Mark] = {".", ","} if semicolons else {"."}
        self._marks: dict[int, set[Mark]] = defaultdict(set)
        self._doubts: dict[int, _Doubt] = {}

    def __call__(self, frame: pd.DataFrame, positions: list[int]) -> None:
        """Convert some columns in place. One with a cell that is no number stays text."""
        columns = {}
        for at in positions:
            if not self._cast(frame, at):
                columns[at] = _Column(frame.iloc[:, at])
                self._marks[at] |= columns[at].marks
        for at, column in columns.items():
            if column.two_ways is not None:
                self._doubts.setdefault(
                    at, _Doubt(column.two_ways, frame.columns[at], self._mark(at))
                )
        self._refuse_open_doubts()
        for at, column in columns.items():
            frame.isetitem(at, column.converted(self._mark(at)))

    def _refuse_open_doubts(self) -> None:
        for at, doubt in self._doubts.items():
            if doubt.read_with is None or doubt.read_with != self._mark(at):
                either = " or ".join(readings(doubt.cell).values())
                raise CarreError(
                    f"{quote(doubt.cell)} under {doubt.header} could be {either}. {_ASK}"
                )

    def _cast(self, frame: pd.DataFrame, at: int) -> bool:
        """Convert a column in one step, if an earlier part has shown it to use a decimal point."""
        if self._marks[at] == {"."} and self._mark(at) == ".":
            with suppress(pa.ArrowInvalid):
                frame.isetitem(at, pa.array(frame.iloc[:, at]).cast(pa.float64()).to_pandas().array)
                return True
        return False

    def _mark(self, at: int) -> Mark | None:
        possible = self._marks[at] or set().union(*self._marks.values()) or self._by_default
        if self._decimal or len(possible) > 1:
            return self._decimal
        return "," if "," in possible else "."


class _Column:
    """A column's distinct cells. Only those with more than digits and a mark go through Python."""

    def __init__(self, cells: pd.Series) -> None:
        self._codes, distinct = cells.factorize()
        self._cells = pd.Series(distinct.astype("str")).str.strip()
        self._is_bare = self._cells.str.match(_BARE)
        self._is_doubtful = self._cells.str.match(_MIGHT_BE_THOUSANDS)
        self._dressed = self._cells[~self._is_bare].tolist()
        clear = self._cells[self._is_bare & ~self._is_doubtful]
        self.marks = decimal_marks(self._dressed)
        self.marks |= {mark for mark in (".", ",") if clear.str.contains(mark, regex=False).any()}
        doubtful = [*self._cells[self._is_doubtful].head(1), *self._dressed]
        self.two_ways = next((x for x in doubtful if len({*readings(x).values()}) > 1), None)

    def converted(self, mark: Mark | None) -> Any:
        text = self._cells
        if self._is_doubtful.any():
            grouping = "," if mark == "." else "."
            text = text.mask(self._is_doubtful, text.str.replace(grouping, "", regex=False))
        text = text.str.replace(",", ".", regex=False)
        if self._dressed:
            plain: Any = [None if is_blank(x) else plain_form(x, mark) or x for x in self._dressed]
            text[~self._is_bare] = plain
        if not (text.str.match(_LOSSLESS) | text.isna()).all():
            return text.array.take(self._codes, allow_fill=True)
        numbers = np.append(text.astype("float64[pyarrow]").astype("float64"), np.nan)[self._codes]
        is_whole = not np.isnan(numbers).any() and not text.str.contains(".", regex=False).any()
        return numbers.astype(np.int64) if is_whole else numbers
