"""Keeps what was typed, if an operator asks for that, and marks the turns that went wrong."""

import re
from collections.abc import Collection
from uuid import uuid4

from pydantic import BaseModel, Field

from ...catalog import CarreError
from ..ledger import Ledger
from .call import Call, Proposal
from .desk import Desk
from .words import word_entry

_ADDRESS = r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
_LONG_NUMBER = r"\d(?:[\s()./-]{0,2}\d){5,}"
_CALL_AT_START = {"customer_id", "offer", "concern", "asked_to_leave", "pending", "last"}


class KeptTurn(BaseModel, frozen=True):
    """One turn, with all that is needed to play it again. Marks correct what came of it."""

    id: str = Field(default_factory=lambda: uuid4().hex[:12])
    playbook: str
    before: Call
    typed: str
    customer_id: str | None
    proposed: list[Proposal]
    concern: str | None
    marks: list[str] = []


class Journal:
    """One conversation's turns.

    Args:
        desk: With its ledger.
        staff: Whose conversation it is.
        conversation: Tells apart those who share a name.
    """

    def __init__(self, desk: Desk, staff: str, conversation: str) -> None:
        if desk.ledger is None:
            raise CarreError("Typed text is kept in a ledger, and there is none.")
        self._desk, self._playbook = desk, desk.playbook
        self._ledger: Ledger = desk.ledger
        self._holder = repr((self._playbook.business, staff, conversation))

    def keep(self, typed: str, before: Call, after: Call) -> str:
        """Keep a turn, and give its id."""
        proposed = [each for each in after.pending if each not in before.pending]
        ids = {after.customer_id, *(each.customer_id for each in proposed)}
        turn = KeptTurn(
            playbook=self._playbook.name,
            before=Call(**before.model_dump(include=_CALL_AT_START)),
            typed=masked(typed, [*filter(None, ids)]),
            customer_id=after.customer_id,
            proposed=proposed,
            concern=after.concern,
        )
        with self._ledger.database.writing():
            self._ledger.turns.forget_old()
            where = (self._playbook.business, self._holder, turn.id)
            self._ledger.turns.add(*where, turn.model_dump_json())
        return turn.id

    def mark_discarded(self, proposals: Collection[Proposal]) -> None:
        """Mark the turns that made some proposals, which staff did not want."""
        for proposal in proposals:
            if turn := next((x for x in self._recent() if proposal in x.proposed), None):
                rest = [each for each in turn.proposed if each != proposal]
                why = f"Staff discarded: {word_entry(self._playbook, proposal)}."
                self._mark(turn, why, proposed=rest)

    def mark_concern(self, before: Call, corrected: str | None) -> None:
        """Mark the turn that read the concern in hand, which staff have changed."""
        if before.concern in {None, corrected}:
            return
        for turn in self._recent():
            at_start = turn.before.about(turn.customer_id).concern
            is_it = (turn.customer_id, turn.concern) == (before.customer_id, before.concern)
            if is_it and at_start != turn.concern:
                why = f"Staff changed the concern from {before.concern} to {corrected or 'none'}."
                self._mark(turn, why, concern=corrected)
                return

    def thumbs_down(self, turn_id: str | None = None) -> None:
        """Mark a turn, by default the last."""
        turn = next((each for each in self._recent() if turn_id in {None, each.id}), None)
        if turn is None:
            raise CarreError("There is no such turn to mark.")
        self._mark(turn, "Staff gave it a thumbs-down. The labels are what happened: correct them.")

    def _recent(self) -> list[KeptTurn]:
        return [*map(KeptTurn.model_validate_json, self._ledger.turns.recent(self._holder))]

    def _mark(self, turn: KeptTurn, why: str, **corrected: object) -> None:
        marks = [*dict.fromkeys([*turn.marks, why])]
        marked = turn.model_copy(update={"marks": marks, **corrected})
        self._ledger.turns.mark(turn.id, marked.model_dump_json())


def masked(text: str, ids: Collection[str] = ()) -> str:
    """Hide e-mail addresses and strings of six digits or more, unless they are one of some ids.

    >>> masked("card 4111 1111 1111 1234, write to a.b@mail.org about 8812345", ["8812345"])
    'card 0000 0000 0000 0000, write to name@example.com about 8812345'
    """
    known = "|".join(rf"(?<![\w.@-]){re.escape(each)}(?![\w@])" for each in ids) or "(?!)"

    def hide(found: re.Match[str]) -> str:
        if found["address"]:
            return "name@example.com"
        return found["id"] or re.sub(r"\d", "0", found[0])

    return re.sub(rf"(?i)(?P<id>{known})|(?P<address>{_ADDRESS})|{_LONG_NUMBER}", hide, text)
