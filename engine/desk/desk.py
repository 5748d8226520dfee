"""Answers about customers by id, remembering what each has accepted or declined."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from inspect import iscoroutinefunction
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...catalog import NO_ACTION, CarreError
from ...catalog.errors import quote
from ..advisor import Advisor
from ..prescription import Prescription
from ..tables.book import Record, identify, require_headers
from ..tables.lookup import Directory, UnknownCustomerError
from .call_list import CallList, Order

if TYPE_CHECKING:
    from ..ledger.ledger import Entry, Ledger, Outcome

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
        """Prescribe, leaving out `declined` and whatever the ledger has settled."""
        known_as, record = self.find(customer_id)
        without = [*declined, *self.settled(known_as)]
        prescription = self.advisor.advise(record, without, **options)
        return prescription.model_copy(update={"customer_id": known_as})

    def pitch(
        self, customer_id: str, declined: Collection[str] = (), *, concern: str | None = None
    ) -> tuple[Prescription, Prescription]:
        """Give the policy's choice, and the offer to put to a caller who is on the line.

        A caller gets the first open offer whatever their risk. Offers that answer their
        `concern` come first.
        """
        best = self.advise(customer_id, declined, candidates="all")
        family = self.family_for(concern) if concern else None
        offers = sorted(
            best.offers,
            key=lambda o: (
                self.playbook.action(o.action).family != family,
                o.action != best.action,
            ),
        )
        if not offers:
            return best, best
        pitched = self.advise(customer_id, declined, action=offers[0].action)
        return best, pitched.model_copy(update={"offers": offers})

    def family_for(self, concern: str) -> str | None:
        """Give the family of offers that answers what a caller says, if any does."""
        [(action, similarity)] = self.advisor.stages.index.nearest(concern, 1)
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

        Those who have lately accepted an offer are left out, and those who declined one are
        listed with their next.
        """
        recent = self.ledger.standing(self.ledger.since(self._horizon)) if self.ledger else []
        saved = {entry.customer_id for entry in recent if entry.outcome == "accepted"}
        ranked = self._call_list.ranked(order, **filters)
        if saved and self.directory:
            ranked = ranked[~np.isin(ranked, self.directory.positions(saved))]
        rows, asked = self._call_list.rows(ranked[:count]), {entry.customer_id for entry in recent}
        for row in (row for row in rows if row["customer_id"] in asked):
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

    @property
    def _horizon(self) -> datetime:
        return datetime.now(UTC) - timedelta(days=self.playbook.remember_days)

    def settled(self, customer_id: str) -> list[str]:
        """List the offers that were lately declined, or whose family was refused or accepted."""
        recent = [entry for entry in self.outcomes(customer_id) if entry.at >= self._horizon]
        families = {
            each.family for each in recent if each.whole_family or each.outcome == "accepted"
        }
        named = {entry.action for entry in recent}
        return [a.id for a in self.playbook.actions if a.id in named or a.family in families]
