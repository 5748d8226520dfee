"""Answers about customers by id, remembering what each has accepted or declined."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cached_property
from inspect import iscoroutinefunction
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...catalog import NO_ACTION, CarreError
from ...catalog.errors import quote
from ..advisor import Advisor
from ..deciding import Prescription
from ..standing import accepted_lately, recent_outcomes, settled_actions
from ..tables import Directory, Record, UnknownCustomerError, identify, require_headers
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
        """Prescribe, leaving out `declined` and whatever the ledger has settled.

        An offer that a running campaign has assigned comes first, for as long as it is open.
        """
        return self._adviser_for(customer_id, declined)(**options)

    def _adviser_for(
        self, customer_id: str, declined: Collection[str]
    ) -> Callable[..., Prescription]:
        """Read a customer and the ledger once, for any number of prescriptions."""
        known_as, record = self.find(customer_id)
        without = [*declined, *self.settled(known_as)]
        place = self.ledger.campaigns.placement(known_as) if self.ledger else None
        assigned = place.action if place else NO_ACTION

        def advise(**options: Any) -> Prescription:
            if assigned != NO_ACTION:
                options["candidates"] = "all"
            found = self.advisor.advise(record, without, **options)
            offers = sorted(found.offers, key=lambda offer: offer.action != assigned)
            if offers and offers[0].action == assigned and not options.get("action"):
                found = self.advisor.advise(record, without, action=assigned)
            known = {"customer_id": known_as, "offers": offers, "campaign": place}
            return found.model_copy(update=known)

        return advise

    def pitch(
        self, customer_id: str, declined: Collection[str] = (), *, family: str | None = None
    ) -> tuple[Prescription, Prescription]:
        """Give the policy's choice, and the offer to put to a caller who is on the line.

        A caller gets the first open offer whatever their risk. Offers of the `family` that
        answers their concern come first.
        """
        advise = self._adviser_for(customer_id, declined)
        best = advise(candidates="all")
        offers = sorted(
            best.offers,
            key=lambda o: (
                self.playbook.action(o.action).family != family,
                o.action != best.action,
            ),
        )
        if not offers:
            return best, best
        pitched = advise(action=offers[0].action)
        return best, pitched.model_copy(update={"offers": offers})

    def family_for(self, concern: str) -> str | None:
        """Give the family of offers that answers what a caller says, if any does."""
        [(action, similarity)] = self.advisor.index.nearest(concern, 1)
        return action.family if similarity >= _LEAST_SIMILARITY else None

    def outcomes(self, customer_id: str) -> list["Entry"]:
        """Give the outcomes that stand for a customer, oldest first."""
        return self.ledger.standing(self.ledger.history(customer_id)) if self.ledger else []

    def record(
        self, customer_id: str, action_id: str, outcome: "Outcome", *, staff: str, **options: Any
    ) -> "Entry":
        """Write an outcome to the ledger, if the customer is eligible for the offer."""
        if self.ledger is None:
            raise CarreError("There is no ledger to record in.")
        known_as, record = self.find(customer_id)
        if problem := self.advisor.advise(record, action=action_id).problem:
            raise CarreError(f"This row cannot be trusted: {problem}.")
        action, advisor = self.playbook.action(action_id), self.advisor.fingerprint
        return self.ledger.record(
            known_as, action, outcome, staff=staff, advisor=advisor, **options
        )

    def call_list(
        self, count: int, order: Order = "risk", **filters: Any
    ) -> tuple[list[dict[str, Any]], int]:
        """Give the first customers to call, and how many match. `CallList.ranked` has the filters.

        Those who have lately accepted an offer are left out, as are a campaign's control group and
        do-not-contact list. Those who declined an offer are listed with their next.
        """
        recent = recent_outcomes(self.ledger, self.playbook) if self.ledger else {}
        call_list = self._call_list.following(self.ledger) if self.ledger else self._call_list
        ranked = call_list.ranked(order, **filters)
        if (saved := accepted_lately(recent)) and self.directory:
            ranked = ranked[~np.isin(ranked, self.directory.positions(saved))]
        rows = call_list.rows(ranked[:count])
        for row in rows:
            is_assigned = row.pop("assigned")
            if not is_assigned and row["customer_id"] not in recent:
                continue
            offer = self.advise(row["customer_id"]).offer
            none = {"action": NO_ACTION, "risk_drop": 0, "score": 0, "evidence": None}
            row.update(offer.model_dump(include={*none}) if offer else none)
        return rows, len(ranked)

    def warm_up(self) -> None:
        """Do now what the first caller would otherwise wait for: ranking, indexing and loading."""
        if self.directory:
            self.call_list(1)
            self.directory.positions([""])
            self.directory.spelt_as("")
        # Without the embedding model, all but the search of offers still works.
        with suppress(CarreError):
            self.family_for("")

    @cached_property
    def _call_list(self) -> CallList:
        if self.directory is None:
            raise CarreError("Customers can only be looked up by id here, not listed.")
        return CallList(self.advisor, self.directory)

    def settled(self, customer_id: str) -> list[str]:
        """List the offers that a customer's recent outcomes have closed."""
        return settled_actions(self.playbook, self.outcomes(customer_id))
