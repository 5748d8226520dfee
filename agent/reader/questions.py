"""Tells what a message asks of the assistant, if anything."""

import re
from functools import cache
from typing import Any, NamedTuple

from ...engine.facts import words
from .classifier import Classifier, examples, of_a_text
from .reports import read_report, unmarked
from .slots import ID, PERSONAL, Item, SlotFinder

TOOLS = words(
    "get_customer diagnose search_offers simulate recommend_offers explain_offer find_path "
    "list_at_risk"
)
"""The intents that a tool of the same name serves. Others are remarks, or are turned down."""
ABOUT_NOBODY = words("search_offers list_at_risk")
REMARK, UNSURE = "remark", "unsure"

_LEAST_SURE, _SURE_OF_A_PART = 0.25, 0.6
_SECOND_QUESTION = re.compile(
    r"(?<=\?)\s*(?=\S)|[,.;!]\s+|\s+(?=(?:and|n|&|\+|also|then|plus)\s+"
    r"(?:also|then|wh|wat|how|give|gimme|tell|show|a |the |remind|pull|is |does ))"
)
_FILLER = words(
    "and or now vs versus what about how same q question thing for with the a an on to that one it "
    "instead ok okay then ? , ; : + of again too also pls please her him any just as well do try "
    "run compare"
)
_ELLIPTICAL = words("and or now vs versus about same instead too also well try run compare")


class Question(NamedTuple):
    """One thing that a message asks for."""

    intent: str
    text: str
    items: list[Item]


def questions_in(text: str, slots: SlotFinder, last: dict[str, Any] | None) -> list[Question]:
    """Give the one or two questions in a text whose ids are blanked out, or else one remark."""
    items = slots(text)
    shape = slots.shape(items)
    if intent := _follow_up(shape, last):
        return [Question(intent, text, items)]
    whole, separate = Question(_intent(shape)[0], text, items), {}
    parts = [part for part in _SECOND_QUESTION.split(text) if part.strip()][:4]
    for part in parts if len(parts) > 1 else ():
        items = slots(part)
        intent, sure = _intent(slots.shape(items))
        if intent in TOOLS and sure >= _SURE_OF_A_PART:
            separate.setdefault(intent, Question(intent, part, items))
    has_two = len(separate) > 1 and whole.intent in separate
    return [*separate.values()] if has_two or (separate and whole.intent == REMARK) else [whole]


def _follow_up(shape: list[str], last: dict[str, Any] | None) -> str | None:
    """Read "and with autopay?" as the last question again, and an id alone as a look-up."""
    slots = [word for word in shape if word.startswith("<")]
    if not slots or {*shape} - {*slots} - _FILLER:
        return None
    again = last["name"] if last and _ELLIPTICAL & {*shape} else None
    if {*slots} == {ID}:
        return again if again and again not in ABOUT_NOBODY else "get_customer"
    return again if again in {"simulate", "find_path", *ABOUT_NOBODY} else None


def _intent(shape: list[str]) -> tuple[str, float]:
    odds = _classifier()(of_a_text(shape))
    possible = odds.keys() - (ABOUT_NOBODY if ID in shape else set())
    if read_report(shape).odds["question"] > 0.5:
        possible -= {REMARK}
    intent = max(possible, key=odds.__getitem__)
    if PERSONAL in shape and intent in {"simulate", *ABOUT_NOBODY}:
        return "protected", 1
    sure = odds[intent] / sum(odds[each] for each in possible)
    return intent if sure >= _LEAST_SURE else UNSURE, sure


@cache
def _classifier() -> Classifier:
    remarks = (words for labels, words in examples("reports.tsv") if "question" not in labels)
    known = examples("requests.tsv") + [([REMARK], unmarked(words)) for words in remarks]
    texts, intents = [of_a_text(words) for _, words in known], [labels for labels, _ in known]
    return Classifier(texts, intents, by_rarity=True)
