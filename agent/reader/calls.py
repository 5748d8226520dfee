"""Turns an understood request into a tool call's arguments."""

import re
from typing import Any

from ...catalog import Action, Category, Number, Playbook
from ...engine.facts import Quantity
from .changes import read_changes, removed_offers
from .ids import ID
from .memory import Memory
from .slots import Offered
from .understanding import Request

_MOST_LISTED = 50
_EVERY = re.compile(r"\b(?:any\w*|all|every\w*|either|neither|no (?:\w+ )?contracts?|at all)\b")
_AGAIN = re.compile(r"\b(?:again|too|either|also|as well)\b")
_BY_VALUE = re.compile(r"\b(?:valu\w+|worth|profit\w*|money|revenue)\b")


def arguments(
    request: Request, playbook: Playbook, memory: Memory, customer: str | None
) -> dict[str, Any]:
    """Give the arguments other than the customer's id."""
    offers = [item for item in request.items if isinstance(item, Offered)]
    named = [action.id for action in _narrowest(offers)]
    in_hand = memory.offer if (customer or "").lower() == (memory.customer or "").lower() else None
    only = named[0] if len(named) == 1 else None if named else in_hand
    numbers = [item for item in request.items if isinstance(item, Quantity)]
    topic = " ".join(request.text.replace(ID, "").split())
    match request.intent:
        case "search_offers":
            return {
                "query": topic,
                "k": _MOST_LISTED if re.search(r"\b(?:all|list)\b", topic) else 3,
            }
        case "complaint":
            return {"concern": topic}
        case "decline":
            return {"declined": _refused(request, playbook, named, in_hand)}
        case "explain_offer":
            return {"action": only}
        case "simulate":
            return _what_if(request, playbook, offers, in_hand)
        case "find_path":
            target = numbers[-1].value if numbers else None
            return {"target": target and (target / 100 if target >= 1 else target)}
        case "list_at_risk":
            counts = (each for each in numbers if each.kind == "number" and not each.hedge)
            count = next((int(each.value) for each in counts), 10)
            where = read_changes([i for i in request.items if i not in numbers], playbook)
            where |= _without(removed_offers(request.items), playbook)
            order = "score" if _BY_VALUE.search(topic) else None
            return {"n": min(max(count, 1), _MOST_LISTED), "where": where, "order": order}
        case "accepted" | "declined":
            is_refusal = request.intent == "declined"
            # After a refusal the next offer is in hand, but "log that" means the refused one.
            if not named and in_hand and is_refusal and not _AGAIN.search(topic):
                named = memory.just_refused
            named = named or [*filter(None, [in_hand])]
            is_family = len({playbook.action(each).family for each in named}) == 1 < len(named)
            is_clear = len(named) == 1 or (is_refusal and is_family)
            action = named[-1] if is_clear else None
            return {
                "outcome": request.intent,
                "action": action,
                "whole_family": is_clear and is_family,
            }
    return {}


def _narrowest(offers: list[Offered]) -> list[Action]:
    """Let "the contract, the two-year one" mean one action, and "any contract" its family."""
    exact = [offer.actions[0] for offer in offers if not offer.is_family]
    families = {action.family for action in exact}
    wide = (
        a for offer in offers if offer.is_family for a in offer.actions if a.family not in families
    )
    return [*{action.id: action for action in (*exact, *wide)}.values()]


def _refused(
    request: Request, playbook: Playbook, named: list[str], in_hand: str | None
) -> list[str]:
    """Give what was turned down: what is named, or else the offer in hand."""
    text = request.text.lower()
    # Nothing but a contract is signed, so "won't sign anything" refuses that whole family.
    if re.search(r"\b(?:sign|commit|lock|tied?)\w*", text) and (_EVERY.search(text) or not named):
        terms = [
            a
            for a in playbook.actions
            if re.search(r"contract|term|commit", f"{a.family} {a.label}")
        ]
        named = [*named, *(action.id for action in terms)]
    return [*dict.fromkeys(named)] or [*filter(None, [in_hand])]


def _what_if(
    request: Request, playbook: Playbook, offers: list[Offered], in_hand: str | None
) -> dict[str, Any]:
    changes, removed = read_changes(request.items, playbook), removed_offers(request.items)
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
