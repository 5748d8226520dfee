"""Finds the customer ids in what staff typed."""

import re

from ...engine.desk import Desk
from ...engine.facts.tokens import words
from ...engine.tables.lookup import UnknownCustomerError

ID = "xid"
"""Stands in the text for an id."""

_WORD = re.compile(r"[^\W_](?:[\w./-]*[^\W_])?(?:'s)?")
_MEASURE = re.compile(
    r"(?i)\d[\d.]*-?(?:m|mo|mos|mths?|months?|y|yrs?|years?|pct|percent|st|nd|rd|th|k)?"
)
_NAMING = words("id customer cust employee emp member acct account")
_BEFORE_A_MEASURE = words(
    "top first next best worst me list to by of at below under beneath above over than from level "
    "target score rated age aged"
)
_AFTER_A_MEASURE = re.compile(
    r"(?i)\s*(?:%|pct|percent|mo(?:s|nths?|re|st)?\b|y(?:ea)?r|risk|high|top|people|cust|employee"
    r"|staff|name|course|offer|dollar|buck|out of)"
)
_SHORTEST_ID = 5


def take_ids(text: str, desk: Desk) -> tuple[str, list[str]]:
    """Give the text with `ID` in place of each id, and the ids.

    Case, hyphens and a possessive are forgiven. Something that looks like an id but is nobody's
    is passed on as typed, to be refused, so that the last customer is never used in its place.
    """
    found: list[str] = []
    pieces, done, spans = [], 0, [*_WORD.finditer(text)]
    for at, word in enumerate(spans):
        previous = spans[at - 1][0].lower() if at else None
        if word.start() < done or not _could_be_id(word, previous, text):
            continue
        bare, end = word[0].removesuffix("'s"), word.end()
        after = spans[at + 1][0].removesuffix("'s") if at + 1 < len(spans) else ""
        known = _known(bare, desk) or _known(bare.removesuffix("s"), desk)
        if not known and after and (known := _known(f"{bare}-{after}", desk)):
            end = spans[at + 1].end()
        is_action = any(action.id.lower() == bare.lower() for action in desk.playbook.actions)
        is_named = bare.isdigit() and previous in _NAMING
        if known or is_named or (_looks_like_id(bare) and not is_action):
            found.append(known or bare)
            pieces += [text[done : word.start()], ID]
            done = end
    return "".join([*pieces, text[done:]]), [*dict.fromkeys(found)]


def _could_be_id(word: re.Match[str], previous: str | None, text: str) -> bool:
    if not any(letter.isdigit() for letter in word[0]):
        return "-" in word[0] or "_" in word[0] or word[0].isupper()
    if not _MEASURE.fullmatch(word[0]):
        return True
    # A number is an id only where a quantity would not stand.
    is_measure = text[word.start() - 1 : word.start()] in {"$", "."} or _AFTER_A_MEASURE.match(
        text, word.end()
    )
    is_placed = previous not in _BEFORE_A_MEASURE
    return word[0].isdigit() and not is_measure and (is_placed or len(word[0]) >= 4)


def _looks_like_id(word: str) -> bool:
    digits = sum(letter.isdigit() for letter in word)
    if word.isdigit():
        return digits >= 4
    return len(word) >= _SHORTEST_ID and digits > 0 and not re.match(r"\d+-?[a-z]+-|\d+\.\d", word)


def _known(typed: str, desk: Desk) -> str | None:
    for spelling in (typed, typed.upper()):
        try:
            return desk.find(spelling)[0]
        except UnknownCustomerError:
            continue
    return desk.directory.spelt_as(typed) if desk.directory else None
