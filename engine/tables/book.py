"""A book of customers: the coded columns that every stage works on, and the rows in doubt."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import CarreError, Playbook
from ...catalog.columns import BLANK, Target, Values
from ...catalog.errors import list_some, quote
from ...catalog.history import DATE_PROBLEM
from ...catalog.playbook import ROW_NUMBER
from ...catalog.spelling import fold_name
from ..system import spread
from .cells import CodedColumn, as_ids, as_text, code_cell, code_column, dtype, is_missing
from .dates import day_of, read_days, settle_ends
from .ids import Ids

Customers = Mapping[str, Values]
"""Coded columns of equal length, by name."""

Mask = NDArray[np.bool_]

IDENTITY = "(identity)"
"""Beside the inputs, a hash of each id: by it, a model knows whom it was trained on."""

_REMEMBER_ROWS = {"auto", "lightgbm"}
_FEWEST_FILLED = 0.25

Record = Mapping[Any, Any]
"""One row of a table, by header."""


@dataclass(frozen=True)
class Book:
    """Coded customers. A row listed in `problems` has been given blanks and cannot be trusted."""

    customers: Customers
    problems: dict[int, str]
    size: int

    @classmethod
    def of(cls, customers: Customers) -> "Book":
        """Give coded customers who can all be trusted."""
        return cls(customers, {}, size_of(customers))

    @property
    def untrusted(self) -> NDArray[np.intp]:
        """The positions of the rows that have a problem."""
        return np.fromiter(self.problems, np.intp, len(self.problems))

    @property
    def trusted(self) -> NDArray[np.bool_]:
        """Which rows have no problem."""
        trusted = np.ones(self.size, bool)
        trusted[self.untrusted] = False
        return trusted


def size_of(customers: Customers) -> int:
    """Count the rows."""
    return len(next(iter(customers.values())))


def select(customers: Customers, rows: slice | NDArray[Any]) -> Customers:
    """Give some of the rows."""
    return {name: values[rows] for name, values in customers.items()}


def distinct_rows(columns: Sequence[Values]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Number the distinct rows of some columns. Give each row's number, and a row for each."""
    keys, span = np.zeros(len(columns[0]), np.intp), 1
    for values in columns:
        codes, distinct = pd.factorize(values, use_na_sentinel=False)
        if (span := span * len(distinct)) > 2**62:
            keys, span = pd.factorize(keys)[0], len(keys) * len(distinct)
        keys = keys * len(distinct) + codes
    whose, distinct = pd.factorize(keys)
    examples = np.empty(len(distinct), np.intp)
    examples[whose] = np.arange(len(whose))
    return whose, examples


def code_frame(frame: pd.DataFrame, playbook: Playbook, *, priced: bool = True) -> Book:
    """Code a table.

    Args:
        frame: The customers.
        playbook: Declares the columns.
        priced: Whether a blank that leaves a value or a price unknown is a problem.
    """
    headers = require_headers(_headers(frame), playbook.inputs)
    cells = [(column, frame[headers[name]]) for name, column in playbook.inputs.items()]
    coded = spread(lambda pair: code_column(*pair), cells, rows=len(frame))
    book = _bind(dict(zip(playbook.inputs, coded, strict=True)), playbook, priced)
    if DATE_PROBLEM in frame:
        rows = np.flatnonzero(frame[DATE_PROBLEM].notna()).tolist()
        book.problems.update(zip(rows, frame[DATE_PROBLEM].dropna(), strict=True))
    if playbook.risk_model not in _REMEMBER_ROWS:
        return book
    header = None if playbook.id == ROW_NUMBER else find_header(frame.columns, playbook.id)
    return _with_identity(book, None if header is None else Ids(as_ids(frame[header])))


def code_record(record: Record, playbook: Playbook) -> Book:
    """Code one customer, without the cost of making a frame."""
    headers = require_headers(_keys(record), playbook.inputs)
    coded = {}
    for name, column in playbook.inputs.items():
        value, fault = code_cell(column, record[headers[name]])
        coded[name] = CodedColumn(np.array([value], dtype(column)), {0: fault} if fault else {})
    book = _bind(coded, playbook, priced=True)
    if isinstance(problem := record.get(DATE_PROBLEM), str) and problem:
        book.problems[0] = problem
    if playbook.risk_model not in _REMEMBER_ROWS:
        return book
    if record.get(IDENTITY) is not None:
        identity = np.array([record[IDENTITY]], np.uint32)
        return replace(book, customers={**book.customers, IDENTITY: identity})
    customer_id = None if playbook.id == ROW_NUMBER else identify(record, playbook)[0]
    return _with_identity(book, None if customer_id is None else Ids.one(customer_id))


def code_target(frame: pd.DataFrame, playbook: Playbook) -> tuple[NDArray[np.bool_], CodedColumn]:
    """Give who has left, and the coded target column that says so."""
    return code_target_cells(named_column(frame, playbook.target.column), playbook.target)


def code_target_cells(cells: pd.Series, target: Target) -> tuple[NDArray[np.bool_], CodedColumn]:
    """Do the same for the target's own cells, where there is no playbook yet."""
    coded = _code_leaving_dates(cells) if target.dated else code_column(target.category, cells)
    return target.has_left(coded.values), coded


def _code_leaving_dates(cells: pd.Series) -> CodedColumn:
    """Code a dated target. A date that is still to come is no leaving."""
    ends = settle_ends(cells, read_days(cells, in_any_order=True))
    doubts = np.flatnonzero(np.isnan(ends)).tolist()
    faults = {row: f"{cells.name} is {quote(cells.iloc[row])}, not a date" for row in doubts}
    codes = np.where(np.isnan(ends), BLANK, ends > day_of(date.today()))
    return CodedColumn(codes.astype(np.int16), faults)


def already_left(frame: pd.DataFrame, playbook: Playbook) -> pd.arrays.BooleanArray:
    """Tell who has left, with NA where the target is unreadable. Without it, nobody has."""
    left, unreadable = np.zeros((2, len(frame)), bool)
    if find_header(_headers(frame), playbook.target.column) is not None:
        left, coded = code_target(frame, playbook)
        unreadable[list(coded.faults)] = True
    return pd.arrays.BooleanArray(left, unreadable)


def identify(record: Record, playbook: Playbook) -> tuple[str | None, bool | None]:
    """Give a record's id as text, and whether it has left: None if its target is unreadable."""
    headers, target = _by_name(_keys(record)), playbook.target
    cell, outcome = (record.get(_only(headers, name)) for name in (playbook.id, target.column))
    if target.dated and not is_missing(outcome):
        coded = _code_leaving_dates(pd.Series([outcome]))
        code, fault = coded.values.item(), coded.faults.get(0)
    else:
        code, fault = code_cell(target.category, outcome)
    customer_id = None if is_missing(cell) else as_text(cell).strip()
    return customer_id, None if fault else target.has_left(code)


def identity_of(record: Record, playbook: Playbook) -> int | None:
    """Give a record's `IDENTITY`, if the playbook's kind of model has a use for it."""
    if playbook.risk_model not in _REMEMBER_ROWS:
        return None
    return code_record(record, playbook).customers[IDENTITY].item()


def named_column(frame: pd.DataFrame, name: str) -> pd.Series:
    """Give the column that a playbook names, however its header is spelt."""
    return frame[require_headers(_headers(frame), [name])[name]]


def id_column(frame: pd.DataFrame, playbook: Playbook) -> pd.Series:
    """Give the ids as the table holds them or, if the playbook names none, the rows' numbers."""
    if playbook.id == ROW_NUMBER and find_header(_headers(frame), ROW_NUMBER) is None:
        return pd.Series(np.arange(1, len(frame) + 1), frame.index)
    return named_column(frame, playbook.id)


def blank_columns(frame: pd.DataFrame, playbook: Playbook) -> list[str]:
    """List the inputs that have no value in any row."""
    headers = require_headers(_headers(frame), playbook.inputs)
    return [name for name, header in headers.items() if frame[header].isna().all()]


def _headers(frame: pd.DataFrame) -> pd.Index:
    if not isinstance(frame, pd.DataFrame):
        raise CarreError(f"Give the customers as a pandas DataFrame, not a {type(frame).__name__}.")
    return frame.columns


def _keys(record: Record) -> tuple[Any, ...]:
    if isinstance(record, pd.DataFrame) or not hasattr(record, "keys"):
        raise CarreError(f"Give one customer as a dict, not a {type(record).__name__}.")
    return tuple(record.keys())


def find_header(headers: Iterable[Any], name: str) -> Any | None:
    """Give the header that spells `name`, whatever its case and spacing, if there is one."""
    return _only(_by_name(tuple(headers)), name)


def require_headers(headers: Iterable[Any], names: Collection[str]) -> dict[str, Any]:
    """Give the header of each name, or raise an error that lists those that are missing."""
    return _require_headers(tuple(headers), tuple(names))


@lru_cache(maxsize=64)
def _require_headers(headers: tuple[Any, ...], names: tuple[str, ...]) -> dict[str, Any]:
    found = {name: _only(_by_name(headers), name) for name in names}
    if missing := [name for name, header in found.items() if header is None]:
        raise CarreError(
            f"The table lacks the column{'s' * (len(missing) > 1)} {list_some(missing)}. "
            f"It has: {list_some(map(quote, headers)) or 'no columns'}."
        )
    return found


@lru_cache(maxsize=64)
def _by_name(headers: tuple[Any, ...]) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = {}
    for header in headers:
        groups.setdefault(fold_name(header), []).append(header)
    return groups


def _only(groups: dict[str, list[Any]], name: str) -> Any | None:
    matches = groups.get(fold_name(name), [None])
    if len(matches) > 1:
        twins = list_some(map(quote, matches))
        raise CarreError(f"The table has the column {name} more than once: {twins}. Keep one.")
    return matches[0]


def _bind(coded: dict[str, CodedColumn], playbook: Playbook, priced: bool) -> Book:
    problems: dict[int, str] = {}
    filled = np.zeros(len(next(iter(coded.values())).values), np.int16)
    for name, column in coded.items():
        known, faults = playbook.inputs[name].known(column.values), column.faults
        filled += known
        if priced and name in playbook.money_columns:
            blank = f"{name} is blank, and a value or a price depends on it"
            faults = dict.fromkeys((~known).nonzero()[0].tolist(), blank) | faults
        for row, fault in faults.items():
            problems[row] = f"{problems[row]}; {fault}" if row in problems else fault
    # Such a row is a total or a note far more often than a customer.
    for row in (filled < len(coded) * _FEWEST_FILLED).nonzero()[0].tolist():
        problems.setdefault(row, f"{len(coded) - filled[row]} of {len(coded)} values are blank")
    return Book({name: column.values for name, column in coded.items()}, problems, filled.size)


def _with_identity(book: Book, ids: Ids | None) -> Book:
    """Know each row by its id or, without one, by its values."""
    hashes = np.zeros(book.size, np.uint64) if ids is None else ids.hashes
    is_nameless = True if ids is None else ids.spellings.is_null().to_numpy(zero_copy_only=False)
    if np.any(is_nameless):
        by_values = np.zeros(book.size, np.uint64)
        for values in book.customers.values():
            by_values = pd.util.hash_array(by_values ^ pd.util.hash_array(values))
        hashes = np.where(is_nameless, by_values, hashes)
    return replace(book, customers={**book.customers, IDENTITY: hashes.astype(np.uint32)})
