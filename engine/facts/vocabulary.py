"""Finds where a text speaks of a playbook's columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...catalog import Category, Column, Playbook
from ...catalog.spelling import fold
from .quantities import months_in
from .tokens import stem, tokens, words

_GAP = "..."
_LONGEST_GAP = 3
_KEPT = words("and neither")
_NOT_IN_A_GAP = words(", ; : ( ) and but or so")
# As levels, these say nothing until the column is named beside them.
_EVERYDAY = words(
    "other others none unknown high low medium good bad poor average normal standard regular basic "
    "single new old small large short long all any more less active yes no"
)


@dataclass(frozen=True)
class Meaning:
    """What some words say of a column."""

    column: Column
    holds: Callable[[float], bool] | None = None
    """Tests a coded value. None when the words only name the column."""
    only_if_denied: bool = False
    """Everyone has a contract, so only "has no contract" is a claim."""
    needs_name: bool = False
    """An everyday word, which is a level only in a clause that names the column."""
    is_name: bool = False


@dataclass(frozen=True, eq=False)
class Mention:
    """Words in a sentence that speak of one or more columns."""

    text: str
    meanings: tuple[Meaning, ...]

    def concerns(self, column: Column) -> bool:
        """Tell whether these words say anything of the column."""
        return any(each.column is column for each in self.meanings)

    def names(self, column: Column) -> bool:
        """Tell whether these words are a name of the column."""
        return any(each.is_name and each.column is column for each in self.meanings)


_Slots = tuple[frozenset[str] | None, ...]
"""The stems allowed at each word of a phrase, with None for a gap."""


class Vocabulary:
    """A playbook's names, levels and phrases, ready to be found in sentences."""

    def __init__(self, playbook: Playbook) -> None:
        self._by_first: dict[str, list[tuple[_Slots, Meaning]]] = defaultdict(list)
        for phrase, meaning in _entries(playbook):
            slots = _slots(phrase)
            for first in (slots[0] or ()) if slots else ():
                self._by_first[first].append((slots, meaning))

    def mark(self, sentence: Sequence[str]) -> list[str | Mention]:
        """Replace each known phrase by a mention. A phrase inside a longer one does not count."""
        stems = [stem(token) for token in sentence]
        found: dict[tuple[int, ...], list[Meaning]] = defaultdict(list)
        for start, first in enumerate(stems):
            for slots, meaning in self._by_first.get(first, ()):
                positions = _match(slots, stems, start)
                if positions and meaning not in found[positions]:
                    found[positions].append(meaning)

        marked: list[str | Mention | None] = list(sentence)
        for positions in sorted(found):
            if any({*positions} < {*other} for other in found if positions[0] in other):
                continue
            # A phrase may lean on grammar, as "and phone" does, but must not remove it.
            free = [
                at for at in positions if isinstance(marked[at], str) and marked[at] not in _KEPT
            ]
            for at in free:
                marked[at] = None
            if free:
                text = " ".join(sentence[positions[0] : positions[-1] + 1])
                marked[free[0]] = Mention(text, tuple(found[positions]))
        return [item for item in marked if item is not None]


def level_meaning(column: Category, codes: Sequence[int], **traits: bool) -> Meaning:
    """Give the meaning "has one of these levels"."""
    return Meaning(column, frozenset(codes).__contains__, **traits)


def _entries(playbook: Playbook) -> Iterator[tuple[str, Meaning]]:
    categories = [column for column in playbook.columns if isinstance(column, Category)]
    shared = Counter(fold(level) for column in categories for level in column.levels)
    for column in playbook.columns:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", column.name)
        meaning = _name_meaning(column)
        for name in {column.name, spaced, column.title, *column.words}:
            yield name, meaning
    for column in categories:
        for code, level in enumerate(column.levels):
            key = fold(level)
            # Yes and no are read as grammar, and "One year" as a length of time.
            if key in {"yes", "no"} or key.startswith("no ") or months_in(level):
                continue
            vague = key in _EVERYDAY or shared[key] > 1 or len(key) < 3 or key.isdigit()
            yield level.replace("/", " "), level_meaning(column, [code], needs_name=vague)
    for phrase in playbook.phrases:
        column = playbook.column(phrase.column)
        test = phrase.compile(column)
        meaning = Meaning(column, lambda value, test=test: bool(test(np.array(value))))
        yield from ((text, meaning) for text in phrase.words)


def _name_meaning(column: Column) -> Meaning:
    """To name a service is to say that the customer has it."""
    if not isinstance(column, Category):
        is_flag = column.whole and column.limits == (0, 1)
        return Meaning(column, bool if is_flag else None, is_name=True)
    yes, no = column.find("yes"), column.find(column.lacking or "no")
    if yes is None and no is None:
        return Meaning(column, is_name=True)
    held = [yes] if yes is not None else [at for at in range(len(column.levels)) if at != no]
    return level_meaning(column, held, only_if_denied=bool(column.lacking), is_name=True)


def _slots(phrase: str) -> _Slots:
    slots: list[frozenset[str] | None] = []
    for word in phrase.split():
        if word == _GAP:
            slots.append(None)
        elif "/" in word:
            slots.append(frozenset(stem(choice) for choice in word.casefold().split("/")))
        else:
            slots += [frozenset([stem(token)]) for token in tokens(word.replace("_", " "))]
    return tuple(slots)


def _match(slots: _Slots, stems: list[str], at: int) -> tuple[int, ...] | None:
    """Give the positions of a phrase's words, if it starts at `at`."""
    if not slots:
        return ()
    if at >= len(stems):
        return None
    if slots[0] is not None:
        rest = _match(slots[1:], stems, at + 1) if stems[at] in slots[0] else None
        return None if rest is None else (at, *rest)
    for skipped in range(at, min(at + _LONGEST_GAP + 1, len(stems))):
        if (rest := _match(slots[1:], stems, skipped)) is not None:
            return rest
        if stems[skipped] in _NOT_IN_A_GAP:
            break
    return None
