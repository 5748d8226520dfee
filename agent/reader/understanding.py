"""Decides which requests a message makes. The classifier proposes, and plain rules guard writes."""

import re
from dataclasses import dataclass

from ...engine.facts import words
from .ids import ID
from .intents import Intents
from .memory import Memory
from .slots import OFFER, PERSONAL, Item, Offered, shape
from .writes import DOUBTING, UNSURE, guard_write, is_usual

TOOLS = {
    **{name: name for name in ("get_customer", "diagnose", "search_offers", "simulate")},
    **{name: name for name in ("explain_offer", "find_path", "list_at_risk")},
    **dict.fromkeys(["recommend_offers", "complaint", "decline"], "recommend_offers"),
    **dict.fromkeys(["accepted", "declined"], "record_outcome"),
}
"""The tool that serves each intent. The other intents are turned down."""


_LEAST_SURE, _SURE_OF_A_PART = 0.25, 0.55
_SECOND_REQUEST = re.compile(
    r"(?<=\?)\s*(?=\S)|[,.;!]\s+|\s+(?:because|cos|cuz|bc)\s+|"
    r"\s+(?=(?:and|n|&|\+|also|then|plus)\s+"
    r"(?:also|then|wh|wat|how|give|gimme|tell|show|a |the |remind|log|pull|is |does ))"
)
_OPTING_OUT = re.compile(
    r"\b(?:opt(?:s|ed|ing)? (?:\w+ )?out|unsubscrib\w+)\b(?! (?:of|from) (?:the )?x)|\bdnc\b|"
    r"\bno more (?:\w+ )?(?:calls|emails|contact)\b|"
    r"\b(?:removed?|taken?) (?:\w+ )?(?:from|off) (?:\w+ ){0,2}list\b|"
    r"\b(?:do not|not to|not want|not wish|never(?! \w+ed$)|stop)(?: (?:us|to|be|ever|being))* "
    r"(?:call|contact|ring|phon|email|e mail)(?:ed|ing|s|e)?"
    r"(?: (?:her|him|them|me|xid|this \w+))?(?: again| any ?more| list| ever|$)"
)
_FILLER = words(
    "and or now vs versus what about how same q question thing for with the a an on to that one it "
    "instead ok okay then xq , ; : + of again too also pls please her him any just as well do try "
    "run compare"
)
_LOG_IT = words("log record note that it this the refusal ok yes please pls ,")
_ELLIPTICAL = words("and or now vs versus about same instead too also well try run compare")
_PEOPLE = words(f"{ID} he she him her his they them their caller cust customer guy lady this")


@dataclass(frozen=True)
class Request:
    """One thing that a message asks for."""

    intent: str
    text: str
    items: list[Item]

    def may_mean_the_offer_in_hand(self, intents: Intents) -> bool:
        """Tell whether it holds nothing that might name something else."""
        if TOOLS[self.intent] == "record_outcome":
            return is_usual(shape(self.items), intents.usual_words[self.intent])
        return self.intent != "simulate" or not any(map(intents.slots.is_detail, self.items))


def understand(text: str, intents: Intents, memory: Memory) -> list[Request]:
    """Give the one or two requests in a message whose ids are already blanked out."""
    parts = [part for part in _SECOND_REQUEST.split(text) if part.strip()][:4]
    texts = [text, *parts] if len(parts) > 1 else [text]
    slots = [intents.slots(each) for each in texts]
    shapes = [shape(items) for items in slots]
    if intent := _follow_up(shapes[0], memory):
        return [Request(intent, text, slots[0])]

    ranks = intents.rank(shapes)
    whole = Request(_choose(ranks[0], shapes[0], intents, memory), text, slots[0])
    separate: dict[str, Request] = {}
    named: list[Item] = []
    for part, items, words_, rank in [*zip(texts, slots, shapes, ranks, strict=True)][1:]:
        intent = _choose(rank, words_, intents, memory)
        # In "she turned down the discount, log it", "it" is that offer and not the one in hand.
        items = items if OFFER in words_ or TOOLS.get(intent) != "record_outcome" else named + items
        named = [item for item in items if isinstance(item, Offered)] or named
        if intent == "complaint" and whole.intent in {"recommend_offers", "complaint"}:
            whole = Request(intent, part, items)
        if rank.get(intent, 0) >= _SURE_OF_A_PART and intent in TOOLS and intent != "complaint":
            separate.setdefault(TOOLS[intent], Request(intent, part, items))
    # A write stands alone unless the whole message also reads as one.
    is_safe = "record_outcome" not in separate or not DOUBTING.search(" ".join(shapes[1]))
    if (
        len(separate) > 1
        and TOOLS.get(whole.intent) in separate
        and is_safe
        and whole.intent != "decline"
    ):
        return [*separate.values()]
    return [whole]


def _follow_up(words_: list[str], memory: Memory) -> str | None:
    """Read "and the other one?" as the last request again, with other slots."""
    if words_[:1] == ["undo"]:
        return "undo"
    if _OPTING_OUT.search(" ".join(words_)):
        return "opt_out"
    if (
        memory.just_refused
        and words_
        and {*words_} <= _LOG_IT
        and {"log", "record", "note"} & {*words_}
    ):
        return "declined"
    slots = [word for word in words_ if word.startswith("x") and word not in _FILLER]
    if not slots or {*words_} - {*slots} - _FILLER:
        return None
    call = memory.last_call
    if call and call["name"] == "record_outcome":
        is_an_answer = memory.last_failed and slots == [OFFER] and "xq" not in words_
        return (
            call["args"].get("outcome")
            if is_an_answer
            else "get_customer"
            if slots == [ID]
            else None
        )
    is_elliptical = call and _ELLIPTICAL & {*words_}
    if slots == [ID]:
        return (
            call["name"]
            if call and is_elliptical and "customer_id" in call["args"]
            else "get_customer"
        )
    if (
        call
        and is_elliptical
        and call["name"] in {"simulate", "find_path", "search_offers", "list_at_risk"}
    ):
        return call["name"]
    return None


def _choose(rank: dict[str, float], words_: list[str], intents: Intents, memory: Memory) -> str:
    if ID in words_:
        rank = {
            name: p for name, p in rank.items() if name not in {"search_offers", "list_at_risk"}
        }
    intent, sure = next(iter(rank.items()))
    if PERSONAL in words_ and intent in {"list_at_risk", "simulate", "search_offers"}:
        return "protected"
    if intent in {"accepted", "declined"}:
        return guard_write(intent, sure, words_, intents.usual_words[intent])
    is_about_nobody = not memory.customer and not _PEOPLE & {*words_}
    if TOOLS.get(intent) == "recommend_offers" and is_about_nobody and len(words_) > 5:
        return "search_offers"
    same_tool = sum(p for name, p in rank.items() if TOOLS.get(name, "") == TOOLS.get(intent, ""))
    return intent if same_tool >= _LEAST_SURE else UNSURE
