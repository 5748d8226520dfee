"""What several servers share besides outcomes: calls in progress, and who has whom in hand."""

from datetime import UTC, datetime, timedelta
from typing import Literal

import sqlalchemy as sql
from pydantic import BaseModel

from .database import Database
from .schema import Moment, calls, leases

CALLS_ARE_KEPT = timedelta(days=30)
_CALL = sql.select(calls.c.version, calls.c.call).where(calls.c.holder == sql.bindparam("holder"))
_LEASES = leases.select().where(
    leases.c.business == sql.bindparam("business"), leases.c.until > sql.bindparam("now")
)
_LEASES_OF_ONE = _LEASES.where(leases.c.customer_id == sql.bindparam("customer_id"))


class OpenCalls:
    """Each holder's call, as JSON. A holder is one member of staff's conversation."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def load(self, holder: str) -> tuple[int, str | None]:
        """Give a call's version and its text, or 0 and None."""
        found = self._database.fetch(_CALL, {"holder": holder})
        return (found[0].version, found[0].call) if found else (0, None)

    def save(self, holder: str, version: int, text: str) -> bool:
        """Replace the version of a call that was loaded, and tell whether it still was that."""
        now = datetime.now(UTC)
        values = {"version": version + 1, "at": now, "call": text}
        with self._database.writing(alone=not version) as connection:
            if version:
                is_same = sql.and_(calls.c.holder == holder, calls.c.version == version)
                return bool(connection.execute(calls.update().where(is_same), values).rowcount)
            if self.load(holder)[0]:
                return False
            connection.execute(calls.delete().where(calls.c.at < now - CALLS_ARE_KEPT))
            connection.execute(calls.insert(), values | {"holder": holder})
            return True


class Lease(BaseModel, frozen=True):
    """What keeps one customer out of the queue, on one holder's account."""

    holder: str
    customer_id: str
    staff: str
    until: Moment
    cause: Literal["in_hand", "proposal", "concern"] = "in_hand"
    concern: str | None = None
    """One that stops all selling."""


class Leases:
    """A holder has at most one lease on each customer."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def current(self, business: str, customer_id: str | None = None) -> list[Lease]:
        """Give the leases that have not run out: all, or those on one customer."""
        asked = {"business": business, "now": datetime.now(UTC), "customer_id": customer_id}
        found = self._database.fetch(_LEASES_OF_ONE if customer_id else _LEASES, asked)
        return [Lease(**row._mapping) for row in found]

    def take(self, business: str, lease: Lease) -> None:
        """Add a lease, in place of the holder's last one on that customer."""
        with self._database.writing() as connection:
            self.release(business, lease.holder, lease.customer_id)
            connection.execute(leases.insert(), lease.model_dump() | {"business": business})

    def release(self, business: str, holder: str, customer_id: str) -> None:
        """Give up a lease, if there is one, and clear away those that have run out."""
        is_it = sql.and_(
            leases.c.business == business,
            leases.c.holder == holder,
            leases.c.customer_id == customer_id,
        )
        with self._database.writing() as connection:
            connection.execute(leases.delete().where(is_it | (leases.c.until <= datetime.now(UTC))))
