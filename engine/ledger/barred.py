"""The do-not-contact list. It outlives every campaign."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sql

from ..tables.lookup import loose_id
from .schema import barred


class DoNotContact:
    """The part of a ledger that says whom never to call. Ids are kept as `loose_id` gives them."""

    def __init__(self, engine: sql.Engine) -> None:
        self._engine = engine

    def add(self, ids: Iterable[str]) -> None:
        """Put ids on the list."""
        now = datetime.now(UTC)
        new = [{"key": key, "at": now} for key in {*map(loose_id, ids)} - {*self.all()}]
        self._change(barred.insert(), new)

    def remove(self, ids: Iterable[str]) -> None:
        """Take ids off the list."""
        removal = barred.delete().where(barred.c.key == sql.bindparam("gone"))
        self._change(removal, [{"gone": key} for key in {*map(loose_id, ids)}])

    def all(self) -> list[str]:
        """Give the whole list."""
        return [key for (key,) in self._rows(sql.select(barred.c.key))]

    def __contains__(self, customer_id: str) -> bool:
        """Tell whether someone is on the list."""
        return bool(self._rows(barred.select().where(barred.c.key == loose_id(customer_id))))

    def version(self) -> Any:
        """Give something that changes when the list does."""
        return self._rows(sql.select(sql.func.count(), sql.func.max(barred.c.at)))

    def _change(self, statement: sql.Executable, rows: list[dict[str, Any]]) -> None:
        if rows:
            with self._engine.begin() as connection:
                connection.execute(statement, rows)

    def _rows(self, query: sql.Executable) -> list[Any]:
        with self._engine.connect() as connection:
            return [*connection.execute(query)]
