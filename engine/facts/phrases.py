"""Finds a playbook's phrases, with their choices and gaps, in a sentence."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from .tokens import stem, tokens, words

_Meaning = TypeVar("_Meaning")
_Slots = tuple[frozenset[str] | None, ...]
"""The stems allowed at each word of a phrase, with None for a gap."""

_GAP = "..."
_LONGEST_GAP = 3
_NOT_IN_A_GAP = words(", ; : ( ) and but or so")


class PhraseFinder(Generic[_Meaning]):
    """Phrases, each with what it means."""

    def __init__(self, entries: Iterable[tuple[str, _Meaning]]) -> None:
        self._by_first: dict[str, list[tuple[_Slots, _Meaning]]] = defaultdict(list)
        self.words: set[str] = set()
        for phrase, meaning in entries:
            slots = _slots(phrase)
            self.words.update(tokens(phrase))
            for first in (slots[0] or ()) if slots else ():
                self._by_first[first].append((slots, meaning))

    def find(self, sentence: Sequence[str]) -> dict[tuple[int, ...], list[_Meaning]]:
        """Give the meanings at each set of positions. A phrase in a longer one is dropped."""
        stems = [stem(token) for token in sentence]
        found: dict[tuple[int, ...], list[_Meaning]] = defaultdict(list)
        for start, first in enumerate(stems):
            for slots, meaning in self._by_first.get(first, ()):
                positions = _match(slots, stems, start)
                if positions and meaning not in found[positions]:
                    found[positions].append(meaning)
        return {
            positions: found[positions]
            for positions in sorted(found)
            if not any({*positions} < {*other} for other in found if positions[0] in other)
        }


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
