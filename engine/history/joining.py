"""Puts a source's side tables beside its customers."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import CarreError, Playbook
from ...catalog.errors import quote
from ...catalog.history import SideTable
from ...catalog.playbook import ROW_NUMBER
from ..tables import Ids, Source, as_ids, find_header, named_column, restored
from .features import presence_column


def joined(source: Source, playbook: Playbook, expecting: Collection[str] = ()) -> pd.DataFrame:
    """Read the customer table, with the columns of its side tables."""
    tables = playbook.tables
    name = source.table_named(tables.customers if tables and not source.is_one_table else None)
    frame = source.read(name, playbook, expecting).reset_index(drop=True)
    if frame.empty:
        raise CarreError(f"The table {name} has no rows.")
    if playbook.id == ROW_NUMBER and find_header(frame.columns, ROW_NUMBER) is None:
        frame[ROW_NUMBER] = frame.index + 1
    return with_sides(frame, source, playbook)


def with_sides(frame: pd.DataFrame, source: Source, playbook: Playbook) -> pd.DataFrame:
    """Add the columns of the side tables. A header that is taken gets its table's name first."""
    # A draft has no columns yet, and lets the cells say which are numbers.
    tables, known = playbook.tables, playbook if playbook.columns else None
    for side in tables.joins if tables and not source.is_one_table else ():
        table = source.read(source.table_named(side.table), known, [side.id])
        frame = _with_side(frame, named_column(frame, side.matches or playbook.id), side, table)
    return frame


def rows_of(wanted: pd.Series, among: pd.Series) -> NDArray[np.intp]:
    """Give the first row of `among` that has each id, by the one rule for ids, or else -1."""
    asked, known = (restored(as_ids(each)).reset_index(drop=True) for each in (wanted, among))
    known = known.dropna().drop_duplicates()
    found = pd.Index(known).get_indexer(pd.Index(asked))
    if (is_missed := (found < 0) & asked.notna().to_numpy()).any():
        # Twins are told apart only by their exact spellings.
        keys, missed = pd.Series(Ids(known).hashes).drop_duplicates(keep=False), asked[is_missed]
        by_key = pd.Index(keys).get_indexer(pd.Index(Ids(missed).hashes))
        found[is_missed] = np.append(keys.index, -1)[by_key]
    return np.append(known.index, -1)[found]


def _with_side(
    frame: pd.DataFrame, ids: pd.Series, side: SideTable, table: pd.DataFrame
) -> pd.DataFrame:
    table = table.drop_duplicates().reset_index(drop=True)
    own = named_column(table, side.id)
    if len(repeated := own.dropna()[own.dropna().duplicated()]):
        raise CarreError(
            f"{side.table} has the id {quote(repeated.iloc[0])} on rows that differ. A side table "
            "has one row for each."
        )
    rows = rows_of(ids, own)
    columns = table.drop(columns=[own.name]).reindex(rows).reset_index(drop=True)
    columns.columns = pd.Index(
        [
            x if find_header(frame.columns, x) is None else f"{side.table}_{x}"
            for x in map(str, columns)
        ]
    )
    is_there = {presence_column(side).name: np.where(rows < 0, "No", "Yes")}
    return pd.concat([frame, columns], axis=1).assign(**is_there)
