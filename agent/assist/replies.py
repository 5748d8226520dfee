"""Puts a reply together. Code writes whom it is about, and what is yet to be confirmed."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from ...engine.deciding import Line
from ...engine.desk import Call, Calling, Desk, word_entry


def lines_of(results: Sequence[ToolMessage]) -> list[Line]:
    """Give what some of carre's tools have for staff, each line once."""
    lines = []
    for result in results:
        own = result.artifact.get("lines", ()) if isinstance(result.artifact, dict) else ()
        lines += [Line(text=result.text)] if result.status == "error" else [Line(**x) for x in own]
    return [*dict.fromkeys(lines)]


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


def as_message(lines: Sequence[Line], **details: Any) -> AIMessage:
    """Make a reply whose lines can be had again, by `lines_in`."""
    kept = {"lines": [line.model_dump() for line in lines], **details}
    return AIMessage("\n".join(line.text for line in lines), response_metadata=kept)


def lines_in(reply: BaseMessage) -> list[Line]:
    """Give a reply's lines."""
    return [Line(**line) for line in reply.response_metadata.get("lines", [{"text": reply.text}])]
