"""A call: one member of staff with one caller. It is data, which the card and the chat share."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, Field

from ..ledger import Outcome

_CALLERS_KEPT = 10
_ENTRIES_KEPT = 20


class Proposal(BaseModel, frozen=True):
    """An outcome that awaits a person's yes."""

    customer_id: str
    action: str | None = None
    outcome: Outcome
    whole_family: Annotated[bool, Field(exclude_if=lambda is_set: not is_set)] = False


class Caller(BaseModel, frozen=True):
    """What a call has established about one person."""

    offer: str | None = None
    """The offer in hand: the one on screen, which "she took it" means."""
    concern: str | None = None
    asked_to_leave: bool = False
    seen: int = 0
    """The last row of the ledger about them that staff have been shown."""
    seen_at_proposal: int = 0
    """The same when the waiting proposals were made. A later row may have escaped notice."""


class Call(Caller, frozen=True):
    """Who is in hand, what is known of them, and what is yet to be confirmed."""

    customer_id: str | None = None
    pending: list[Proposal] = []
    """They stay, whoever is in hand, until they are confirmed or discarded."""
    recorded: list[int] = []
    """The rows that were written for the person in hand, which `undo` takes back in turn."""
    earlier: dict[str, Caller] = {}
    """The last few callers, and any with a proposal, by id."""
    last: dict[str, Any] | None = None
    """The last tool call, which "and with autopay?" varies."""
    waiting: list[dict[str, Any]] = []
    """Tool calls that were answered with a question, such as "which customer?"."""

    def changed(self, **fields: Any) -> Self:
        """Give a copy with other fields."""
        return self.model_copy(update=fields)

    def about(self, customer_id: str | None) -> Self:
        """Put someone else in hand, or nobody, and keep what is known of the last caller."""
        if customer_id == self.customer_id:
            return self
        earlier = dict(self.earlier)
        if self.customer_id is not None:
            earlier[self.customer_id] = Caller(**dict(self))
        known = earlier.pop(customer_id or "", Caller())
        kept = {*[*earlier][-_CALLERS_KEPT:], *(each.customer_id for each in self.pending)}
        earlier = {who: caller for who, caller in earlier.items() if who in kept}
        return self.changed(**dict(known), customer_id=customer_id, earlier=earlier, recorded=[])

    def noting(self, entry_ids: list[int]) -> Self:
        """Remember rows that this call wrote."""
        new = [each for each in entry_ids if each not in self.recorded]
        return self.changed(recorded=[*self.recorded, *new][-_ENTRIES_KEPT:])

    def proposed(self, *outcomes: str) -> list[Proposal]:
        """List the proposals of some kinds about the person in hand."""
        own = (each for each in self.pending if each.customer_id == self.customer_id)
        return [each for each in own if each.outcome in outcomes]

    def merged(self, before: "Call", newer: "Call") -> "Call":
        """Add what a slow turn proposed to a call that has moved on since the turn began."""
        gone = [each for each in before.pending if each not in self.pending]
        added = [each for each in self.pending if each not in before.pending + newer.pending]
        pending = [*(each for each in newer.pending if each not in gone), *added]
        if newer.customer_id in {before.customer_id, self.customer_id}:
            return self.changed(pending=pending)
        return (
            self.changed(pending=pending)
            .about(newer.customer_id)
            .changed(**dict(Caller(**dict(newer))))
        )
