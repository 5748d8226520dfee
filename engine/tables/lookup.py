"""Finds customers in a table by id. An id is matched or refused, never guessed."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import CarreError, Playbook
from ...catalog.errors import quote
from .book import find_header, id_column
from .cells import as_ids
from .ids import NOBODY, Hashes, Ids, hash_texts


class UnknownCustomerError(CarreError):
    """An id that names no customer, or more than one."""


class Directory:
    """A table of customers, indexed by the keys of their ids."""

    def __init__(self, frame: pd.DataFrame, playbook: Playbook) -> None:
        self.ids = as_ids(id_column(frame, playbook))
        self.people = Ids(self.ids)
        has_ids = find_header(frame.columns, playbook.id) is not None
        self.frame = frame if has_ids else frame.assign(**{playbook.id: self.ids})

    @cached_property
    def is_repeated(self) -> NDArray[np.bool_]:
        """Which rows have an id that another row spells in exactly the same way."""
        is_shared = pd.Series(self.people.hashes).duplicated(keep=False).to_numpy(copy=True)
        shared = self.ids[is_shared]
        is_shared[is_shared] = shared.duplicated(keep=False) & shared.notna()
        return is_shared

    @property
    def repeated(self) -> list[str]:
        """The ids that stand on more than one row."""
        return self.ids[self.is_repeated].unique().tolist()

    @cached_property
    def typical_number(self) -> float | None:
        """The median of the ids that are plain numbers, if any is."""
        numbers = self.ids[self.ids.str.fullmatch(r"[0-9]+")]
        return float(numbers.astype("float64[pyarrow]").median()) if len(numbers) else None

    def containing(self, text: str) -> NDArray[np.bool_]:
        """Tell which ids hold some text, in any letter case, or are that id."""
        found = self._lowered.str.contains(text.strip().lower(), regex=False)
        found = found.to_numpy(bool, copy=True)
        found[self._rows_of(text)] = True
        return found

    def rows_with(self, keys: Hashes) -> NDArray[np.intp]:
        """Give every row whose id has one of these hashed keys, once for each."""
        order, hashes = self._sorted
        starts, ends = hashes.searchsorted(keys), hashes.searchsorted(keys, "right")
        found = [order[start:end] for start, end in zip(starts, ends, strict=True)]
        return np.sort(np.concatenate([order[:0], *found]))

    def twins_of(self, ids: Ids) -> Ids:
        """Give the table's twins that share a key with any of a few ids."""
        rows = self.rows_with(ids.hashes)
        return Ids(self.people.spellings.take(rows)).twins if len(rows) > 1 else NOBODY

    def positions(self, ids: pd.Series) -> NDArray[np.intp]:
        """Give the one row that each id names, or -1 where there is none or more than one."""
        exact = _only_match(self.people.spelling_hashes, hash_texts(ids))
        if (is_missing := exact < 0).any():
            exact[is_missing] = _only_match(self.people.hashes, Ids(ids[is_missing]).hashes)
        return exact

    def find(self, customer_id: str) -> dict[Any, Any]:
        """Give the record with this id. Among twins, only the exact spelling will do."""
        wanted, rows = customer_id.strip(), self._rows_of(customer_id)
        if len(rows) > 1:
            rows = [row for row in rows if self.ids.iloc[row] == wanted] or rows
        if len(rows) != 1:
            count = f"{len(rows)} rows have" if rows else "No row has"
            raise UnknownCustomerError(f"{count} the id {quote(wanted)}.")
        return dict(zip(self.frame.columns, self.frame.iloc[rows[0]].tolist(), strict=True))

    def _rows_of(self, customer_id: str) -> list[int]:
        return self.rows_with(Ids.one(customer_id).hashes).tolist() if customer_id.strip() else []

    @cached_property
    def _sorted(self) -> tuple[NDArray[np.intp], Hashes]:
        order = np.argsort(self.people.hashes)
        return order, self.people.hashes[order]

    @cached_property
    def _lowered(self) -> pd.Series:
        return self.ids.str.lower()


def _only_match(known: Hashes, wanted: Hashes) -> NDArray[np.intp]:
    single = pd.Series(known).drop_duplicates(keep=False)
    return np.append(single.index, -1)[pd.Index(single).get_indexer(pd.Index(wanted))]
