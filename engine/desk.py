"""The retention desk: an advisor and the customers that it answers about, by id."""

from collections.abc import Callable, Mapping
from functools import cached_property
from inspect import iscoroutinefunction
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..catalog import CarreError
from ..catalog.errors import quote
from .advisor import Advisor
from .summary import is_current
from .tables.book import Record, code_frame, require_headers
from .tables.cells import as_ids, code_cell
from .tables.lookup import Directory, UnknownCustomerError

LookUp = Callable[[str], Record | None]
"""A host's own way from an id to a record. It gives None, or raises KeyError, for no such id."""

CustomerSource = pd.DataFrame | Mapping[str, Record] | LookUp


class Desk:
    """Finds customers and lists whom to call. A table is read as it was when the desk opened."""

    def __init__(self, advisor: Advisor, customers: CustomerSource) -> None:
        self.advisor, self.playbook = advisor, advisor.playbook
        self.frame: pd.DataFrame | None = None
        if isinstance(customers, pd.DataFrame):
            require_headers(customers.columns, self.playbook.inputs)
            self.frame = customers.reset_index(drop=True)
            self._look_up: LookUp = Directory(self.frame, self.playbook).find
        elif isinstance(customers, Mapping):
            self._look_up = customers.get
        elif callable(customers) and not iscoroutinefunction(customers):
            self._look_up = customers
        else:
            raise CarreError(
                "Give customers as a DataFrame, a mapping or a plain (not async) function."
            )

    def find(self, customer_id: str) -> Record:
        """Give a customer's record, or raise `UnknownCustomerError`."""
        try:
            record = self._look_up(customer_id.strip())
        except KeyError:
            record = None
        if record is None:
            raise UnknownCustomerError(f"No row has the id {quote(customer_id)}.")
        return record

    def call_list(
        self,
        count: int,
        *,
        order: Literal["risk", "score"] = "risk",
        reason: str | None = None,
        action: str | None = None,
        where: Mapping[str, object] | None = None,
    ) -> tuple[list[dict[str, Any]], int]:
        """Give the first current customers by risk or by score, and how many match in all.

        Args:
            count: How many to list.
            order: What to rank by.
            reason: Only those with this reason.
            action: Only those whose best offer this is.
            where: Only those with these values in unprotected columns.
        """
        table = self._prescribed
        wanted = self._current.copy()
        if reason:
            wanted &= (table["reason"] == self.playbook.reason(reason).id).to_numpy()
        if action:
            wanted &= (table["action"] == self.playbook.action(action).id).to_numpy()
        for header, cell in (where or {}).items():
            column = self.playbook.find_column(header)
            value, fault = code_cell(column, cell)
            if fault:
                raise CarreError(f"{fault}.")
            wanted &= self._coded[column.name] == value
        ranking = self._rankings[order]
        rows = table.iloc[ranking[wanted[ranking]][:count]]
        listed = rows[["risk", "reason", "action", "risk_drop", "score", "evidence"]].astype(object)
        listed.insert(0, "customer_id", as_ids(rows[self.playbook.id]))
        records: Any = listed.where(listed.notna(), None).to_dict("records")
        return records, int(wanted.sum())

    @property
    def _table(self) -> pd.DataFrame:
        if self.frame is None:
            raise CarreError("Customers can only be looked up by id here, not listed.")
        return self.frame

    @cached_property
    def _prescribed(self) -> pd.DataFrame:
        return self.advisor.prescribe(self._table, explain=False)

    @cached_property
    def _coded(self) -> Mapping[str, Any]:
        return code_frame(self._table, self.playbook).customers

    @cached_property
    def _current(self) -> np.ndarray:
        return is_current(self._prescribed) & self._prescribed[self.playbook.id].notna().to_numpy()

    @cached_property
    def _rankings(self) -> dict[str, np.ndarray]:
        table = self._prescribed
        return {key: np.argsort(-table[key].to_numpy(), kind="stable") for key in ("risk", "score")}
