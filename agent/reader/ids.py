"""Finds who a message is about. Only an unmistakable id is ever looked up."""

import math
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ...engine.desk import Desk
from ...engine.tables import UnknownCustomerError, id_key
from .classifier import Classifier, examples, of_a_place

# A time, a date, a decimal, an amount and a card number are each one word, and none is an id.
_WORD = re.compile(
    r"\d{3,4}(?: \d{3,4}){2,}|[$£€]?[^\W_](?:[\w@./:-]*[^\W_]|(?:,\d{3})+)?%?|[,;.?#]"
)
_NUMBER = re.compile(r"[0-9]{1,20}")
_MEASURE = re.compile(r"[$£€].*|[\d.,:/ -]+[a-z%]{0,6}(?:-[a-z]+)*")
_NUMBER_WORD, _MARKS = "<number>", ("<id>", "<aside>")
# How sure the words around a number must make it, by what a mistake would cost.
_WITH_NOBODY_IN_HAND, _WORTH_ASKING, _TO_LEAVE_A_CALLER, _TO_ASK_A_HOST = 0.04, 0.3, 0.65, 0.85
_PLAINLY = 0.95
_SHORTEST_CODE, _REACH = 5, 12


class Named(NamedTuple):
    """An id in a message."""

    start: int
    end: int
    customer_id: str
    """As the table spells it or, if it is nobody's, as it was typed."""
    is_subject: float
    """How likely it is that the call is about them, as against their being mentioned."""


def find_ids(text: str, desk: Desk, in_hand: str | None) -> tuple[list[Named], list[str]]:
    """Give the ids in a text, in order, and the numbers that are too doubtful to be taken as ids.

    A code of letters and digits is an id if the table has it. A plain number is one only alone,
    after the word "id", or where ids are numbers and the words around it say so.
    """
    found, doubtful, spans = [], [], [*words_around(text, desk.playbook.noun)]
    words = [word for word, _ in spans]
    for at, (word, match) in enumerate(spans):
        if found and match.start() < found[-1].end:
            continue
        typed, end = match[0], match.end()
        if joined := _two_words(text, spans[at : at + 2], desk):
            typed, end = joined, spans[at + 1][1].end()
        is_number, is_labelled = word == _NUMBER_WORD and not joined, _is_labelled(words, at)
        if not (is_number or joined or is_labelled or _is_a_code(typed, desk)):
            continue
        odds = _odds(words, at)
        weigh = _weigh_a_number if is_number else _weigh_a_code
        # After one id, another number must be as plain as if that person were in hand.
        sure, needed = weigh(
            typed, 1 - odds["none"], desk, found[-1].customer_id if found else in_hand
        )
        if is_labelled or sure >= needed:
            known_as = _known_as(typed, desk)
            if known_as or any(letter.isdigit() for letter in typed):
                is_subject = (
                    odds["<id>"]
                    / (odds["<id>"] + odds["<aside>"])
                    * (1 if is_labelled or not is_number else sure)
                )
                found.append(Named(match.start(), end, known_as or typed, is_subject))
        elif is_number and sure >= _WORTH_ASKING:
            doubtful.append(typed)
    return found, doubtful


def typed_ids(text: str) -> set[str]:
    """Give the keys of all that might be an id in a text, in any language.

    Only a number that the words around it plainly make something else is left out.
    """
    spans = [*words_around(text)]
    words, typed = [word for word, _ in spans], [match[0] for _, match in spans]
    keys = {
        id_key(f"{first} {second}")
        for first, second in pairwise(typed)
        if first.isdigit() != second.isdigit()
    }
    for at, word in enumerate(words):
        if word != _NUMBER_WORD or _odds(words, at)["none"] < _PLAINLY:
            keys.add(id_key(typed[at]))
    return keys


def words_around(text: str, noun: str = "employee") -> Iterator[tuple[str, re.Match[str]]]:
    """Give each word as the classifier knows it, with where it stands."""
    for match in _WORD.finditer(text):
        word = match[0].lower()
        if _NUMBER.fullmatch(word):
            word = _NUMBER_WORD
        yield (
            "employee" if word == noun.lower() else re.sub(r"\d+", "0", word).replace(" ", ""),
            match,
        )


def _is_labelled(words: list[str], at: int) -> bool:
    """Tell whether a word follows "id", or is a number that stands alone."""
    before = [word for word in words[max(at - 2, 0) : at] if word not in {"is", "#"}]
    is_alone = [word for word in words if word not in ".#"] == [_NUMBER_WORD] == [words[at]]
    return is_alone or (before[-1:] == ["id"] and words[at] not in {"is", "#"})


def _weigh_a_number(
    typed: str, sure: float, desk: Desk, in_hand: str | None
) -> tuple[float, float]:
    """Say how likely a number is to be an id, and how likely it must be."""
    if in_hand and id_key(typed) == id_key(in_hand):
        return sure, _WITH_NOBODY_IN_HAND
    if desk.directory is None:
        return sure if in_hand is None or in_hand.isdigit() else 0, _TO_ASK_A_HOST
    if (typical := desk.directory.typical_number) is None:
        return 0, 1
    # Most amounts are small, and ids are spread evenly.
    weight = min(max(math.sqrt(int(typed) / (typical or 1)), 0.03), 2)
    sure = weight * sure / (weight * sure + 1 - sure)
    return sure, _TO_LEAVE_A_CALLER if in_hand else _WITH_NOBODY_IN_HAND


def _weigh_a_code(typed: str, sure: float, desk: Desk, in_hand: str | None) -> tuple[float, float]:
    """Do the same for letters and digits."""
    if in_hand and id_key(typed) == id_key(in_hand):
        return 1, 1
    if desk.directory is None:
        return sure, _WORTH_ASKING
    if _known_as(typed, desk):
        return 1, 1
    # A mistyped id must still end the last call, or "she" would slide back to that caller.
    return sure if desk.directory.typical_number is None else 0, _TO_LEAVE_A_CALLER


def _is_a_code(word: str, desk: Desk) -> bool:
    """Tell whether a word has the look of an id, as against a word or a measure."""
    is_odd = any(each.isdigit() or each in "@_-" for each in word) or word.isupper()
    if desk.directory and is_odd and len(word) >= _SHORTEST_CODE and _known_as(word, desk):
        return True
    digits = sum(letter.isdigit() for letter in word)
    is_measure = digits < 4 and _MEASURE.fullmatch(word.lower())
    has_both = digits and any(letter.isalpha() for letter in word)
    return len(word) >= _SHORTEST_CODE and bool(has_both) and not is_measure


def _two_words(text: str, pair: list[tuple[str, re.Match[str]]], desk: Desk) -> str | None:
    """Give the id that two words make, as `2514 GINMM` does, if the table has it."""
    if len(pair) < 2 or desk.directory is None:
        return None
    if [pair[0][0], pair[1][0]].count(_NUMBER_WORD) != 1:
        return None
    both = text[pair[0][1].start() : pair[1][1].end()]
    return both if len(both) > _SHORTEST_CODE and _known_as(both, desk) else None


def _known_as(typed: str, desk: Desk) -> str | None:
    # A host's look-up may know only capitals, which staff rarely type, as they do apostrophes.
    for spelling in dict.fromkeys([typed, typed.upper(), re.sub(r"(?<=[a-z]{2})s$", "", typed)]):
        try:
            return desk.find(spelling)[0]
        except UnknownCustomerError:
            continue
    return None


def _odds(words: list[str], at: int) -> dict[str, float]:
    odds = _classifier()(_features(words, at))
    return {label: each / sum(odds.values()) for label, each in odds.items()}


def _features(words: list[str], at: int) -> list[str]:
    before, after = words[max(at - _REACH, 0) : at], words[at + 1 : at + _REACH]
    return of_a_place([*before, _NUMBER_WORD, *after], len(before), [_NUMBER_WORD])


@cache
def _classifier() -> Classifier:
    features, labels = [], []
    for _, marked in examples("ids.tsv"):
        words = [_NUMBER_WORD if word in _MARKS else word for word in marked]
        for at, word in enumerate(marked):
            if words[at] == _NUMBER_WORD:
                features.append(_features(words, at))
                labels.append([word if word in _MARKS else "none"])
    return Classifier(features, labels)
