"""Reads many rows as arrays, and works out which of them stand.

Fetching a million rows one by one takes seconds. Here the database groups the rows by the columns
that they have in common, and joins each other column into one text a group, which Arrow splits.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sql
from numpy.typing import NDArray

from ..tables import Hashes, Ids, Mask, hash_texts, tell_apart
from .schema import OF_AN_OFFER, OF_CONSENT, UNDONE

Moments = NDArray[np.datetime64]

SEPARATOR = "\x1f"


@dataclass(frozen=True)
class Rows:
    """Rows of a table, a column at a time."""

    kinds: Sequence[Any]
    """The distinct values of the columns that rows have in common, with a field for each."""
    kind: NDArray[np.intp]
    person: Hashes
    id: NDArray[np.int64]
    """A row's own id or, for one that undoes another, that row's."""
    at: Moments
    spelling: Any
    """The ids as they were written, if they were asked for."""

    @classmethod
    def of(cls, groups: Sequence[Any]) -> Self:
        """Lay out the result of a `grouped` query."""
        kinds = [_without_columns(group) for group in groups]
        given = groups[0]._fields if groups else ()
        people = _split(groups, "person")
        kind = pc.call_function("list_parent_indices", [people]).to_numpy()
        people = hash_texts(people.flatten())
        ids, moments = np.zeros(len(kind), np.int64), np.zeros(len(kind), "datetime64[us]")
        if "id" in given:
            ids = _split(groups, "id").flatten().cast(pa.int64()).to_numpy()
            moments = _split(groups, "at").flatten().cast(pa.timestamp("us")).to_numpy()
        spellings = _split(groups, "spelling").flatten() if "spelling" in given else None
        return cls(kinds, kind, people, ids, moments, spellings)

    def __len__(self) -> int:
        """Count the rows."""
        return len(self.kind)

    def __getitem__(self, rows: NDArray[Any]) -> Self:
        """Give some of the rows."""
        rows = rows.nonzero()[0] if rows.dtype == bool else rows
        spelling = None if self.spelling is None else self.spelling.take(rows)
        columns = {name: getattr(self, name)[rows] for name in ("kind", "person", "id", "at")}
        return replace(self, **columns, spelling=spelling)

    def each(self, value: Callable[[Any], Any], dtype: Any = bool) -> NDArray[Any]:
        """Give each row a value that follows from its kind."""
        return np.array([*map(value, self.kinds)], dtype)[self.kind]

    def told_apart(self, twins: Ids) -> Self:
        """Give each twin a `person` of their own."""
        if not len(twins) or not len(self):
            return self
        rows, people = tell_apart(self.person, self.spelling, twins)
        return replace(self[rows], person=people)

    def not_undone(self) -> Self:
        """Give the outcomes that nobody has taken back."""
        undone = self.id[self.each(lambda kind: kind.outcome == UNDONE)]
        return self[~np.isin(self.id, undone)] if len(undone) else self

    def standing(self) -> Self:
        """Give each person's last word on each offer, on consent, and on each other outcome."""
        rows = self.not_undone()
        if len(rows) < 2:
            return rows
        topics = pd.factorize(np.array([*map(topic_of, rows.kinds)], object))[0][rows.kind]
        slots = pd.factorize(rows.person + topics.astype(np.uint64))[0]
        is_latest = _is_greatest(rows.at.view(np.int64), slots)
        return rows[_is_greatest(np.where(is_latest, rows.id, -1), slots)]


def topic_of(row: Any) -> str:
    """Say what an outcome is about. A later one on the same topic takes its place."""
    if row.outcome in OF_AN_OFFER:
        return f"offer {row.action.casefold()}"
    return "consent" if row.outcome in OF_CONSENT else row.outcome


def grouped(by: Sequence[Any], columns: Mapping[str, Any]) -> Any:
    """Build a query whose result `Rows.of` can lay out."""
    joined = (
        sql.func.aggregate_strings(sql.cast(column, sql.Text), SEPARATOR).label(name)
        for name, column in columns.items()
    )
    return sql.select(*by, *joined).group_by(*by)


def moment_as_text(column: sql.Column[Any], dialect: str) -> sql.ColumnElement[str]:
    """Select a moment in UTC as `2027-01-04 13:55:57.000000`, which is how SQLite holds it."""
    if dialect == "sqlite":
        return sql.type_coerce(column, sql.Text)
    return sql.func.to_char(sql.func.timezone("UTC", column), "YYYY-MM-DD HH24:MI:SS.US")


def _split(groups: Sequence[Any], name: str) -> Any:
    texts = pa.array([group._mapping.get(name) for group in groups], pa.large_string())
    return pc.call_function("split_pattern", [texts], pc.SplitPatternOptions(SEPARATOR))


def _without_columns(group: Any) -> SimpleNamespace:
    common = group._mapping.keys() - {"person", "id", "at", "spelling"}
    return SimpleNamespace(**{name: group._mapping[name] for name in common})


def _is_greatest(values: NDArray[np.int64], slots: NDArray[np.intp]) -> Mask:
    greatest = np.full(len(slots), np.iinfo(np.int64).min)
    np.maximum.at(greatest, slots, values)
    return values == greatest[slots]
