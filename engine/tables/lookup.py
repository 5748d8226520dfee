"""Finds one customer in a table by id. An id is matched or refused, never guessed."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...catalog import CarreError, Playbook
from ...catalog.errors import quote
from .book import named_column
from .cells import as_ids


class UnknownCustomerError(CarreError):
    """An id that names no customer, or more than one."""


class Directory:
    """A table of customers, indexed by id in any letter case."""

    def __init__(self, frame: pd.DataFrame, playbook: Playbook) -> None:
        self.frame = frame
        self.ids = as_ids(named_column(frame, playbook.id))

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.ids.str.lower(), dtype=object)

    @property
    def repeated(self) -> list[str]:
        """The ids that stand on more than one row."""
        return self.ids[self.ids.duplicated()].dropna().unique().tolist()

    def find(self, customer_id: str) -> dict[Any, Any]:
        """Give the record with this id. Its exact spelling wins over another letter case."""
        wanted = customer_id.strip()
        rows = self._index.get_indexer_for(pd.Index([wanted.lower()], dtype=object))
        rows = rows[rows >= 0]
        if len(rows) > 1 and (exact := np.asarray(self.ids.iloc[rows] == wanted)).any():
            rows = rows[exact]
        if len(rows) != 1:
            count = f"{len(rows)} rows have" if len(rows) else "No row has"
            raise UnknownCustomerError(f"{count} the id {quote(wanted)}.")
        return dict(zip(self.frame.columns, self.frame.iloc[rows[0]].tolist(), strict=True))
