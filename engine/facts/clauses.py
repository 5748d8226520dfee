"""Reads a text into clauses of words, mentions and quantities."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from ...catalog import Category, Playbook
from .quantities import Quantity, mark_quantities, months_in
from .tokens import sentences, words
from .vocabulary import Mention, Vocabulary, level_meaning

Item = str | Mention | Quantity

MENTION, QUANTITY = "@", "#"
MODALS = words("would could should might may will can shall")
PROPOSING = words(
    "offer offering offered propose proposing proposed proposal suggest suggesting suggested "
    "suggestion recommend recommending recommended recommendation add adding addition switch "
    "switching move moving extend extending upgrade upgrading invite ask asking pitch present try "
    "consider encourage put putting get getting enroll enrolling introduce mention raise lead "
    "promote discuss give giving apply make tell see start leaving sound float steer push "
    "nudge urge replace replaces replacing swap providing"
)

_BREAKS = words("; but so yet though although while whereas because since which who however")
_FRONTING = words("with after at given on despite")
_SUBJECTS = words("he she they we it there you i")
_VERBS = (
    MODALS
    | words(
        "is are was were has have had does do did pays pay uses lacks includes takes spends gets "
        "remains holds keeps makes gives means comes goes sends receives subscribes streams relies "
        "suggests suggest leaves adds removes offers provides fits needs costs runs seems looks "
        "qualifies joined signed carries enjoys"
    )
    | _SUBJECTS
)
_IMPERATIVES = PROPOSING & words(
    "offer propose suggest recommend add ask invite pitch try consider mention lead give apply tell"
)
# Nouns that make a length of time a term, as in "a two-year deal", whatever the business.
_TERMS = words(
    "plan deal one option renewal arrangement extension subscription offer version basis"
)
_NOT_MODIFIERS = (
    _VERBS
    | _BREAKS
    | words(
        ", : ( ) and on in into with for of at by from under without ago old mark "
        "customer subscriber member employee"
    )
)
_BINDING = words("signed sign signing signs locked tied bound")
_LINKS = words("for to is of up on runs lasts length type : ( = the currently only just")


@dataclass(frozen=True)
class Clause:
    """A stretch of a sentence with at most one main verb."""

    items: list[Item]
    before: list[Item]
    after: list[Item]
    """`before` and `after` are the rest of the sentence."""

    @cached_property
    def words(self) -> list[str]:
        """The items as words, with `MENTION` and `QUANTITY` standing for the others."""
        return _spell(self.items)

    @cached_property
    def earlier(self) -> list[str]:
        """The sentence's words before the clause."""
        return _spell(self.before)

    @cached_property
    def later(self) -> list[str]:
        """The sentence's words after the clause."""
        return _spell(self.after)

    @cached_property
    def text(self) -> str:
        """The clause as it was written."""
        return self.text_of(0, len(self.items))

    @property
    def earlier_text(self) -> str:
        """The sentence before the clause, as it was written."""
        return " ".join(map(_written, self.before))

    def text_of(self, start: int, end: int) -> str:
        """Give some of the items as they were written."""
        return " ".join(map(_written, self.items[max(start, 0) : end]))


class Parser:
    """Reads texts with one playbook's vocabulary."""

    def __init__(self, playbook: Playbook) -> None:
        self._vocabulary = Vocabulary(playbook)
        categories = [each for each in playbook.inputs.values() if isinstance(each, Category)]
        lengths = [(each, [months_in(level) for level in each.levels]) for each in categories]
        self._terms = [(column, months) for column, months in lengths if any(months)]

    def __call__(self, text: str) -> Iterator[Clause]:
        """Give the clauses of a text."""
        for sentence in sentences(text):
            items = self._mark_terms(mark_quantities(self._vocabulary.mark(sentence)))
            for start, end in pairwise([0, *_boundaries(_spell(items)), len(items)]):
                yield Clause(items[start:end], items[:start], items[end:])

    def _mark_terms(self, items: list[Item]) -> list[Item]:
        """Read a length of time as a level where it is the length of something like a contract."""
        for column, months in self._terms:
            for at, item in enumerate(items):
                if not isinstance(item, Quantity) or item.kind != "time" or item.span:
                    continue
                if _has_noun(items, at, column) or _is_bound(items, at, column):
                    codes = [code for code, length in enumerate(months) if length == item.value]
                    items[at] = Mention(item.text, (level_meaning(column, codes),))
        return items


def _has_noun(items: list[Item], at: int, column: Category) -> bool:
    """Find the noun in "a two-year phone plan" or "a year's contract"."""
    if _written(items[at]).endswith(("s", "a month")) and items[at + 1 : at + 2] != ["'s"]:
        return False
    for item in items[at + 1 : at + 6]:
        if isinstance(item, Mention) and item.concerns(column):
            return item.names(column) or item.text.split()[-1] in _TERMS | {column.title, "term"}
        if _written(item).split()[-1] in _TERMS:
            return True
        if item in _NOT_MODIFIERS:
            break
    return False


def _is_bound(items: list[Item], at: int, column: Category) -> bool:
    """Find the verb in "committed to two years", or the noun in "her contract is one year"."""
    start = at
    while start and items[start - 1] in _LINKS:
        start -= 1
    if start in {0, at} or _spell(items[at + 1 : at + 2]) in (["ago"], ["in"], ["into"], ["with"]):
        return False
    if items[at - 1] == "on" and items[start] == "is":
        return True
    head, earlier = items[start - 1], _spell(items[max(start - 4, 0) : start - 1])
    if not isinstance(head, Mention):
        return head in _BINDING and "ago" not in _spell(items[at:])
    # In "on a monthly contract for two years", the time is how long that has lasted.
    has_lasted = items[start] == "for" and bool({MENTION, "no", "without", "been"} & {*earlier})
    return (head.names(column) or head.text.split()[0] in _BINDING) and not has_lasted


def _written(item: Item) -> str:
    return item if isinstance(item, str) else item.text


def _spell(items: list[Item]) -> list[str]:
    return [
        item if isinstance(item, str) else MENTION if isinstance(item, Mention) else QUANTITY
        for item in items
    ]


def _boundaries(spelt: list[str]) -> Iterator[int]:
    """Cut before a conjunction, and at a comma or "and" that a new verb follows."""
    start = 0
    for at, word in enumerate(spelt[:-1]):
        following = spelt[at + 1]
        if word in {",", "and", ":"}:
            segment = [*takewhile(lambda each: each not in _BREAKS | {",", "and"}, spelt[at + 1 :])]
            has_verb = bool(_VERBS & {*spelt[start:at]})
            is_subjects = spelt[at - 1] == following == MENTION and spelt[start] not in _FRONTING
            in_list = not has_verb and (word == "and" or is_subjects)
            # ", and" ends a list only when an earlier comma began one.
            joins = word == "and" and has_verb and spelt[start + 1 : at].count(",") == 1
            cut = (
                (_VERBS & {*segment} and not in_list)
                or following in _IMPERATIVES | _SUBJECTS
                or (joins and spelt[at - 1] == ",")
            )
        elif word == "yet":
            cut = spelt[at - 1] in {",", "and"} or following in _SUBJECTS
        else:
            cut = word in _BREAKS or (word in {"as", "when"} and following in _SUBJECTS)
        if cut and at > start:
            yield at
            start = at
