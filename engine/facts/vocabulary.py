"""Finds where a text speaks of a playbook's columns."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...catalog import Category, Column, Playbook
from ...catalog.spelling import fold
from .phrases import PhraseFinder
from .quantities import months_in
from .tokens import words

_KEPT = words("and neither")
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
        return any(each.column.name == column.name for each in self.meanings)

    def names(self, column: Column) -> bool:
        """Tell whether these words are a name of the column."""
        return any(each.is_name and each.column.name == column.name for each in self.meanings)


class Vocabulary:
    """A playbook's names, levels and phrases, ready to be found in sentences."""

    def __init__(self, playbook: Playbook) -> None:
        self.finder = PhraseFinder(_entries(playbook))

    def mark(self, sentence: Sequence[str]) -> list[str | Mention]:
        """Replace each known phrase by a mention."""
        marked: list[str | Mention | None] = list(sentence)
        for positions, meanings in self.finder.find(sentence).items():
            # A phrase may lean on grammar, as "and phone" does, but must not remove it.
            free = [
                at for at in positions if isinstance(marked[at], str) and marked[at] not in _KEPT
            ]
            for at in free:
                marked[at] = None
            if free:
                text = " ".join(sentence[positions[0] : positions[-1] + 1])
                marked[free[0]] = Mention(text, tuple(meanings))
        return [item for item in marked if item is not None]


def level_meaning(column: Category, codes: Sequence[int], **traits: bool) -> Meaning:
    """Give the meaning "has one of these levels"."""
    return Meaning(column, frozenset(codes).__contains__, **traits)


def _entries(playbook: Playbook) -> Iterator[tuple[str, Meaning]]:
    categories = [column for column in playbook.columns if isinstance(column, Category)]
    shared = Counter(fold(level) for column in categories for level in column.levels)
    for column in playbook.columns:
        meaning = _name_meaning(column)
        for name in {column.name, column.spaced_name, column.title, *column.words}:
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
