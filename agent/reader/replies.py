"""What the reader says: the tools' own words, or why it will not do something."""

import re
from collections.abc import Sequence

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from ...catalog import Playbook
from ...catalog.spelling import join_words

# Action ids and reason codes are for a model to call with; staff have the words beside them.
_ACTION_ID = re.compile(r" \[\w+\]")
_REASON_CODE = re.compile(r"(?m)^Reason: \S+ \((.*?)\),")
_BEYOND_THE_FIRST = re.compile(r"(?!1\.)\d+\. |The best offer is")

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


def _lines(result: ToolMessage) -> list[str]:
    """Cut a ranking down to what can be read on a call: the first offer, and the others' names."""
    lines = result.text.splitlines()
    if result.name != "recommend_offers" or not (result.artifact or {}).get("offers"):
        return lines
    kept = (line for line in lines if not _BEYOND_THE_FIRST.match(line))
    others = join_words([offer["label"] for offer in result.artifact["offers"][1:]])
    first = [re.sub(r"^1\. (.*); .*", r"Offer \1.", line) for line in kept]
    return [*first, f"Also open: {others}."] if others else first


def render(results: Sequence[ToolMessage], messages: Sequence[BaseMessage]) -> str:
    """Join the tools' results for staff, saying each line once."""
    lines = dict.fromkeys(line for result in results for line in _lines(result))
    text = _REASON_CODE.sub(r"Reason: \1,", _ACTION_ID.sub("", "\n".join(lines)))
    asking = next(
        each for each in reversed(messages) if isinstance(each, AIMessage) and each.tool_calls
    )
    if any(call["args"].get("declined") for call in asking.tool_calls):
        text += "\nTo remember the refusal on later calls too, ask me to log it."
    return text
