"""Gives every row of a ledger, holding only a part of them in memory."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import sqlalchemy as sql
from numpy.typing import NDArray

from .arrays import Rows, moment_as_text
from .database import Database
from .entries import IS_CROSSOVER
from .reading import read_outcomes
from .schema import outcomes

COLUMNS = {
    "id": "int64",
    "at": "str",
    "staff": "str",
    "advisor": "str",
    "customer_id": "str",
    "action": "str",
    "family": "str",
    "whole_family": "bool",
    "outcome": "str",
    "undoes": "Int64",
    "crossover": "bool",
    "stands": "bool",
    "business": "str",
    "concern": "str",
    "asked_to_leave": "boolean",
    "squashed": "bool",
}
"""An export's columns and their types."""

_PART_ROWS = 20_000


def export_parts(database: Database) -> Iterator[pd.DataFrame]:
    """Give the rows that there were at the start, oldest first, in at least one part."""
    rows = read_outcomes(database, None)
    # A row that undoes another bears that one's id in `rows`, so go by their number.
    standing, remaining, last = np.sort(_standing_ids(rows)), len(rows), 0
    del rows
    worked_out = {
        "at": moment_as_text(outcomes.c.at, database.engine.name),
        "crossover": IS_CROSSOVER,
        "stands": sql.false(),
    }
    query = sql.select(*(worked_out.get(name, outcomes.c.get(name)) for name in COLUMNS))  # pyright: ignore
    while True:
        some = query.where(outcomes.c.id > last).order_by(outcomes.c.id)
        fetched = database.fetch(some.limit(min(remaining, _PART_ROWS)))
        cells = zip(*fetched, strict=True) if fetched else [()] * len(COLUMNS)
        table = pa.table([*map(pa.array, cells)], names=[*COLUMNS])
        part = table.to_pandas(use_threads=False).astype(COLUMNS)
        positions = standing.searchsorted(part["id"])
        yield part.assign(
            at=part["at"].str.replace(" ", "T") + "Z",
            stands=np.append(standing, 0)[positions] == part["id"],
        )
        if not (remaining := remaining - len(part)) or part.empty:
            return
        last = int(part["id"].iloc[-1])


def _standing_ids(rows: Rows) -> NDArray[np.int64]:
    """Judge each business's rows beside those that hold for all."""
    found = [np.empty(0, np.int64)]
    for name in {kind.business for kind in rows.kinds}:
        seen = rows[rows.each(lambda kind, name=name: kind.business in {None, name})].standing()
        found.append(seen.id[seen.each(lambda kind, name=name: kind.business == name)])
    return np.concatenate(found)
