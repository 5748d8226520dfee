"""An append-only record of what was offered to whom, by whom, and what came of it."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

import pandas as pd
import sqlalchemy as sql

from ...catalog import Action, CarreError
from ...catalog.errors import quote, suggest
from ...catalog.sample import ID_PREFIX
from ...catalog.spelling import fold
from ..tables import Ids, id_key
from .adding import add_rows, is_repeat, refuse_control_characters
from .arrays import Rows
from .campaigns import Campaigns
from .database import Database
from .entries import IS_CROSSOVER, Entry, standing_entries
from .exporting import export_parts
from .reading import read_outcomes
from .schema import (
    OF_AN_OFFER,
    OUTCOMES,
    UNDONE,
    Businesses,
    Outcome,
    assignments,
    holds_for,
    names_of,
    outcomes,
)
from .shared import Leases, OpenCalls
from .turns import KeptTurns

_ENTRIES = sql.select(outcomes, IS_CROSSOVER).order_by(outcomes.c.id)
_HISTORY = _ENTRIES.where(outcomes.c.person == sql.bindparam("person"), ~outcomes.c.squashed)
_KEYS = [sql.bindparam("key"), sql.bindparam("squashed")]
_SPELLINGS = sql.union(
    *(
        sql.select(table.c.customer_id).where(table.c.person.in_(_KEYS))
        for table in (outcomes, assignments)
    )
)
_LAST_ID = sql.select(sql.func.coalesce(sql.func.max(outcomes.c.id), 0))


class Ledger:
    """Outcomes in SQLite or PostgreSQL. A write is on disk when its method returns.

    The ledger stores what it is given. Record through the toolkit or a `Desk`, which first check
    that the customer exists and is eligible. A ledger of an earlier format is upgraded on opening.

    Args:
        url: An SQLAlchemy URL. By default, `ledger.db` under `CARRE_HOME`.
        create: Whether to make a ledger where there is none. If not, that is an error.
    """

    def __init__(self, url: str | None = None, *, create: bool = True) -> None:
        self.database = Database(url, create=create)
        self.engine, self.close = self.database.engine, self.database.close
        self.campaigns = Campaigns(self.database)
        self.calls, self.leases = OpenCalls(self.database), Leases(self.database)
        self.turns = KeptTurns(self.database)

    @property
    def name(self) -> str:
        """Where the ledger is. It holds no secret."""
        return self.database.name

    def record(
        self,
        customer_id: str,
        action: Action | None,
        outcome: Outcome,
        *,
        business: str | None,
        staff: str,
        advisor: str | None = None,
        whole_family: bool = False,
        concern: str | None = None,
        asked_to_leave: bool | None = None,
        key: str | None = None,
    ) -> Entry:
        """Add an outcome, or give the entry that already says the same.

        A different outcome for the same offer is a correction: a new row that takes precedence.
        A `key` names the request, so that sending it again has no effect whatever happened since.
        """
        check_outcome(outcome, action)
        refuse_control_characters([customer_id])
        said = {
            "customer_id": customer_id,
            "business": business and fold(business),
            "action": action and action.id,
            "outcome": outcome,
            "whole_family": whole_family and outcome == "declined",
        }
        who = {"staff": staff, "advisor": advisor, "family": action and action.family}
        who |= {"concern": concern, "asked_to_leave": asked_to_leave}
        with self.database.writing():
            if key:
                entry = self._append(said | who, f"request {key}")
                if not _says(entry, said):
                    raise CarreError("That key was already used for another outcome.")
                return entry
            for entry in standing_entries(self.history(customer_id, business)):
                if _says(entry, said) and is_repeat(outcome, datetime.now(UTC) - entry.at):
                    return entry
            return self._append(said | who)

    def add(
        self, ids: Iterable[str], outcome: Outcome, *, business: str | None = None, staff: str
    ) -> int:
        """Add one outcome that concerns no offer, such as an opt-out, for many people.

        Returns:
            How many rows were new. The others were on record already.
        """
        check_outcome(outcome, None)
        rows = pd.DataFrame({"customer_id": pd.array([*ids], "str")})
        return add_rows(
            self.database,
            rows.assign(outcome=outcome, business=business and fold(business), staff=staff),
        )

    def undo(self, entry_id: int, *, staff: str, business: Businesses = None) -> Entry:
        """Take an entry back by adding a row that says so. With `business`, it must be its own."""
        found = self._entries(outcomes.c.id == entry_id) if 0 < entry_id < 2**31 else []
        is_own = found and (business is None or found[0].business in (names_of(business) or ()))
        if not is_own or found[0].outcome == UNDONE:
            raise CarreError(f"There is no outcome {entry_id} to undo.")
        row = found[0].model_dump(exclude={"id", "at", "crossover"})
        changed = {"outcome": UNDONE, "undoes": entry_id, "staff": staff}
        return self._append(row | changed, f"undo {entry_id}")

    def history(self, customer_id: str, business: Businesses = None) -> list[Entry]:
        """Give every row about an id, in any spelling, oldest first."""
        found = self.database.fetch(_HISTORY, {"person": id_key(customer_id)})
        own = (row for row in found if holds_for(row, business))
        return [Entry.model_validate(row._mapping) for row in own]

    def spellings(self, person: Ids) -> list[str]:
        """List the ways in which outcomes and campaigns spell one id. It is the quickest read."""
        keys = {"key": person.keys[0].as_py(), "squashed": person.squashed[0].as_py()}
        return [row[0] for row in self.database.fetch(_SPELLINGS, keys)]

    def outcomes(self, business: Businesses, **which: Any) -> Rows:
        """Read a business's outcomes as arrays. `read_outcomes` says how to narrow them down."""
        return read_outcomes(self.database, business, **which)

    def count(self) -> int:
        """Count the rows."""
        return self.database.fetch(sql.select(sql.func.count()).select_from(outcomes))[0][0]

    def last_id(self) -> int:
        """Give the id of the newest row. Rows become visible in the order of their ids."""
        return self.database.fetch(_LAST_ID)[0][0]

    def added(self, after: int, most: int) -> list[str] | None:
        """Give the ids in the rows after one, unless they are too many or not all known."""
        query = sql.select(outcomes.c.customer_id, outcomes.c.squashed).where(outcomes.c.id > after)
        rows = self.database.fetch(query.limit(most + 1))
        if len(rows) > most or any(row.squashed for row in rows):
            return None
        return [row.customer_id for row in rows]

    def businesses(self) -> list[str]:
        """List the businesses that have rows of their own."""
        found = {each.business for each in self.campaigns.all() if each.business}
        # Each step is one look in an index, where DISTINCT would read all of it.
        name, first = "", sql.select(sql.func.min(outcomes.c.business))
        while name := self.database.fetch(first.where(outcomes.c.business > name))[0][0]:
            found.add(name)
        return sorted(found)

    def is_real(self) -> bool:
        """Tell whether it is in use for real people, so that practice must be kept out of it."""

        def any_row(table: sql.Table, *where: Any) -> bool:
            return bool(self.database.fetch(sql.select(table.c.person).where(*where).limit(1)))

        def is_synthetic(table: sql.Table) -> Any:
            return table.c.person.startswith(id_key(ID_PREFIX.rstrip("-")))

        if any_row(outcomes, ~is_synthetic(outcomes), outcomes.c.business.is_not(None)):
            return True
        if any_row(assignments, ~is_synthetic(assignments)):
            return True
        return any_row(outcomes) and not any_row(outcomes, is_synthetic(outcomes))

    def export(self) -> pd.DataFrame:
        """Give every row as a table. `stands` is false for one that was corrected or undone."""
        return pd.concat(self.export_parts(), ignore_index=True)

    def export_parts(self) -> Iterator[pd.DataFrame]:
        """Give the same a part at a time, for a ledger of any length."""
        return export_parts(self.database)

    def _append(self, row: dict[str, Any], key: str | None = None) -> Entry:
        with self.database.writing() as connection:
            if key and (known := self._entries(outcomes.c.key == key)):
                return known[0]
            own = {"at": datetime.now(UTC), "person": id_key(row["customer_id"]), "squashed": False}
            added = connection.execute(
                outcomes.insert().returning(outcomes.c.id), row | own | {"key": key}
            )
            return self._entries(outcomes.c.id == added.scalar_one())[0]

    def _entries(self, where: sql.ColumnElement[bool]) -> list[Entry]:
        rows = self.database.fetch(_ENTRIES.where(where))
        return [Entry.model_validate(row._mapping) for row in rows]


def check_outcome(outcome: str, action: Action | None) -> None:
    """Raise unless an outcome is known, and has an action if and only if it is about an offer."""
    if outcome not in OUTCOMES:
        raise CarreError(f"Unknown outcome {quote(outcome)}. {suggest(outcome, OUTCOMES)}")
    if (outcome in OF_AN_OFFER) != (action is not None):
        need = "needs the offer" if action is None else "is not about an offer"
        raise CarreError(f"The outcome {outcome} {need}.")


def _says(entry: Entry, said: dict[str, Any]) -> bool:
    return all(getattr(entry, field) == value for field, value in said.items())
