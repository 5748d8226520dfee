"""A team's shared work: each one's call, kept in the ledger's database, and the queue."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from ...catalog import CarreError
from ..ledger import Lease, Ledger
from ..tables import UnknownCustomerError
from .call import Call
from .call_list import Order
from .desk import Desk

LEASE = timedelta(minutes=10)
"""How long a customer stays with someone whose console has stopped asking."""


class Seat:
    """One member of staff's place at a desk. Any server can serve it.

    Args:
        desk: With its ledger.
        staff: Their name.
        conversation: Tells apart the calls of those who share a name.
    """

    def __init__(self, desk: Desk, staff: str, conversation: str) -> None:
        if desk.ledger is None:
            raise CarreError("A team needs a ledger.")
        self._desk, self._staff, self._business = desk, staff, desk.playbook.business
        self._ledger: Ledger = desk.ledger
        self._holder = repr((self._business, staff, conversation))

    def call(self) -> Call:
        """Give the call as it was last saved."""
        return self._load()[1]

    def change(self, work: Callable[[Call], Call]) -> Call:
        """Do something quick to the call. Whatever it records is saved with it, or not at all."""
        with self._ledger.database.writing():
            return self.change_slowly(work)

    def change_slowly(self, work: Callable[[Call], Call]) -> Call:
        """Do something that may take seconds, while clicks go on changing the same call."""
        version, before = self._load()
        worked = saved = work(before)
        while saved != before and not self._ledger.calls.save(
            self._holder, version, saved.model_dump_json()
        ):
            version, newer = self._load()
            saved = worked.merged(before, newer)
        return saved

    def hold(self, customer_id: str) -> str | None:
        """Keep a customer out of colleagues' queues, or else name the colleague who has them."""
        lease = self._ledger.leases.current(self._business).get(customer_id)
        if lease and lease.holder != self._holder:
            return lease.staff
        if lease is None or lease.until - datetime.now(UTC) < LEASE / 2:
            self._take(customer_id)
        return None

    def take_next(self, order: Order) -> str | None:
        """Hand out the first in the queue whom nobody has, or has had in the last few calls."""
        call = self.call()
        passed = {call.customer_id, *call.earlier}
        # Catching up with the ledger may take seconds, and nobody should wait on that to write.
        self._desk.call_list(1)
        with self._ledger.database.writing():
            passed |= self._ledger.leases.current(self._business).keys()
            for row in self._desk.call_list(len(passed) + 1, order)[0]:
                if row["customer_id"] not in passed and not row["rests_until"]:
                    self._take(row["customer_id"])
                    return row["customer_id"]
            self.release()
            return None

    def release(self) -> None:
        """Let colleagues have the customer."""
        self._ledger.leases.release(self._holder)

    def taken(self) -> dict[str, str]:
        """Say which customers colleagues have in hand, and who has each."""
        leases = self._ledger.leases.current(self._business).values()
        return {each.customer_id: each.staff for each in leases if each.holder != self._holder}

    def _take(self, customer_id: str) -> None:
        until = datetime.now(UTC) + LEASE
        lease = Lease(holder=self._holder, customer_id=customer_id, staff=self._staff, until=until)
        self._ledger.leases.take(self._business, lease)

    def _load(self) -> tuple[int, Call]:
        version, text = self._ledger.calls.load(self._holder)
        return version, self._still_valid(Call.model_validate_json(text)) if text else Call()

    def _still_valid(self, call: Call) -> Call:
        """Forget a customer or a concern that a restart with other files has taken away."""
        known = {None, *(each.id for each in self._desk.playbook.concerns)}
        earlier = {who: each for who, each in call.earlier.items() if each.concern in known}
        call = call.changed(
            earlier=earlier, concern=call.concern if call.concern in known else None
        )
        try:
            if call.customer_id and self._desk.directory:
                self._desk.directory.find(call.customer_id)
        except UnknownCustomerError:
            return call.about(None)
        return call
