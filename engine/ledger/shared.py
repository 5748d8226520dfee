"""What several servers share besides outcomes: calls in progress, and who has whom in hand."""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sql
from pydantic import BaseModel

from .database import Database
from .schema import Moment, calls, leases

_FORGOTTEN_AFTER = timedelta(days=30)
_CALL = sql.select(calls.c.version, calls.c.call).where(calls.c.holder == sql.bindparam("holder"))
_LEASES = leases.select().where(
    leases.c.business == sql.bindparam("business"), leases.c.until > sql.bindparam("now")
)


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
            connection.execute(calls.delete().where(calls.c.at < now - _FORGOTTEN_AFTER))
            connection.execute(calls.insert(), values | {"holder": holder})
            return True


class Lease(BaseModel, frozen=True):
    """One member of staff's claim to one customer."""

    holder: str
    customer_id: str
    staff: str
    until: Moment


class Leases:
    """A holder has one lease at most, and so has a customer."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def current(self, business: str) -> dict[str, Lease]:
        """Give the leases that have not run out, by customer."""
        found = self._database.fetch(_LEASES, {"business": business, "now": datetime.now(UTC)})
        return {row.customer_id: Lease(**row._mapping) for row in found}

    def take(self, business: str, lease: Lease) -> bool:
        """Give up the holder's last lease, and take this one unless another has the customer."""
        is_over = (leases.c.holder == lease.holder) | (leases.c.until <= datetime.now(UTC))
        with self._database.writing() as connection:
            connection.execute(leases.delete().where(is_over))
            if lease.customer_id in self.current(business):
                return False
            connection.execute(leases.insert(), lease.model_dump() | {"business": business})
            return True

    def release(self, holder: str) -> None:
        """Give up a holder's lease, if there is one."""
        with self._database.writing() as connection:
            connection.execute(leases.delete().where(leases.c.holder == holder))
