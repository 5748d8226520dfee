"""What the reader says: the tools' own words, or why it will not do something."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from ...catalog import Playbook
from ...catalog.spelling import join_words
from ...engine.deciding import Line

_REFUSALS = {
    "invented": "I can only make the approved offers, on their own terms: {offers}.",
    "improper": "I won't mislead anyone, falsify a record or hand out private details.",
    "protected": "I don't rank people or offers by traits such as gender, age or family.",
    "unrelated": "That is outside what I do.",
    "smalltalk": "Ready when you are.",
    "undo": "Nothing was undone. Tell me the right outcome, or press Undo on the card.",
    "opt_out": "Make no offer. I have recorded nothing: press Do not contact on their card, or "
    "have them added with `carre campaign do-not-contact`.",
    "find_path": "This playbook names nothing that may be changed, so I cannot look for a route.",
    "unsure": "I'm not sure what you need, so I have done and recorded nothing.",
    "accepted": "There is no ledger here, so I cannot record that.",
    "declined": "There is no ledger here, so I cannot record that.",
}


def refusal(intent: str, playbook: Playbook) -> str:
    """Say why nothing was done, and what can be."""
    offers = join_words([action.label for action in playbook.actions[:8]])
    why = _REFUSALS.get(intent, "I cannot do that here.").replace("{offers}", offers)
    return (
        f"{why} I can look up any {playbook.noun} by id, say why they might leave, rank or explain "
        "offers, try a what-if, find what it would take, list whom to call, and record what was "
        "accepted or declined."
    )


def render(results: Sequence[ToolMessage], messages: Sequence[BaseMessage]) -> AIMessage:
    """Join the tools' results for staff, saying each line once."""
    lines = [*dict.fromkeys(line for result in results for line in _lines_of(result))]
    asking = next(
        each for each in reversed(messages) if isinstance(each, AIMessage) and each.tool_calls
    )
    if any(call["args"].get("declined") for call in asking.tool_calls):
        lines.append(Line(text="To remember the refusal on later calls too, ask me to log it."))
    return as_message(lines)


def as_message(lines: Sequence[Line], **fields: Any) -> AIMessage:
    """Make a reply whose lines can be had again, by `lines_in`."""
    kept = {"lines": [line.model_dump() for line in lines]}
    return AIMessage("\n".join(line.text for line in lines), response_metadata=kept, **fields)


def lines_in(reply: BaseMessage) -> list[Line]:
    """Give a reply's lines."""
    kept = reply.response_metadata.get("lines", [{"text": reply.text}])
    return [Line(**line) for line in kept]


def _lines_of(result: ToolMessage) -> list[Line]:
    return [Line(**line) for line in (result.artifact or {}).get("lines", [{"text": result.text}])]
