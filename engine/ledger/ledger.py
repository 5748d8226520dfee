"""An append-only record of what was offered to whom, by whom, and what came of it."""

import weakref
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, Literal

import pandas as pd
import sqlalchemy as sql
from pydantic import BaseModel
from sqlalchemy.exc import IntegrityError

from ...catalog import Action, CarreError
from ..system import default_ledger
from .barred import DoNotContact
from .campaigns import Campaigns
from .schema import Moment, assignments, campaigns, connect, fetch, outcomes

Outcome = Literal["accepted", "declined"]

_IN_CONTROL = sql.exists().where(
    assignments.c.customer_id == outcomes.c.customer_id,
    assignments.c.arm == "control",
    assignments.c.campaign == campaigns.c.id,
    outcomes.c.at.between(campaigns.c.at, campaigns.c.ends),
)
_ENTRIES = sql.select(outcomes, _IN_CONTROL.label("crossover"))


class Entry(BaseModel, frozen=True):
    """One row of the ledger."""

    id: int
    at: Moment
    staff: str
    advisor: str
    """The playbook's name and the advisor's fingerprint."""
    customer_id: str
    action: str
    family: str
    whole_family: bool
    """The customer refused every offer of this family."""
    outcome: Outcome | Literal["undone"]
    undoes: int | None
    crossover: bool = False
    """The customer was in the control group of a running campaign."""


class Ledger:
    """Outcomes in SQLite or PostgreSQL. A write is on disk when its method returns.

    The ledger stores what it is given. Record through the toolkit or a `Desk`, which first check
    that the customer exists and is eligible.

    Args:
        url: An SQLAlchemy URL. By default, `ledger.db` under `CARRE_HOME`.
    """

    def __init__(self, url: str | None = None) -> None:
        self.engine = connect(url or f"sqlite:///{default_ledger().resolve()}")
        self.close = weakref.finalize(self, self.engine.dispose)

    @property
    def do_not_contact(self) -> DoNotContact:
        """Whom never to call."""
        return DoNotContact(self)

    @property
    def campaigns(self) -> Campaigns:
        """The campaigns that have been started."""
        return Campaigns(self)

    def record(
        self,
        customer_id: str,
        action: Action,
        outcome: Outcome,
        *,
        staff: str,
        advisor: str,
        whole_family: bool = False,
        key: str | None = None,
    ) -> Entry:
        """Add an outcome, or give the entry that already says the same today.

        A different outcome for the same offer is a correction: a new row that takes precedence.
        A `key` names the request, so that sending it again has no effect whatever happened since.
        """
        said = {"customer_id": customer_id, "action": action.id, "outcome": outcome}
        said |= {"whole_family": whole_family and outcome == "declined"}
        history, now = self.history(customer_id), datetime.now(UTC)
        for entry in [] if key else self.standing(history):
            if _says(entry, said) and (now - entry.at).days < 1:
                return entry
        # Two requests that race from the same history get the same key, so only one is kept.
        natural = repr((*said.values(), history[-1].id if history else 0))
        who = {"staff": staff, "advisor": advisor, "family": action.family}
        entry = self._append(f"request {key}" if key else natural, said | who)
        if not _says(entry, said):
            raise CarreError("That key was already used for another outcome.")
        return entry

    def undo(self, entry_id: int, *, staff: str) -> Entry:
        """Take an entry back by adding a row that says so."""
        found = self._select(outcomes.c.id == entry_id) if 0 < entry_id < 2**31 else []
        if not found or found[0].outcome == "undone":
            raise CarreError(f"There is no outcome {entry_id} to undo.")
        row = found[0].model_dump(exclude={"id", "at", "crossover"})
        changed = {"outcome": "undone", "undoes": entry_id, "staff": staff}
        return self._append(f"undo {entry_id}", row | changed)

    def history(self, customer_id: str) -> list[Entry]:
        """Give every row about one customer, oldest first."""
        return self._select(outcomes.c.customer_id == customer_id)

    def since(self, start: datetime) -> list[Entry]:
        """Give every row from a moment on, oldest first."""
        return self._select(outcomes.c.at >= start.astimezone(UTC))

    def export(self) -> pd.DataFrame:
        """Give every row as a table. `stands` is false for one that was corrected or undone."""
        entries = self._select()
        stands = {entry.id for entry in self.standing(entries)}
        rows = [entry.model_dump(mode="json") | {"stands": entry.id in stands} for entry in entries]
        return pd.DataFrame(rows, columns=[*Entry.model_fields, "stands"]).astype(
            {"undoes": "Int64", "stands": bool}
        )

    @staticmethod
    def standing(entries: Iterable[Entry]) -> list[Entry]:
        """Give each customer's last word on each offer, passing over what was undone."""
        entries = list(entries)
        undone = {entry.undoes for entry in entries}
        live = (entry for entry in entries if entry.outcome != "undone" and entry.id not in undone)
        latest = {(entry.customer_id, entry.action): entry for entry in live}
        return sorted(latest.values(), key=lambda entry: entry.id)

    def _append(self, key: str, row: dict[str, Any]) -> Entry:
        try:
            with self.engine.begin() as connection:
                connection.execute(outcomes.insert().values(key=key, at=datetime.now(UTC), **row))
        except IntegrityError:
            if not self._select(outcomes.c.key == key):
                raise
        return self._select(outcomes.c.key == key)[0]

    def _select(self, *where: Any) -> list[Entry]:
        rows = fetch(self.engine, _ENTRIES.where(*where).order_by(outcomes.c.id))
        return [Entry.model_validate(row._mapping) for row in rows]


def _says(entry: Entry, said: dict[str, Any]) -> bool:
    return all(getattr(entry, field) == value for field, value in said.items())
