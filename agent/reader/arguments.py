"""Turns a question's offers, fields and numbers into a tool's arguments."""

import re
from typing import Any

from ...catalog import Action, Category, Number, Playbook
from ...engine.facts import Quantity
from .changes import read_changes, read_filters, removed_offers
from .questions import Question
from .slots import ID_WORD, Offered

_MOST_LISTED = 50
_BY_VALUE = re.compile(r"\b(?:valu\w+|worth|profit\w*|money|revenue)\b")


def arguments(question: Question, playbook: Playbook, in_hand: str | None) -> dict[str, Any]:
    """Give the arguments other than the customer's id. `in_hand` is the offer that "it" means."""
    items = question.items
    offers = [item for item in items if isinstance(item, Offered)]
    named = [action.id for action in _narrowest(offers)]
    numbers = [item for item in items if isinstance(item, Quantity)]
    topic = " ".join(question.text.replace(ID_WORD, "").split())
    match question.intent:
        case "search_offers":
            wants_all = re.search(r"\b(?:all|list)\b", topic)
            return {"query": topic, "k": _MOST_LISTED if wants_all else 3}
        case "explain_offer":
            return {"action": named[0] if len(named) == 1 else None if named else in_hand}
        case "simulate":
            return _what_if(question, playbook, offers, in_hand)
        case "find_path":
            target = numbers[-1].value if numbers else None
            return {"target": target and (target / 100 if target >= 1 else target)}
        case "list_at_risk":
            counts = (each for each in numbers if each.kind == "number" and not each.hedge)
            count = next((int(each.value) for each in counts), 10)
            where = read_filters(items) | _without(removed_offers(items), playbook)
            order = "score" if _BY_VALUE.search(topic) else None
            return {"n": min(max(count, 1), _MOST_LISTED), "where": where, "order": order}
    return {}


def _narrowest(offers: list[Offered]) -> list[Action]:
    """Let "the contract, the two-year one" mean one action, and "any contract" its family."""
    exact = [offer.actions[0] for offer in offers if not offer.is_family]
    families = {action.family for action in exact}
    wide = (
        a for offer in offers if offer.is_family for a in offer.actions if a.family not in families
    )
    return [*{action.id: action for action in (*exact, *wide)}.values()]


def _what_if(
    question: Question, playbook: Playbook, offers: list[Offered], in_hand: str | None
) -> dict[str, Any]:
    changes, removed = read_changes(question.items, playbook), removed_offers(question.items)
    taken = _narrowest([offer for offer in offers if offer not in removed and not offer.is_family])
    changes = _without(removed, playbook) | changes
    # "A 20% raise" is not the approved 5% one.
    resized = {name for name in changes if isinstance(playbook.column(name), Number)}
    taken = [each for each in taken if not resized & {change.column for change in each.changes}]
    for change in (change for action in taken[1:] for change in action.changes):
        step = f"{(change.times - 1) * 100:+.6g}%" if change.times else f"{change.plus or 0:+g}"
        changes[change.column] = change.to or step
    if not taken:
        return {"changes": changes, "action": None if changes else in_hand}
    own = {change.column for change in taken[0].changes}
    return {"action": taken[0].id, "changes": {k: v for k, v in changes.items() if k not in own}}


def _without(offers: list[Offered], playbook: Playbook) -> dict[str, str | float]:
    """Give the levels of one who lacks what some offers bring."""
    return {
        change.column: next((each for each in column.levels if each != change.to), "")
        for offer in offers
        for change in offer.actions[0].changes
        if isinstance(column := playbook.column(change.column), Category)
    }
