"""Answers about customers by id, remembering what each has accepted or declined."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cached_property
from inspect import iscoroutinefunction
from typing import TYPE_CHECKING, Any

import pandas as pd

from ...catalog import CarreError
from ...catalog.errors import quote
from ..advisor import Advisor
from ..deciding import Prescription
from ..standing import Register, Standing
from ..tables import NOBODY, Directory, Ids, Record, UnknownCustomerError, identify, require_headers
from .call_list import CallList, Order

if TYPE_CHECKING:
    from ..ledger import Entry, Ledger, Outcome

LookUp = Callable[[str], Record | None]
"""A host's own way from an id to a record. It gives None, or raises KeyError, for no such id."""

CustomerSource = pd.DataFrame | Mapping[str, Record] | LookUp

# Below this cosine similarity, a caller's words are about none of the offers.
_LEAST_SIMILARITY = 0.15


class Desk:
    """What the tools, the chat and the console share. A table is read as it was at the start."""

    def __init__(
        self, advisor: Advisor, customers: CustomerSource, ledger: "Ledger | None" = None
    ) -> None:
        self.advisor, self.playbook, self.ledger = advisor, advisor.playbook, ledger
        self.directory: Directory | None = None
        if isinstance(customers, pd.DataFrame):
            require_headers(customers.columns, self.playbook.inputs)
            self.directory = Directory(customers.reset_index(drop=True), self.playbook)
            self._look_up: LookUp = self.directory.find
        elif isinstance(customers, Mapping):
            self._look_up = customers.get
        elif callable(customers) and not iscoroutinefunction(customers):
            self._look_up = customers
        else:
            raise CarreError(
                "Give customers as a DataFrame, a mapping or a function that is not async."
            )

    def find(self, customer_id: str) -> tuple[str, Record]:
        """Give a customer's id as their record spells it, and the record."""
        try:
            record = self._look_up(customer_id.strip())
        except KeyError:
            record = None
        if record is None:
            raise UnknownCustomerError(f"No row has the id {quote(customer_id)}.")
        return identify(record, self.playbook)[0] or customer_id.strip(), record

    def advise(
        self, customer_id: str, declined: Collection[str] = (), **options: Any
    ) -> Prescription:
        """Prescribe what may be sent, leaving out `declined` and following the ledger.

        The options are those of `Advisor.advise`.
        """
        return self._adviser_for(customer_id, declined)(**options)

    def _adviser_for(
        self, customer_id: str, declined: Collection[str]
    ) -> Callable[..., Prescription]:
        """Read a customer and the ledger once, for any number of prescriptions."""
        known_as, record = self.find(customer_id)
        standing = self._standing(known_as, record)
        known = {"customer_id": known_as, "campaign": standing.placement(0)}
        known["held_back"] = standing.held_back(0)
        if known["held_back"] == "left":
            known["already_left"] = True

        def advise(**options: Any) -> Prescription:
            if options.get("action") and known["held_back"] == "left":
                del options["action"]
            restrictions = standing.restrictions
            found = self.advisor.advise(record, declined, restrictions=restrictions, **options)
            return found.model_copy(update=known)

        return advise

    def pitch(
        self, customer_id: str, declined: Collection[str] = (), *, family: str | None = None
    ) -> tuple[Prescription, Prescription]:
        """Give what may be sent, and the offer to put to a caller who is on the line.

        A caller gets the first open offer whatever their risk. Offers of the `family` that
        answers their concern come first.
        """
        advise = self._adviser_for(customer_id, declined)
        best = advise()
        is_shortlist = self.playbook.retrieval.candidates != "all"
        offers = sorted(
            (advise(candidates="all") if is_shortlist else best).offers,
            key=lambda o: (
                self.playbook.action(o.action).family != family,
                o.action != best.action,
            ),
        )
        if not offers:
            return best, best
        pitched = best if offers[0].action == best.action else advise(action=offers[0].action)
        return best, pitched.model_copy(update={"offers": offers})

    def family_for(self, concern: str) -> str | None:
        """Give the family of offers that answers what a caller says, if any does."""
        [(action, similarity)] = self.advisor.index.nearest(concern, 1)
        return action.family if similarity >= _LEAST_SIMILARITY else None

    def outcomes(self, customer_id: str) -> list["Entry"]:
        """Give the outcomes that stand for a customer, oldest first."""
        if self.ledger is None:
            return []
        from ..ledger import standing_entries

        history = self.ledger.history(customer_id, self.playbook.business)
        twins = self._twins_of(customer_id, {entry.customer_id for entry in history})
        others = {*twins.spellings.to_pylist()} - {customer_id}
        return standing_entries([entry for entry in history if entry.customer_id not in others])

    def record(
        self,
        customer_id: str,
        action_id: str | None,
        outcome: "Outcome",
        *,
        staff: str,
        **options: Any,
    ) -> "Entry":
        """Write an outcome to the ledger. One about an offer needs the customer to be eligible."""
        if self.ledger is None:
            raise CarreError("There is no ledger to record in.")
        known_as, record = self.find(customer_id)
        if action_id and (problem := self.advisor.advise(record, action=action_id).problem):
            raise CarreError(f"This row cannot be trusted: {problem}.")
        action = self.playbook.action(action_id) if action_id else None
        whose = {"business": self.playbook.business, "advisor": self.advisor.fingerprint}
        return self.ledger.record(known_as, action, outcome, staff=staff, **whose, **options)

    def call_list(
        self, count: int, order: Order = "risk", **filters: Any
    ) -> tuple[list[dict[str, Any]], int]:
        """Give the first customers to call, and how many match. Nobody held back is among them.

        The filters are `reason`, `action`, `where` and `search`.
        """
        return self._call_list.first(self.ledger, count, order, **filters)

    def warm_up(self) -> None:
        """Do now what the first caller would otherwise wait for: ranking, indexing and loading."""
        if self.directory:
            self.call_list(1, search="0")
        # Without the embedding model, all but the search of offers still works.
        with suppress(CarreError):
            self.family_for("")

    @cached_property
    def _call_list(self) -> CallList:
        if self.directory is None:
            raise CarreError("Customers can only be looked up by id here, not listed.")
        return CallList(self.advisor, self.directory)

    def _standing(self, customer_id: str, record: Record) -> Standing:
        person, register = Ids.one(customer_id), self._blank_register
        if self.ledger and (spellings := self.ledger.spellings(person)):
            twins = self._twins_of(customer_id, spellings)
            register = Register.of(self.ledger, self.playbook, twins=twins, only=person)
        elif self.ledger:
            person.refuse_lost_digits()
        return register.standing(person, [identify(record, self.playbook)[1]])

    @cached_property
    def _blank_register(self) -> Register:
        return Register.of(None, self.playbook)

    def _twins_of(self, customer_id: str, in_ledger: Collection[str]) -> Ids:
        """Find who shares a key with someone. A host is asked about the ledger's spellings."""
        if not (others := {*in_ledger} - {customer_id}):
            return NOBODY
        if self.directory:
            return self.directory.twins_of(Ids.one(customer_id))
        return Ids([customer_id, *filter(self._has, others)]).twins

    def _has(self, spelling: str) -> bool:
        try:
            return self.find(spelling)[0] == spelling
        except UnknownCustomerError:
            return False
