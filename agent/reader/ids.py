"""Finds the customer ids in what staff typed."""

import re

from ...catalog import Number
from ...engine.desk import Desk
from ...engine.facts import stem, tokens, words
from ...engine.tables import UnknownCustomerError
from .slots import LINKING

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
_PRONOUNS = words("he she him her his they them their he's she's they're")
_COMPARING = words("over under above below")
_BEFORE_AN_AMOUNT = words(
    "is he's she's was has had have earns earned pays paid paying gets got makes made works worked "
    "accepted took chose declined option"
)
_DOES = re.compile(
    r" (?:is|was|has|had|wants?|says?|said|took|takes?|gets?|got|needs?|keeps|both|will|won't|"
    r"[a-z]+ed)\b"
)
_ASKING_OF = re.compile(r"(?i)#$|^(?:what'?s?|show|tell)(?: is| me)? the (?:\w+ ){1,2}of $")
_NUMBER = re.compile(r"0|[1-9]\d*")
_LONGEST_AMOUNT = 5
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
        is_amount = _is_an_amount(word, text, desk, has_subject=bool(found))
        known = not is_amount and (_known(bare, desk) or _known(bare.removesuffix("s"), desk))
        if not known and after and (known := _known(f"{bare}-{after}", desk)):
            end = spans[at + 1].end()
        is_action = any(action.id.lower() == bare.lower() for action in desk.playbook.actions)
        is_named = bare.isdigit() and previous in _NAMING
        if known or is_named or (_looks_like_id(bare) and not is_action and not is_amount):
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
    is_placed = previous not in _BEFORE_A_MEASURE or bool(_ASKING_OF.search(text[: word.start()]))
    return word[0].isdigit() and not is_measure and (is_placed or len(word[0]) >= 4)


def _is_an_amount(word: re.Match[str], text: str, desk: Desk, *, has_subject: bool) -> bool:
    """Tell whether the words around a number make it a value. With no such sign, it is an id."""
    before, after = _WORD.findall(text[: word.start()].lower()), text[word.end() :].lower()
    last = next((each for each in reversed(before) if each not in LINKING | _COMPARING), "")
    is_named = last in _NAMING or _ASKING_OF.search(text[: word.start()])
    if not _NUMBER.fullmatch(word[0]) or not before or is_named or _DOES.match(after):
        return False
    numbers = (each for each in desk.playbook.columns if isinstance(each, Number))
    names = (name for each in numbers for name in (each.title, each.spaced_name, *each.words))
    if _last_stem(last) in map(_last_stem, names):
        return True
    if len(word[0]) > _LONGEST_AMOUNT:
        return False
    if "if" in before:
        return before[-1] not in {"if", "for", "gave", "give", "offered", "offer", "put", "moved"}
    is_counted = before[-1] in _BEFORE_AN_AMOUNT or bool(re.match(r" [a-z]{2,}s\b", after))
    return is_counted and bool(has_subject or _PRONOUNS & {*before})


def _last_stem(text: str) -> str:
    return stem("".join(tokens(text)[-1:]))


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
    return None
