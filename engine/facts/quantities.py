"""Finds amounts, shares and lengths of time, each with the values that it fairly covers."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, TypeVar

from .numerals import FRACTIONS, add_fraction, read_number, read_ordinal
from .tokens import tokens as tokenise
from .tokens import words

Kind = Literal["money", "percent", "time", "number"]
Hedge = Literal["", "about", "nearly", "just over", "over", "under"]
_Other = TypeVar("_Other")

MONTHS = {"day": 1 / 30, "week": 7 / 30, "month": 1, "mo": 1, "year": 12, "yr": 12, "decade": 120}
_MONEY = {"dollar": 1, "buck": 1, "usd": 1, "euro": 1, "eur": 1, "pound": 1, "gbp": 1, "cent": 0.01}
_COINS = {"nickel": 0.05, "dime": 0.1, "penny": 0.01}

_HEDGES: dict[tuple[str, ...], Hedge] = {
    tuple(phrase.split()): hedge
    for hedge, phrases in [
        ("about", "about, around, roughly, approximately, approx, some, ~, near, close to, circa"),
        ("about", "region of, neighborhood of, ballpark of, something like, more or less"),
        ("nearly", "nearly, almost, approaching, approaches, nearing, nears, not quite, shy of"),
        ("nearly", "coming up on, closing in on, going on, pushing, short of, toward, towards"),
        ("over", "over, more than, above, north of, upwards of, upward of, at least, past, beyond"),
        ("over", "exceeds, exceeding, exceed, tops, topped, topping, passed, crossed, clears"),
        ("over", "excess of, longer than, higher than, greater than"),
        ("under", "under, less than, fewer than, below, at most, up to, within, south of, sub"),
        ("under", "not yet, not even, no more than, lower than, yet to reach, inside"),
    ]
    for phrase in phrases.split(", ")
}  # pyright: ignore[reportAssignmentType]
_TRAILING_HEDGES: dict[str, Hedge] = {
    **dict.fromkeys(["or so", "odd", "ish", "mark", "give or", "range"], "about"),
    **dict.fromkeys(["or more", "+"], "over"),
    "or less": "under",
}
_SLIGHTLY = words("just little slightly bit shade touch barely hair")
_DETERMINERS = words("the a an her his their its")
_OFFSETS = dict.fromkeys(words("short shy away under below before from"), -1) | dict.fromkeys(
    words("over past above beyond"), 1
)
_BEFORE_A_SPAN = words("for after about around roughly nearly almost than over under just only of")
_AFTER_A_SPAN = words("in into ago with of old long 's short shy since from")
_REDUCTIONS = words("off price less reduction discount save")
_WHOLE = words("full whole")
_AHEAD = 8


@dataclass(frozen=True)
class Quantity:
    """A number in a sentence. Time is held in months."""

    text: str
    kind: Kind
    value: float
    unit: float = 1
    """The size of the unit that it was said in: 12 for years."""
    hedge: Hedge = ""
    span: tuple[float, float] | None = None
    """Set where the words give a range themselves, as "in her second year" does."""
    firm: bool = True
    """False for words such as "one" or "a year", which often measure nothing."""

    def covers(self, actual: float) -> bool:
        """Tell whether these words are a fair way to put the actual value."""
        if self.span:
            return self.span[0] <= actual <= self.span[1]
        below, above = self._rounding()
        loose = max(min(self._step() / 2, 0.12 * self.value), 0.06 * self.value, below, above)
        if self.kind == "time":
            loose = max(loose, 0.1 * self.value, 1)
        low, high = {
            "": (-below, above),
            "about": (-loose, loose),
            "nearly": (-max(loose, min(0.12 * self.value, 10)), min(below, 0.02 * self.value)),
            "just over": (0, max(loose, 0.12 * self.value, self.unit * 0.6)),
            "over": (0, math.inf),
            "under": (-math.inf, 0),
        }[self.hedge]
        return low - 1e-9 <= actual - self.value <= high + 1e-9

    def _step(self) -> float:
        """Give the coarsest step that the number could have been rounded to."""
        said = round(self.value / self.unit, 6)
        steps = (1_000, 100, 10, 5, 1, 0.5, 0.1)
        fits = (step for step in steps if abs(math.remainder(said, step)) < 1e-9 and step <= said)
        return next(fits, 0.01) * self.unit

    def _rounding(self) -> tuple[float, float]:
        """Give how far below and above an unhedged number the actual value may lie."""
        step = self._step()
        if self.kind == "time" and self.unit >= 12:
            # Whole years are often counted as ages are, by the last one completed.
            whole = step >= 12
            return min(5 if whole else 3, 0.2 * self.value), min(
                8 if whole else 3, 0.4 * self.value
            )
        if self.kind == "money":
            return (max(min(step / 2, 0.015 * self.value), 0.55), 1) if step >= 1 else (0.06, 0.06)
        half = min(step, self.unit) * 0.51
        return half, half


def mark_quantities(items: Sequence[str | _Other]) -> list[str | _Other | Quantity]:
    """Replace each number, with its unit and hedge, by a quantity."""
    tokens = [item if isinstance(item, str) else "#" for item in items] + [""] * _AHEAD
    marked: list[str | _Other | Quantity] = []
    at = 0
    while at < len(items):
        if read := _read(tokens, at):
            quantity, at = _with_offset(*read, tokens)
            marked.append(_hedged(quantity, marked, tokens[at : at + 3]))
        else:
            marked.append(items[at])
            at += 1
    return marked


def months_in(text: str) -> float | None:
    """Give the length of a text that is nothing but a length of time, such as `Two year`."""
    match mark_quantities(tokenise(text)):
        case [Quantity(kind="time") as quantity]:
            return quantity.value
    return None


@lru_cache(maxsize=1024)
def quantities_in(text: str) -> list[Quantity]:
    """List the quantities in a playbook's own words."""
    return [item for item in mark_quantities(tokenise(text)) if isinstance(item, Quantity)]


def _read(tokens: list[str], at: int) -> tuple[Quantity, int] | None:
    read = _read_fraction(tokens, at) or _read_measure(tokens, at) or _read_idiom(tokens, at)
    return read and (replace(read[0], text=" ".join(tokens[at : read[1]])), read[1])


def _read_measure(tokens: list[str], at: int) -> tuple[Quantity, int] | None:
    """Read a number and its unit."""
    has_sign = _is_currency(tokens[at])
    if not (number := read_number(tokens, at + has_sign)):
        return None
    value, end = number
    unit_at = end + (tokens[end] in {"full", "whole", "more", "straight", "billing", "plus", "+"})
    unit = tokens[unit_at].removesuffix("s")
    if has_sign and tokens[end] in {"s", "'s"}:
        return Quantity("", "money", value, span=(value, value + 10)), end + 1
    if has_sign:
        return Quantity("", "money", value), end
    if unit in _MONEY or _is_currency(unit):
        value, end = value * _MONEY.get(unit, 1), unit_at + 1
        cents = read_number(tokens, end + (tokens[end] == "and"))
        if cents and tokens[cents[1]] == "cents":
            value, end = value + cents[0] / 100, cents[1] + 1
        return Quantity("", "money", value), end
    if unit in {"%", "percent", "percentage", "point", "pt", "pp"}:
        return Quantity("", "percent", value), unit_at + 1
    if unit in MONTHS:
        return _read_time(value, tokens, unit_at, "over" if tokens[end] in {"plus", "+"} else "")
    if unit in {"figure", "digit"} and value < 10:
        return Quantity("", "money", 0, span=(10 ** (value - 1), 10**value)), unit_at + 1
    if unit == "quarter" and tokens[unit_at + 1 : unit_at + 4] == ["of", "a", "year"]:
        return Quantity("", "time", 3 * value, hedge="about"), unit_at + 4
    return Quantity("", "number", value, firm=tokens[at][0].isdigit()), end


def _read_time(count: float, tokens: list[str], at: int, hedge: Hedge = "") -> tuple[Quantity, int]:
    unit = MONTHS[tokens[at].removesuffix("s")]
    count, end = add_fraction(count, tokens, at + 1)
    after = end + (tokens[end] in {"and", ","})
    months = (1, after + 1) if tokens[after] == "a" else read_number(tokens, after)
    if unit == 12 and months and months[0] < 12 and tokens[months[1]] in {"month", "months"}:
        return Quantity("", "time", count * unit + months[0]), months[1] + 1
    return Quantity("", "time", count * unit, unit, hedge), end


def _read_idiom(tokens: list[str], at: int) -> tuple[Quantity, int] | None:
    """Read a quantity that has no numeral."""
    before, (word, second, third) = tokens[at - 1], tokens[at : at + 3]
    if word == "half" and (second in MONTHS or (second == "a" and third in MONTHS)):
        unit_at = at + 1 + (second == "a")
        return Quantity("", "time", MONTHS[tokens[unit_at]] / 2, hedge="about"), unit_at + 1
    if word in {"a", "single"} and tokens[unit_at := at + 1 + (second in _WHOLE)] in MONTHS:
        quantity, end = _read_time(1, tokens, unit_at)
        is_rate = before[:1].isdigit() or before in {"dollars", "bucks", "once", "twice", "less"}
        is_span = before in _BEFORE_A_SPAN or tokens[end] in _AFTER_A_SPAN or second in _WHOLE
        firm = quantity.value > quantity.unit or (is_span and not is_rate)
        return replace(quantity, firm=firm), end
    if tokens[at : at + 5] == ["a", "quarter", "of", "a", "year"]:
        return Quantity("", "time", 3, hedge="about"), at + 5
    if word in {"annual", "yearly", "yearlong"} or (word, second) == ("year", "long"):
        return Quantity("", "time", 12, 12, firm=False), at + 1
    if word == "couple" and (unit := tokens[at + 1 + (second == "of")][:-1]) in MONTHS:
        span = (1.5 * MONTHS[unit], 3 * MONTHS[unit])
        return Quantity("", "time", 0, span=span), at + 2 + (second == "of")
    if word == "a" and (coin := _COINS.get(second, _MONEY.get(second))):
        return Quantity("", "money", coin), at + 2
    return _read_nth(tokens, at)


def _read_nth(tokens: list[str], at: int) -> tuple[Quantity, int] | None:
    nth, noun = read_ordinal(tokens[at]), tokens[at + 1]
    if nth and noun == "anniversary":
        return Quantity("", "time", 12 * nth, 12), at + 2
    if nth and noun in MONTHS:
        # "In her first year" is a claim; "through the first year" is about anyone's.
        firm = tokens[at - 1] == "a" or tokens[at - 2] in {"in", "into", "within", "entering"}
        span = ((nth - 1) * MONTHS[noun], nth * MONTHS[noun])
        return Quantity("", "time", 0, span=span, firm=firm and tokens[at - 1] != "the"), at + 2
    return None


def _read_fraction(tokens: list[str], at: int) -> tuple[Quantity, int] | None:
    if tokens[at] in {"halve", "halves", "halved", "halving"}:
        return Quantity("", "percent", 50, hedge="about"), at + 1
    word_at = at + (tokens[at] in {"a", "one"})
    is_share = tokens[at - 1] in {"by", "in"} or bool(
        _REDUCTIONS & {*tokens[max(at - 2, 0) : at], *tokens[word_at + 1 : word_at + 3]}
    )
    is_time = tokens[word_at + 1] in MONTHS or tokens[word_at + 1 : word_at + 3] == ["a", "year"]
    if tokens[word_at] in FRACTIONS and is_share and not is_time:
        return Quantity("", "percent", 100 * FRACTIONS[tokens[word_at]], hedge="about"), word_at + 1
    return None


def _with_offset(first: Quantity, end: int, tokens: list[str]) -> tuple[Quantity, int]:
    """Read "a month short of two years" as one quantity."""
    at = end + 1
    while tokens[at] in _DETERMINERS | {"of", "from"} and not _read(tokens, at):
        at += 1
    is_offset = tokens[end] in _OFFSETS and (first.firm or tokens[end] == "away")
    second = _read(tokens, at) if is_offset else None
    if tokens[at - 1] == "of" == tokens[end] and first.kind == "money":
        # "Within a dollar of $100".
        second = _read(tokens, at)
        if second and first.value < (middle := second[0].value) / 2:
            return replace(second[0], span=(middle - first.value, middle + first.value)), second[1]
    if not second or second[0].kind != first.kind or first.value >= second[0].value / 2:
        return first, end
    value = second[0].value + _OFFSETS[tokens[end]] * first.value
    text = " ".join([first.text, *tokens[end : second[1]]])
    return Quantity(text, first.kind, value, hedge="about"), second[1]


def _hedged(quantity: Quantity, before: Sequence[object], after: list[str]) -> Quantity:
    """Take in words such as "just under" before the number, or "or so" after it."""
    near = [item if isinstance(item, str) else "#" for item in before[-7:]]
    if near and near[-1] in _DETERMINERS:
        # "Under a one-year contract" compares nothing, but "past the one-year mark" does.
        if near[-2:-1] in (["under"], ["over"], ["about"]) and after[0] != "mark":
            return quantity
        near.pop()
    for size in (3, 2, 1):
        if hedge := _HEDGES.get(tuple(near[-size:])):
            if _SLIGHTLY & {*near[-size - 1 : -size]}:
                hedge = {"over": "just over", "under": "nearly"}.get(hedge, hedge)
            text = f"{' '.join(near[-size:])} {quantity.text}"
            return replace(quantity, text=text, hedge=hedge)
    trailing = _TRAILING_HEDGES.get(after[0]) or _TRAILING_HEDGES.get(" ".join(after[:2]))
    return replace(quantity, hedge=trailing or quantity.hedge)


def _is_currency(token: str) -> bool:
    return len(token) == 1 and unicodedata.category(token) == "Sc"
