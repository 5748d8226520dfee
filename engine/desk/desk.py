"""Answers about customers by id, remembering what each has accepted or declined."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cached_property, partial
from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd

from ...catalog import Action, CarreError, Concern
from ...catalog.errors import quote
from ..advisor import Advisor
from ..deciding import Offer, Prescription, read_concern
from ..recourse import Recourse
from ..standing import Register, Standing
from ..tables import (
    NOBODY,
    Directory,
    Ids,
    Record,
    Source,
    UnknownCustomerError,
    identify,
    require_headers,
)
from .call_list import CallList, Order
from .hosts import LookUp, ask_host
from .pitch import Pitch, pitch

if TYPE_CHECKING:
    from ..ledger import Entry, Ledger, Outcome

CustomerSource = pd.DataFrame | Source | str | PathLike[str] | Mapping[str, Record] | LookUp

# Below this cosine similarity, a caller's words are about none of the offers.
_LEAST_SIMILARITY = 0.15


class Desk:
    """What the tools, the chat and the console share. A table is read as it was at the start."""

    def __init__(
        self, advisor: Advisor, customers: CustomerSource, ledger: "Ledger | None" = None
    ) -> None:
        self.advisor, self.playbook, self.ledger = advisor, advisor.playbook, ledger
        self.directory: Directory | None = None
        if isinstance(customers, pd.DataFrame | Source | str | PathLike):
            customers = advisor.export(customers).frame
            require_headers(customers.columns, self.playbook.inputs)
            self.directory = Directory(customers.reset_index(drop=True), self.playbook)
            self._look_up: Callable[[str], Record | None] = self.directory.find
        elif isinstance(customers, Mapping) or callable(customers):
            own = customers.get if isinstance(customers, Mapping) else customers
            self._look_up = partial(ask_host, own)
        else:
            raise CarreError(
                "Give customers as a DataFrame, a path or URL, a mapping or a function."
            )

    def find(self, customer_id: str) -> tuple[str, Record]:
        """Give a customer's id as their record spells it, and the record."""
        record = self._look_up(customer_id.strip())
        if record is None:
            raise UnknownCustomerError(f"No row has the id {quote(customer_id)}.")
        return identify(record, self.playbook)[0] or customer_id.strip(), record

    def advise(
        self, customer_id: str, declined: Collection[str] = (), **options: Any
    ) -> Prescription:
        """Prescribe what may be sent, leaving out `declined` and following the ledger.

        The options are those of `Advisor.advise`.
        """
        return self._prescriber_for(customer_id, declined)(**options)

    def _prescriber_for(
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
        self,
        customer_id: str,
        declined: Collection[str] = (),
        *,
        concern: str | None = None,
        asked_to_leave: bool = False,
        first: str | None = None,
    ) -> Pitch:
        """Give what may be sent, and the offer to put to a caller who is on the line.

        `concern` is the id of one, or the caller's own words. `pitch.py` has the other options.
        """
        stated, family = self.concern_in(concern) if concern else None, None
        if concern and not self.playbook.concerns:
            [(action, similarity)] = self.advisor.index.nearest(concern, 1)
            family = action.family if similarity >= _LEAST_SIMILARITY else None
        ruled_out = [each.id for each in self.playbook.actions if stated and stated.forbids(each)]
        advise = self._prescriber_for(customer_id, [*declined, *ruled_out])
        options = {"concern": stated, "family": family, "asked_to_leave": asked_to_leave}
        return pitch(advise, self.playbook, first=first, **options)

    def concern_in(self, text: str) -> Concern | None:
        """Give the concern that a text is the id of or speaks of, unless that is in doubt."""
        named = (each for each in self.playbook.concerns if each.id.lower() == text.strip().lower())
        return next(named, None) or read_concern(self.playbook, text)

    def find_path(
        self, customer_id: str, target: float, alternatives: int, declined: Collection[str] = ()
    ) -> Recourse:
        """Find routes to a target risk that need nothing which the customer has refused."""
        record, open_ = (
            self.find(customer_id)[1],
            self.advise(customer_id, declined, candidates="all"),
        )
        eligible = self.advisor.advise(record, candidates="all").offers

        def columns(offers: list[Offer]) -> set[str]:
            actions = (self.playbook.action(each.action) for each in offers)
            return {change.column for action in actions for change in action.changes}

        frozen = () if open_.already_left else columns(eligible) - columns(open_.offers)
        return self.advisor.find_path(record, target, alternatives=alternatives, frozen=frozen)

    def outcomes(self, customer_id: str) -> list["Entry"]:
        """Give the outcomes that stand for a customer, oldest first."""
        if self.ledger is None:
            return []
        from ..ledger import standing_entries

        history = self.ledger.history(customer_id, self.playbook.businesses)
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
        known_as, action = self.checked(customer_id, action_id, outcome)
        whose = {"business": self.playbook.business, "advisor": self.advisor.fingerprint}
        return self.ledger.record(known_as, action, outcome, staff=staff, **whose, **options)

    def checked(
        self, customer_id: str, action_id: str | None, outcome: str
    ) -> tuple[str, Action | None]:
        """Give the id and the action as they would be recorded, if an outcome could be."""
        from ..ledger import check_outcome

        known_as, record = self.find(customer_id)
        action = self.playbook.action(action_id) if action_id else None
        check_outcome(outcome, action)
        if action and (problem := self.advisor.advise(record, action=action.id).problem):
            raise CarreError(f"This row cannot be trusted: {problem}.")
        return known_as, action

    def call_list(
        self, count: int, order: Order = "risk", **filters: Any
    ) -> tuple[list[dict[str, Any]], int]:
        """Give the first customers to call, and how many match.

        The options are `offset`, and the filters `reason`, `action`, `where` and `search`.
        """
        return self._call_list.first(self.ledger, count, order, **filters)

    def warm_up(self) -> None:
        """Do now what the first caller would otherwise wait for: ranking, indexing and loading."""
        if self.directory:
            self.call_list(1, search="0")
        # Without the embedding model, all but reading concerns and searching offers still works.
        with suppress(CarreError):
            self.concern_in("warm up")
            self.advisor.index.nearest("warm up", 1)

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
