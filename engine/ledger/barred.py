"""The do-not-contact list. It outlives every campaign."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import sqlalchemy as sql

from ..tables import loose_id
from .schema import barred, fetch, in_turn

if TYPE_CHECKING:
    from .ledger import Ledger


class DoNotContact:
    """The part of a ledger that says whom never to call. Ids are kept as `loose_id` gives them."""

    def __init__(self, ledger: "Ledger") -> None:
        # A ledger closes its connections once nothing holds it.
        self._ledger, self._engine = ledger, ledger.engine

    def add(self, ids: Iterable[str]) -> None:
        """Put ids on the list."""
        with in_turn(self._engine) as connection:
            new = {*map(loose_id, ids)} - {*connection.scalars(sql.select(barred.c.key))}
            if new:
                rows = [{"key": key} for key in new]
                connection.execute(barred.insert().values(at=datetime.now(UTC)), rows)

    def remove(self, ids: Iterable[str]) -> None:
        """Take ids off the list."""
        removal = barred.delete().where(barred.c.key == sql.bindparam("gone"))
        if rows := [{"gone": key} for key in {*map(loose_id, ids)}]:
            with self._engine.begin() as connection:
                connection.execute(removal, rows)

    def all(self) -> list[str]:
        """Give the whole list."""
        return [key for (key,) in fetch(self._engine, sql.select(barred.c.key))]

    def __contains__(self, customer_id: str) -> bool:
        """Tell whether someone is on the list."""
        return bool(
            fetch(self._engine, barred.select().where(barred.c.key == loose_id(customer_id)))
        )

    def version(self) -> Any:
        """Give something that changes when the list does."""
        return fetch(self._engine, sql.select(sql.func.count(), sql.func.max(barred.c.at)))
