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
from ..summary import is_current
from ..tables.book import code_frame
from ..tables.cells import code_cell
from ..tables.lookup import Directory

if TYPE_CHECKING:
    from ..ledger.campaigns import Campaigns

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
        self._rankings = {
            order: np.argsort(-table[order].to_numpy(), kind="stable")
            for order in ("risk", "score")
        }

    def following(self, campaigns: "Campaigns") -> "CallList":
        """Give the list as campaigns shape it. It is worked out again only when they change."""
        now = datetime.now(UTC)
        state = [(each.id, each.ends > now) for each in campaigns.all()]
        if state != self._shaped[0]:
            placed, shaped = campaigns.placements(), copy(self)
            offered = placed[placed["action"] != NO_ACTION].set_index("customer_id")["action"]
            assigned = self._directory.ids.map(offered[~offered.index.duplicated()]).astype("str")
            actions = assigned.fillna(self._table["action"])
            shaped._table = self._table.assign(action=actions, assigned=assigned.notna())
            held = placed["customer_id"][placed["action"] == NO_ACTION]
            shaped._current = self._current & ~self._directory.marks(held)
            self._shaped = state, shaped
        return self._shaped[1]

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
