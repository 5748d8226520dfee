"""Turns of the chat, as JSON, at a desk that keeps them."""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sql

from .database import Database
from .schema import Businesses, names_of, turns

_UNMARKED_ARE_KEPT, _MARKED_ARE_KEPT = timedelta(days=1), timedelta(days=90)
_RECENT = 50


class KeptTurns:
    """A turn is kept for a day, or for three months once it is marked."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, business: str, holder: str, turn_id: str, text: str) -> None:
        """Keep a turn."""
        row = {"id": turn_id, "business": business, "holder": holder, "turn": text}
        with self._database.writing() as connection:
            connection.execute(turns.insert(), row | {"at": datetime.now(UTC), "is_marked": False})

    def forget_old(self) -> None:
        """Delete the turns whose time is up."""
        now = datetime.now(UTC)
        is_old = (turns.c.at < now - _UNMARKED_ARE_KEPT) & (
            ~turns.c.is_marked | (turns.c.at < now - _MARKED_ARE_KEPT)
        )
        with self._database.writing() as connection:
            connection.execute(turns.delete().where(is_old))

    def mark(self, turn_id: str, text: str) -> None:
        """Replace a turn with its marked form."""
        with self._database.writing() as connection:
            marking = turns.update().where(turns.c.id == turn_id)
            connection.execute(marking, {"is_marked": True, "turn": text})

    def recent(self, holder: str) -> list[str]:
        """Give a holder's last turns, newest first."""
        own = sql.select(turns.c.turn).where(turns.c.holder == holder)
        return [
            x.turn for x in self._database.fetch(own.order_by(turns.c.at.desc()).limit(_RECENT))
        ]

    def marked(self, business: Businesses = None) -> list[str]:
        """Give the marked turns, oldest first."""
        query = sql.select(turns.c.turn).where(turns.c.is_marked).order_by(turns.c.at)
        if (names := names_of(business)) is not None:
            query = query.where(turns.c.business.in_(names))
        return [each.turn for each in self._database.fetch(query)]
