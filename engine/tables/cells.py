"""Reads one cell, or one column of cells, as a playbook's column declares it."""

import math
from dataclasses import dataclass
from decimal import MAX_PREC, Context, Decimal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import Category, Column, Number
from ...catalog.columns import BLANK, Values
from ...catalog.errors import list_some, quote
from ...catalog.spelling import is_blank
from .numbers import PLAIN, Mark, decimal_marks, plain_form, readings


@dataclass(frozen=True)
class CodedColumn:
    """A column's coded values, with a blank wherever `faults` says what was wrong with a row."""

    values: Values
    faults: dict[int, str]


def code_cell(column: Column, cell: object, decimal: Mark | None = ".") -> tuple[float, str | None]:
    """Give a cell's coded value and, if it cannot be trusted, the reason."""
    if isinstance(column, Category):
        return _code_level(column, cell)
    return _code_number(column, cell, decimal)


def dtype(column: Column) -> type[np.generic]:
    """Give the type of a coded column's array."""
    return np.int16 if isinstance(column, Category) else np.float64


def code_column(column: Column, cells: pd.Series) -> CodedColumn:
    """Code a column. Only its distinct irregular cells are looked at one by one."""
    if isinstance(column, Category):
        return _code_distinct(column, cells)
    values = _plain_numbers(cells)
    irregular = np.flatnonzero(~column.allows(values))
    if not irregular.size:
        return CodedColumn(values, {})
    if "," in decimal_marks(cells.iloc[irregular].dropna().astype("str").unique()):
        # Beside `29,85`, neither `1,234` nor `1.234` can be taken at face value.
        return _code_distinct(column, cells, decimal=None)
    coded = _code_distinct(column, cells.iloc[irregular])
    values = values.copy()
    values[irregular] = coded.values
    return CodedColumn(values, {int(irregular[at]): fault for at, fault in coded.faults.items()})


def is_missing(cell: object) -> bool:
    """Tell an empty cell from the text `None` or `NaN`, which may be a level or an id."""
    return not isinstance(cell, str) and is_blank(cell)


def as_text(cell: object) -> str:
    """Give a cell as text. Workbooks and pandas hold the id 7 as 7.0, and databases as 7.000."""
    if isinstance(cell, Decimal):
        return f"{cell.normalize(Context(prec=MAX_PREC)):f}"
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def as_ids(cells: pd.Series) -> pd.Series:
    """Give a column of ids as text. pandas holds whole numbers as floats once one is missing."""
    return _as_texts(cells.convert_dtypes() if cells.dtype.kind == "f" else cells).str.strip()


def _as_texts(cells: pd.Series) -> pd.Series:
    if pd.api.types.infer_dtype(cells) == "decimal":
        cells = cells.astype(object).map(as_text, na_action="ignore")
    return cells.astype("str")


def _code_level(column: Category, cell: object) -> tuple[int, str | None]:
    code = None if is_missing(cell) else column.find(as_text(cell))
    if code is not None:
        return code, None
    if is_blank(cell):
        return BLANK, None
    return (
        BLANK,
        f"{column.name} is {quote(str(cell).strip())}, not one of: {list_some(column.levels)}",
    )


def _code_number(column: Number, cell: object, decimal: Mark | None) -> tuple[float, str | None]:
    if isinstance(cell, float | bool | np.bool_) and column.allows(float(cell)):
        return float(cell), None
    if is_blank(cell):
        return math.nan, None
    text, unit = str(cell).strip(), column.unit or ""
    text = text.removesuffix(f"{unit}s" if unit and text.endswith("s") else unit)
    plain = plain_form(text, decimal)
    if plain is not None and column.allows(float(plain)):
        return float(plain), None
    if plain is None and (found := readings(text)):
        either = " or ".join(found.values())
        return math.nan, f"{column.name} is {quote(cell)}, which could be {either}"
    return math.nan, f"{column.name} is {quote(as_text(cell))}, not {column.expected}"


def _plain_numbers(cells: pd.Series) -> NDArray[np.float64]:
    """Convert the cells that need no interpretation, and give NaN for the rest."""
    if not pd.api.types.is_numeric_dtype(cells):
        text = cells.astype("str")
        cells = text.where(text.str.match(PLAIN)).astype("float64[pyarrow]")
    return cells.to_numpy(np.float64, na_value=np.nan)


def _code_distinct(column: Column, cells: pd.Series, decimal: Mark | None = ".") -> CodedColumn:
    if isinstance(cells.dtype, pd.CategoricalDtype) and len(cells.cat.categories) <= len(cells):
        positions, distinct = cells.cat.codes.to_numpy(), cells.cat.categories
    else:
        positions, distinct = (_as_texts(cells) if cells.dtype == object else cells).factorize()
    # A missing cell has position -1, which picks the None at the end.
    coded = [code_cell(column, cell, decimal) for cell in [*distinct.tolist(), None]]
    values, faults = zip(*coded, strict=True)
    faulty = np.flatnonzero(np.array(faults, bool).take(positions)) if any(faults) else ()
    return CodedColumn(
        np.array(values, dtype(column)).take(positions),
        {int(row): faults[positions[row]] for row in faulty},
    )
