"""Lays a customer and a call out for the console."""

from datetime import UTC, datetime, timedelta

from ...engine import Prescription
from ...engine.desk import Call, Desk, concern_lines, word_entry, word_outcome, wrap_up_note
from ...engine.ledger import Lease
from .access import User
from .schemas import CallView, Card, Waiting

_ONE_CALL = timedelta(hours=12)
_HELD_BECAUSE = {
    "in_hand": "has them in hand now",
    "proposal": "has them in hand, with an outcome yet to be confirmed",
    "concern": "heard a concern from them that stops all selling",
}


def card_of(desk: Desk, prescription: Prescription) -> Card:
    """Add the profile, the drivers, the words for each offer and the history."""
    if prescription.problem:
        return Card(**dict(prescription))
    known_as, record = desk.find(prescription.customer_id or "")
    offers = prescription.leading_offers
    return Card(
        **dict(prescription.model_copy(update={"offers": offers})),
        profile=desk.advisor.profile(record),
        drivers=desk.advisor.diagnose(record).drivers,
        scripts=desk.advisor.scripts(record, [each.action for each in offers]),
        history=desk.outcomes(known_as),
    )


def view_of(user: User, call: Call, lease: Lease | None = None) -> CallView:
    """Give all that the console shows of a call."""
    desk, playbook = user.desk, user.desk.playbook
    pending = [Waiting(proposal=each, text=word_entry(playbook, each)) for each in call.pending]
    if call.customer_id is None:
        return CallView(call=call, pending=pending)
    best, spoken = user.calling.pitch(call)
    card = card_of(desk, spoken)
    today = [each for each in card.history if datetime.now(UTC) - each.at < _ONE_CALL]
    concern = playbook.concern(call.concern) if call.concern else None
    return CallView(
        call=call,
        pending=pending,
        card=card,
        is_worth_sending=best.offer is not None,
        concern=concern_lines(playbook, concern, spoken) if concern else [],
        history={each.id: word_outcome(playbook, each) for each in card.history},
        held_by=lease and lease.staff,
        held_because=lease and f"{lease.staff} {_HELD_BECAUSE[lease.cause]}.",
        note=wrap_up_note(playbook, call, today, user.name),
    )
