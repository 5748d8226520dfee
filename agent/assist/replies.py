"""Puts a reply together. Code writes whom it is about, and what is yet to be confirmed."""

from ...engine.deciding import Line
from ...engine.desk import Call, Calling, Desk, word_entry


def framed(
    body: list[Line],
    call: Call,
    desk: Desk,
    calling: Calling,
    *,
    is_named: bool,
    is_offer_new: bool,
) -> list[Line]:
    """Add who is in hand unless it `is_named`, a new offer in hand, and all that is pending."""
    playbook, lines = desk.playbook, [*body]
    if call.customer_id and not is_named:
        lines.append(Line(text=f"In hand: {playbook.noun} {call.customer_id}."))
    if call.offer and is_offer_new:
        spoken = calling.pitch(call).spoken
        lines.append(Line(text=f"Offer {playbook.action(call.offer).label}."))
        lines += [Line(text=f"Say: {spoken.script}", kind="say")] if spoken.script else []
    for each in call.pending:
        is_earlier = each.customer_id != call.customer_id
        start = "Still waiting from an earlier call" if is_earlier else "To record"
        lines.append(Line(text=f"{start}: {word_entry(playbook, each)}.", kind="proposal"))
    if call.pending:
        lines.append(Line(text="Type confirm to record, or discard.", kind="proposal"))
    return lines
