"""Ranks a table's current customers, and narrows them down."""

from collections.abc import Mapping
from copy import copy
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import NO_ACTION, CarreError
from ..advisor import Advisor
from ..deciding import is_current
from ..tables import Directory, code_cell, code_frame, loose_ids

if TYPE_CHECKING:
    from ..ledger import Ledger

Order = Literal["risk", "score"]


class CallList:
    """A table prescribed for once, so that each list is only a filter and a slice."""

    def __init__(self, advisor: Advisor, directory: Directory) -> None:
        self._playbook, self._directory = advisor.playbook, directory
        self._table = table = advisor.prescribe(directory.frame, explain=False).assign(
            assigned=False
        )
        self._shaped: tuple[list[Any], CallList] = [], self
        self._current = is_current(table) & directory.ids.notna().to_numpy()
        self._rankings = {order: _ranking(table[order]) for order in ("risk", "score")}

    def following(self, ledger: "Ledger") -> "CallList":
        """Give the list as campaigns shape it. It is worked out again only when they change."""
        now = datetime.now(UTC)
        running = [each.id for each in ledger.campaigns.all() if each.ends > now]
        if (state := [running, ledger.do_not_contact.version()]) != self._shaped[0]:
            placed, barred = ledger.campaigns.placements(), ledger.do_not_contact.all()
            self._shaped = state, self._reshaped(placed, barred) if running or barred else self
        return self._shaped[1]

    def _reshaped(self, placed: pd.DataFrame, barred: list[str]) -> "CallList":
        shaped, ids = copy(self), self._directory.ids
        assigned = (
            placed.drop_duplicates("customer_id")
            .set_index("customer_id")
            .reindex(ids)
            .set_axis(ids.index)
        )
        actions = assigned["action"].astype("str")
        shaped._table = self._table.assign(
            action=actions.fillna(self._table["action"]),
            score=assigned["score"].astype(float).fillna(self._table["score"]),
            assigned=actions.notna(),
        )
        shaped._rankings = self._rankings | {"score": _ranking(shaped._table["score"])}
        shaped._current = (
            self._current & ~((actions == NO_ACTION) | loose_ids(ids).isin(barred)).to_numpy()
        )
        return shaped

    def ranked(
        self,
        order: Order,
        *,
        reason: str | None = None,
        action: str | None = None,
        where: Mapping[str, object] | None = None,
        search: str | None = None,
    ) -> NDArray[np.intp]:
        """Give the positions of the current customers that pass every filter, in order."""
        wanted = self._current.copy()
        if reason:
            wanted &= (self._table["reason"] == self._playbook.reason(reason).id).to_numpy()
        if action:
            wanted &= (self._table["action"] == self._playbook.action(action).id).to_numpy()
        if search:
            wanted &= self._directory.containing(search)
        for header, cell in (where or {}).items():
            column = self._playbook.find_column(header)
            value, fault = code_cell(column, cell)
            if fault:
                raise CarreError(f"{fault}.")
            wanted &= self._coded[column.name] == value
        ranking = self._rankings[order]
        return ranking[wanted[ranking]]

    def rows(self, positions: NDArray[np.intp]) -> list[dict[str, Any]]:
        """Give some customers' ids and prescriptions as plain values."""
        fields = ["risk", "reason", "action", "risk_drop", "score", "evidence", "assigned"]
        listed = self._table.iloc[positions][fields].astype(object)
        listed.insert(0, "customer_id", self._directory.ids.iloc[positions])
        records: Any = listed.where(pd.notna(listed), None).to_dict("records")
        return records

    @cached_property
    def _coded(self) -> Mapping[str, Any]:
        return code_frame(self._directory.frame, self._playbook).customers


def _ranking(figures: pd.Series) -> NDArray[np.intp]:
    return np.argsort(-figures.to_numpy(), kind="stable")
