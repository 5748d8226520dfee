"""Finds a playbook's offers, fields and numbers in a request, and blanks them out.

What is left is the request's shape, which is the same for every business.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

from ...catalog import Action, Number, Playbook
from ...engine.facts import (
    Mention,
    PhraseFinder,
    Quantity,
    Vocabulary,
    mark_quantities,
    months_in,
    quantities_in,
    tokens,
    words,
)

OFFER, TOPIC, FIELD, PERSONAL, ID = "<offer>", "<topic>", "<field>", "<personal>", "<id>"
"""What stands in a shape for an offer, a field that offers change, any other, a protected one,
and an id."""
ID_WORD = "xid"
"""Stands for an id in a text that is yet to be read."""
LINKING = words(
    "is was were are be of to at by up down = : set goes went becomes became changed only just"
)
"""Words that may stand between a column's name and its value."""

_SHORTHAND = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<=\d) ?(?:m|mos?|mths?|mnths?)\b", " month"),
        (r"(?<=\d) ?y\b", " year"),
        (r"\bpct\b", "%"),
        (r"(?<!\d)\.(?=\d)", " 0."),
        (r"\bw/o\b", "without"),
        (r"\b(do|does|did|is|was|has|have|would|could|should|ai)nt\b", r"\1 not"),
        # An employee's words for leaving, as a customer would put them.
        (r"\bresigning\b|\b(?:handing in|giving) (?:\w+ )?notice\b", "cancelling"),
        (r"\bresign\b|\b(?:hand in|give) (?:\w+ )?notice\b", "cancel"),
        (r"\b(he|she|that|what)s\b", r"\1 is"),
        (r"\bwont\b", "will not"),
        (r"\bcant\b", "can not"),
        (r"\?", " xq "),
        (r"[.!]+\s+(?=\S)", " ; "),
        (r"&", " and "),
    ]
]
_SHORTEST_TYPO = 5
_BEFORE_AN_OFFER = words("the offer accepted accepts took takes declined refused")


@dataclass(frozen=True)
class Offered:
    """Words that name one action or, as "a contract" does, a whole family."""

    text: str
    actions: tuple[Action, ...]
    is_family: bool = False


Item = str | Offered | Mention | Quantity


class SlotFinder:
    """Reads requests with one playbook's words.

    Args:
        playbook: Gives the offers and the fields.
        everyday: Words that are never taken for a slip of one of the playbook's.
    """

    def __init__(self, playbook: Playbook, everyday: Collection[str]) -> None:
        self._playbook, self._everyday, self._fields = playbook, everyday, Vocabulary(playbook)
        actions = playbook.actions
        names = [
            (name, (action,))
            for action in actions
            for name in (action.id, re.sub(r"^(?:an?|the) ", "", action.label), *action.words)
        ]
        families = {a.family: tuple(b for b in actions if b.family == a.family) for a in actions}
        self._offers = PhraseFinder(
            [*names, *((f, all_) for f, all_ in families.items() if all_[1:])]
        )
        self._spellings = sorted(self._offers.words | self._fields.finder.words)

    def __call__(self, text: str) -> list[Item]:
        """Give the request's words, with its offers, fields and quantities marked."""
        text = text.lower()
        for pattern, replacement in _SHORTHAND:
            text = pattern.sub(replacement, text)
        said = [self._respell(word) for word in tokens(text)]
        fields = {
            positions: Mention(_span(said, positions), (*meanings,))
            for positions, meanings in self._fields.finder.find(said).items()
            if not all(meaning.needs_name for meaning in meanings)
        }
        offers = {
            positions: Offered(_span(said, positions), actions, is_family=len(actions) > 1)
            for positions, meanings in self._offers.find(said).items()
            if not any({*positions} < {*other} for other in fields)
            for actions in [min(meanings, key=len)]
        }
        marked: list[Item | None] = list(said)
        for positions, slot in [*offers.items(), *fields.items()]:
            if all(isinstance(marked[at], str) for at in positions):
                for at in positions:
                    marked[at] = slot if at == positions[0] else None
        items = mark_quantities([item for item in marked if item is not None])
        return _merge([self._as_offer(items, at) for at in range(len(items))])

    def shape(self, items: list[Item]) -> list[str]:
        """Give the words with a placeholder for each slot."""

        def placeholder(item: Item) -> str:
            if isinstance(item, Mention):
                is_personal = any(each.column.protected for each in item.meanings)
                return PERSONAL if is_personal else TOPIC if self.actions_in(item) else FIELD
            if isinstance(item, Quantity):
                return f"<{item.kind}>" if item.firm else item.text
            return OFFER if isinstance(item, Offered) else {ID_WORD: ID, "xq": "?"}.get(item, item)

        return [placeholder(item) for item in items]

    def actions_in(self, item: Item) -> tuple[Action, ...]:
        """Give the offers that some words name, or that change the field that they name."""
        if not isinstance(item, Mention):
            return item.actions if isinstance(item, Offered) else ()
        return tuple(
            action
            for action in self._playbook.main_actions
            if any(item.concerns(self._playbook.column(each.column)) for each in action.changes)
        )

    def is_detail(self, item: Item) -> bool:
        """Tell whether something is a field, an amount, or a word that only the playbook has."""
        if isinstance(item, str):
            return item in self._fields.finder.words and item not in self._everyday
        return not isinstance(item, Quantity) or (item.firm and not item.hedge)

    def _respell(self, word: str) -> str:
        if len(word) < _SHORTEST_TYPO or word in self._everyday or word in self._spellings:
            return word
        return next(iter(get_close_matches(word, self._spellings, 1, 0.84)), word)

    def _as_offer(self, items: list[Item], at: int) -> Item:
        """Read "the 2 yr", "the 8%" or "the direct debit" as the one action that brings it."""
        item, actions, matching = items[at], self._playbook.actions, []
        if isinstance(item, str | Offered):
            return item
        if isinstance(item, Mention):
            if at and isinstance(items[at - 1], str) and items[at - 1] in _BEFORE_AN_OFFER:
                matching = [each for each in actions if _brings(each, item)]
        elif not (item.hedge or item.span or item.text == "a year" or item.kind == "number"):
            named = number_named_before(items, at)
            # In "her bill went up 8%", the direction is the speaker's and not the discount's.
            is_a_step = item.kind == "percent" and (named or "up" in items[:at][-2:])
            matching = [
                each
                for each in actions
                if item.value in _terms(each, item)
                and not is_a_step
                and named in {None, *(change.column for change in each.changes)}
            ]
        return Offered(item.text, (*matching,)) if len(matching) == 1 else item


def number_named_before(items: list[Item], at: int) -> str | None:
    """Give the column of numbers whose value stands at a place, as in "visits was 4"."""
    last = next((each for each in reversed(items[:at]) if each not in LINKING), None)
    named = (x.column for x in last.meanings if x.is_name) if isinstance(last, Mention) else ()
    return next((column.name for column in named if isinstance(column, Number)), None)


def _span(said: list[str], positions: tuple[int, ...]) -> str:
    return " ".join(said[positions[0] : positions[-1] + 1])


def _brings(action: Action, mention: Mention) -> bool:
    return any(tokens(change.to or "") == mention.text.split() for change in action.changes)


def _terms(action: Action, quantity: Quantity) -> list[float | None]:
    if quantity.kind == "time":
        return [months_in(change.to) for change in action.changes if change.to]
    return [each.value for each in quantities_in(action.label) if each.kind == quantity.kind]


def _merge(items: list[Item]) -> list[Item]:
    """Make one offer of "2 yr" and the "contract" that follows it, or of "8%" and "off"."""
    merged: list[Item] = []
    for item in items:
        last = merged[-1] if merged else None
        if (
            isinstance(item, Offered)
            and isinstance(last, Offered)
            and {*map(id, last.actions)} <= {*map(id, item.actions)}
        ):
            continue
        if not (item == "off" and isinstance(last, Offered) and last.text.endswith("%")):
            merged.append(item)
    return merged
