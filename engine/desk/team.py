"""A team's shared work: each one's call, kept in the ledger's database, and the queue."""

from collections.abc import Callable, Collection
from datetime import UTC, datetime, timedelta
from typing import Any

from ...catalog import CarreError
from ..ledger import CALLS_ARE_KEPT, Lease, Ledger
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
        on_screen: Whose card they are looking at, if that is known. Another tab may show the
            person whom the call has in hand, and that one is then not given up.
    """

    def __init__(
        self, desk: Desk, staff: str, conversation: str, on_screen: Collection[str] | None = None
    ) -> None:
        if desk.ledger is None:
            raise CarreError("A team needs a ledger.")
        self._desk, self._staff, self._business = desk, staff, desk.playbook.business
        self._ledger: Ledger = desk.ledger
        self._holder, self._on_screen = repr((self._business, staff, conversation)), on_screen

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
        if saved == before:
            return saved
        with self._ledger.database.writing(alone=not version):
            while not self._ledger.calls.save(self._holder, version, saved.model_dump_json()):
                version, newer = self._load()
                saved = worked.merged(before, newer)
            self._follow(before, saved)
        return saved

    def renew(self, customer_id: str, *, is_in_hand: bool) -> None:
        """Keep a customer whose card is open out of colleagues' queues."""
        own = self._own(customer_id)
        is_running_out = own and own.until - datetime.now(UTC) < LEASE / 2
        if is_running_out or (own is None and is_in_hand):
            self._take(customer_id, LEASE)

    def take_next(self, order: Order) -> str | None:
        """Hand out the first in the queue whom nobody has, or has had in the last few calls."""
        call = self.call()
        passed = {call.customer_id, *call.earlier}
        # Catching up with the ledger may take seconds, and nobody should wait on that to write.
        self._desk.call_list(1)
        with self._ledger.database.writing():
            passed |= {each.customer_id for each in self._ledger.leases.current(self._business)}
            for row in self._desk.call_list(len(passed) + 1, order)[0]:
                if row["customer_id"] not in passed and not row["rests_until"]:
                    self._take(row["customer_id"], LEASE)
                    return row["customer_id"]
            return None

    def taken(self, customer_id: str | None = None) -> dict[str, Lease]:
        """Give colleagues' leases by customer: on anyone, or on one."""
        leases = self._ledger.leases.current(self._business, customer_id)
        return {each.customer_id: each for each in leases if each.holder != self._holder}

    def _follow(self, before: Call, after: Call) -> None:
        """Make the leases say what the call does, of everyone whom a change has touched."""
        left = [before.customer_id] if self._on_screen is None else self._on_screen
        proposed = {each.customer_id for each in {*before.pending} ^ {*after.pending}}
        for customer_id in filter(None, {*left, *proposed, after.customer_id}):
            self._lease(customer_id, after)

    def _lease(self, customer_id: str, call: Call) -> None:
        playbook, theirs, own = self._desk.playbook, call.about(customer_id), self._own(customer_id)
        if theirs.concern and playbook.concern(theirs.concern).stop_selling:
            days = timedelta(days=playbook.calls.days_after_stop_selling)
            wanted = days, {"cause": "concern", "concern": theirs.concern}
        elif any(each.customer_id == customer_id for each in call.pending):
            wanted = CALLS_ARE_KEPT, {"cause": "proposal", "concern": None}
        elif customer_id == call.customer_id:
            wanted = LEASE, {"cause": "in_hand", "concern": None}
        else:
            if own and (own.cause != "concern" or customer_id in call.earlier):
                self._ledger.leases.release(self._business, self._holder, customer_id)
            return
        length, why = wanted
        if own is None or own.model_dump(include={*why}) != why:
            self._take(customer_id, length, **why)

    def _own(self, customer_id: str) -> Lease | None:
        leases = self._ledger.leases.current(self._business, customer_id)
        return next((each for each in leases if each.holder == self._holder), None)

    def _take(self, customer_id: str, length: timedelta, **why: Any) -> None:
        whose = {"holder": self._holder, "customer_id": customer_id, "staff": self._staff}
        lease = Lease(**whose, until=datetime.now(UTC) + length, **why)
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
