"""Finds one customer in a table by id. An id is matched or refused, never guessed."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import CarreError, Playbook
from ...catalog.errors import quote
from .book import find_header, id_column
from .cells import as_ids

_PUNCTUATION = r"[-_./ #]"
_NOISE = r"\.0$|[-_./ #']"


def loose_id(customer_id: str) -> str:
    """Forgive what a spreadsheet does to an id, where matching one too many is the safer fault."""
    return re.sub(_NOISE, "", customer_id.lower()).lstrip("0")


def loose_ids(ids: pd.Series) -> pd.Series:
    """Do the same for a column."""
    return ids.str.lower().str.replace(_NOISE, "", regex=True).str.lstrip("0")


class UnknownCustomerError(CarreError):
    """An id that names no customer, or more than one."""


class Directory:
    """A table of customers, indexed by id in any letter case."""

    def __init__(self, frame: pd.DataFrame, playbook: Playbook) -> None:
        self.ids = as_ids(id_column(frame, playbook))
        has_ids = find_header(frame.columns, playbook.id) is not None
        self.frame = frame if has_ids else frame.assign(**{playbook.id: self.ids})

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self._lowered, dtype=object)

    @cached_property
    def _bare_index(self) -> pd.Index:
        return pd.Index(self._lowered.str.replace(_PUNCTUATION, "", regex=True), dtype=object)

    @cached_property
    def _lowered(self) -> pd.Series:
        return self.ids.str.lower()

    @property
    def repeated(self) -> list[str]:
        """The ids that stand on more than one row."""
        return self.ids[self.ids.duplicated()].dropna().unique().tolist()

    def containing(self, text: str) -> NDArray[np.bool_]:
        """Tell which ids hold some text, in any letter case."""
        return self._lowered.str.contains(text.strip().lower(), regex=False).to_numpy(bool)

    def positions(self, ids: Iterable[str]) -> NDArray[np.intp]:
        """Give the rows that have these ids, in any letter case."""
        rows = self._index.get_indexer_for(pd.Index([each.lower() for each in ids], dtype=object))
        return rows[rows >= 0]

    def marks(self, ids: Iterable[str]) -> NDArray[np.bool_]:
        """Tell which rows have one of these ids, in any letter case."""
        return self._lowered.isin(pd.Series([*ids], dtype="str").str.lower()).to_numpy()

    def spelt_as(self, typed: str) -> str | None:
        """Give the one id with the letters and digits that were typed, if there is one."""
        key = pd.Index([re.sub(_PUNCTUATION, "", typed.lower())], dtype=object)
        rows = self._bare_index.get_indexer_for(key)
        return self.ids.iloc[rows[0]] if len(rows) == 1 and rows[0] >= 0 else None

    def find(self, customer_id: str) -> dict[Any, Any]:
        """Give the record with this id. Its exact spelling wins over another letter case."""
        wanted = customer_id.strip()
        rows = self.positions([wanted])
        if len(rows) > 1 and (exact := np.asarray(self.ids.iloc[rows] == wanted)).any():
            rows = rows[exact]
        if len(rows) != 1:
            count = f"{len(rows)} rows have" if len(rows) else "No row has"
            raise UnknownCustomerError(f"{count} the id {quote(wanted)}.")
        return dict(zip(self.frame.columns, self.frame.iloc[rows[0]].tolist(), strict=True))
