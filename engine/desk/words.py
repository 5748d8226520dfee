"""Outcomes and calls in words for staff. Code writes all of them."""

from collections.abc import Sequence
from datetime import UTC, datetime

from ...catalog import Concern, Playbook
from ...catalog.spelling import join_words
from ..deciding import Line, Prescription
from ..ledger import Entry
from .call import Call, Proposal

_WITHOUT_AN_OFFER = {
    "left": "left",
    "no_answer": "did not answer",
    "opted_out": "opted out of contact",
    "opted_in": "allowed contact again",
}


def word_outcome(playbook: Playbook, said: Proposal | Entry) -> str:
    """Say what someone did, as in "declined a two-year contract"."""
    if said.action is None:
        return _WITHOUT_AN_OFFER[said.outcome]
    action = next((each for each in playbook.actions if each.id == said.action), None)
    if action and said.whole_family:
        return f"{said.outcome} every {action.family} offer"
    return f"{said.outcome} {action.label if action else said.action}"


def word_entry(playbook: Playbook, said: Proposal | Entry) -> str:
    """Say the same with who it was."""
    return f"{playbook.noun} {said.customer_id} {word_outcome(playbook, said)}"


def wrap_up_note(playbook: Playbook, call: Call, entries: Sequence[Entry], staff: str) -> str:
    """Sum a call up for a CRM: what they said, and what is on record. It holds no risk."""
    who = f"{playbook.noun.capitalize()} {call.customer_id}"
    lines = [f"{who}, {datetime.now(UTC):%Y-%m-%d %H:%M} UTC, with {staff}."]
    if call.asked_to_leave:
        lines.append("Asked to leave.")
    if call.concern:
        lines.append(f"Concern: {playbook.concern(call.concern).title}.")
    said = [word_outcome(playbook, entry) for entry in entries]
    lines += [f"{each[0].upper()}{each[1:]}." for each in said] or ["No outcome is on record."]
    return "\n".join(lines)


def concern_lines(playbook: Playbook, concern: Concern, spoken: Prescription) -> list[Line]:
    """Name a concern with its guidance, and say only what the playbook says of its answer."""
    heard = " ".join(filter(None, [f"Their concern is {concern.title}.", concern.guidance]))
    if concern.stop_selling:
        return [Line(text=f"Stop selling. {heard}", kind="warning")]
    answering = [x for x in spoken.offers if concern.is_answered_by(playbook.action(x.action))]
    if not answering:
        return [Line(text=heard), Line(text="No offer that is open to them answers that.")]
    labels = join_words([offer.label for offer in answering[:3]], "or")
    return [Line(text=heard), Line(text=f"The playbook's answer to that is {labels}.")]
