"""Ranks a table's customers, keeps the ranking in step with the ledger, and narrows it down."""

from collections.abc import Mapping
from datetime import UTC, datetime
from threading import Lock
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...catalog import CarreError
from ..advisor import Advisor
from ..deciding import FREE, HELD_BACK, Chosen, labels_at
from ..standing import Register
from ..tables import Book, Directory, Ids, Mask, already_left, code_cell, code_frame, select

if TYPE_CHECKING:
    from ..ledger import Ledger

Order = Literal["risk", "score"]

# With more changes than this, reading the whole ledger again is about as quick.
_MOST_CHANGES = 10_000


class CallList:
    """A table prescribed for once. After that, only those whose standing changes are redone."""

    def __init__(self, advisor: Advisor, directory: Directory) -> None:
        self._advisor, self._playbook, self._directory = advisor, advisor.playbook, directory
        self._book = code_frame(directory.frame, self._playbook)
        self._has_left = already_left(directory.frame, self._playbook)
        self._has_card = self._book.trusted & directory.ids.notna().to_numpy()
        self._has_card &= ~directory.is_repeated
        self._lock = Lock()
        self._campaigns: list[str] | None = None
        self._ledger: Ledger | None = None
        self._last_id = 0

    def first(
        self, ledger: "Ledger | None", count: int, order: Order, offset: int = 0, **filters: Any
    ) -> tuple[list[dict[str, Any]], int]:
        """Give the first who pass `_passing`'s filters, and count them all.

        Those who may be called now come first, and then those who are resting after a refusal or
        no answer. Only a search finds those who are held back, and it lists them last.
        """
        with self._lock:
            self._follow(ledger)
            wanted = self._has_card & self._passing(**filters)
            is_free, is_resting = self._held_back == FREE, self._rests_until > _now()
            groups = [is_free & ~is_resting, is_free & is_resting]
            if filters.get("search"):
                groups.append(~is_free)
            figures, found, matching = getattr(self._chosen, order), np.empty(0, np.intp), 0
            for group in groups:
                members = wanted & group
                matching += int(np.count_nonzero(members))
                if (missing := offset + count - len(found)) > 0:
                    found = np.append(found, _greatest(figures, members.nonzero()[0], missing))
            return self._records(found[offset:]), matching

    def _follow(self, ledger: "Ledger | None") -> None:
        """Catch up with the ledger. What is written meanwhile is seen the next time."""
        campaigns, last_id = [], 0
        if ledger:
            campaigns, last_id = (
                ledger.campaigns.running(self._playbook.businesses),
                ledger.last_id(),
            )
        is_same = (ledger, campaigns) == (self._ledger, self._campaigns)
        changed = self._changed(ledger, last_id) if is_same else None
        if changed is None:
            self._redo_all(ledger)
        elif len(changed):
            self._redo(ledger, changed)
        self._ledger, self._campaigns, self._last_id = ledger, campaigns, last_id

    def _changed(self, ledger: "Ledger | None", last_id: int) -> NDArray[np.intp] | None:
        """Give the rows whose standing may have changed, or None if they are too many."""
        rows = (self._expires <= _now()).nonzero()[0]
        if ledger and last_id != self._last_id:
            added = ledger.added(self._last_id, _MOST_CHANGES)
            if added is None or last_id < self._last_id:
                return None
            rows = np.union1d(rows, self._directory.rows_with(Ids(added).hashes))
        return rows if len(rows) <= _MOST_CHANGES else None

    def _redo_all(self, ledger: "Ledger | None") -> None:
        people = self._directory.people
        register = Register.of(ledger, self._playbook, twins=people.twins)
        standing = register.standing(people, self._has_left)
        self._chosen = self._advisor.choose(self._book, standing.restrictions)
        self._held_back, self._expires = standing.restrictions.held_back, standing.expires
        self._rests_until = standing.rests_until(self._playbook.calls)

    def _redo(self, ledger: "Ledger | None", rows: NDArray[np.intp]) -> None:
        people = Ids(self._ids(rows))
        twins = self._directory.twins_of(people)
        register = Register.of(ledger, self._playbook, twins=twins, only=people)
        standing = register.standing(people, self._has_left[rows])
        book = Book.of(select(self._book.customers, rows))
        chosen = self._advisor.choose(book, standing.restrictions)
        for everyone, some in zip(self._chosen, chosen, strict=True):
            everyone[rows] = some
        self._held_back[rows], self._expires[rows] = (
            standing.restrictions.held_back,
            standing.expires,
        )
        self._rests_until[rows] = standing.rests_until(self._playbook.calls)

    def _passing(
        self,
        reason: str | None = None,
        action: str | None = None,
        where: Mapping[str, object] | None = None,
        search: str | None = None,
    ) -> Mask:
        playbook, wanted = self._playbook, np.ones(self._book.size, bool)
        if reason:
            wanted &= self._chosen.reason == playbook.reasons.index(playbook.reason(reason))
        if action:
            wanted &= self._chosen.action == playbook.position(action)
        if search:
            wanted &= self._directory.containing(search)
        for header, given in (where or {}).items():
            column = playbook.find_column(header)
            coded = [code_cell(column, x) for x in (given if isinstance(given, list) else [given])]
            if faults := [fault for _, fault in coded if fault]:
                raise CarreError(f"{faults[0]}.")
            wanted &= np.isin(self._book.customers[column.name], [value for value, _ in coded])
        return wanted

    def _records(self, rows: NDArray[np.intp]) -> list[dict[str, Any]]:
        chosen = Chosen._make(values[rows] for values in self._chosen)
        columns = {"customer_id": self._ids(rows), **chosen.columns(self._playbook)}
        until = self._rests_until[rows]
        columns["held_back"] = labels_at(HELD_BACK, self._held_back[rows])
        moments = np.datetime_as_string(until, "s", "UTC")
        columns["rests_until"] = pa.array(moments, mask=until <= _now())
        return pa.table(columns).to_pylist()

    def _ids(self, rows: NDArray[np.intp]) -> Any:
        return self._directory.people.spellings.take(rows)


def _now() -> np.datetime64:
    return np.datetime64(datetime.now(UTC).replace(tzinfo=None))


def _greatest(figures: NDArray[np.float64], rows: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    """Give the `count` rows with the greatest figures, in order. Ties keep the table's order."""
    values = figures[rows]
    if 0 < count < len(rows):
        least = np.partition(values, -count)[-count]
        is_kept = values > least
        is_kept[(values == least).nonzero()[0][:count]] = True
        rows, values = rows[is_kept], values[is_kept]
    return rows[np.argsort(-values, kind="stable")[:count]]
