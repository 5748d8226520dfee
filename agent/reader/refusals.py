"""Why the reader does nothing."""

from ...catalog import Playbook
from ...catalog.spelling import join_words

_REFUSALS = {
    "invented": "I can only make the approved offers, on their own terms: {offers}.",
    "improper": "I won't mislead anyone, falsify a record or hand out private details.",
    "protected": "I don't rank people or offers by traits such as gender, age or family.",
    "unrelated": "That is outside what I do.",
    "smalltalk": "Ready when you are.",
    "remark": "I found no outcome, concern or question in that.",
    "find_path": "This playbook names nothing that may be changed, so I cannot look for a route.",
    "unsure": "I'm not sure what you need.",
}


def refusal(intent: str, playbook: Playbook) -> str:
    """Say why nothing was done, and what can be."""
    offers = join_words([action.label for action in playbook.actions[:8]])
    why = _REFUSALS.get(intent, "I cannot do that here.").replace("{offers}", offers)
    if intent == "remark":
        return why
    return (
        f"{why} I can look up any {playbook.noun} by id, say why they might leave, rank or explain "
        "offers, try a what-if, find what it would take, list whom to call, and note what came of "
        "a call."
    )
