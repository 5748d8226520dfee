"""Reads a number from tokens, in digits or in words."""

import re
from collections.abc import Sequence

_SMALL = {
    word: value
    for value, word in enumerate(
        [
            "zero",
            "one",
            "two",
            "three",
            "four",
            "five",
            "six",
            "seven",
            "eight",
            "nine",
            "ten",
            "eleven",
            "twelve",
            "thirteen",
            "fourteen",
            "fifteen",
            "sixteen",
            "seventeen",
            "eighteen",
            "nineteen",
        ]
    )
}
_TENS = {
    word: 10 * value
    for value, word in enumerate(
        ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2
    )
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1_000, "k": 1_000, "million": 1_000_000}
_ORDINALS = {
    word: value
    for value, word in enumerate(
        [
            "first",
            "second",
            "third",
            "fourth",
            "fifth",
            "sixth",
            "seventh",
            "eighth",
            "ninth",
            "tenth",
            "eleventh",
            "twelfth",
        ],
        1,
    )
}
FRACTIONS = {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "fifth": 1 / 5, "tenth": 1 / 10}

_LARGEST = 1e30
_DIGITS = re.compile(r"[0-9][0-9,.]*")


def read_number(tokens: Sequence[str], at: int) -> tuple[float, int] | None:
    """Give the number that starts at `at`, and the position after it.

    `tokens` must end with a few empty strings, so that looking ahead is always safe.
    """
    if tokens[at] == "a" and tokens[at + 1] in _SCALES:
        read = 1.0, at + 1
    elif _DIGITS.fullmatch(tokens[at]):
        read = min(float(tokens[at].replace(",", "")), _LARGEST), at + 1
    elif not (read := _below_hundred(tokens, at)):
        return None
    value, at = read
    while tokens[at] in _SCALES:
        value, at = min(value * _SCALES[tokens[at]], _LARGEST), at + 1
        if rest := _below_hundred(tokens, at + (tokens[at] == "and")):
            scale = _SCALES.get(tokens[rest[1]], 1) if value > 100 else 1
            value, at = value + rest[0] * scale, rest[1] + (scale > 1)
    return add_fraction(value, tokens, at)


def add_fraction(value: float, tokens: Sequence[str], at: int) -> tuple[float, int]:
    """Take in "and a half", if it comes next."""
    if tokens[at] == "and" and tokens[at + 1] == "a" and tokens[at + 2] in FRACTIONS:
        return value + FRACTIONS[tokens[at + 2]], at + 3
    return value, at


def read_ordinal(token: str) -> int | None:
    """Give the number of `third` or `3rd`."""
    digits = re.fullmatch(r"([0-9]{1,4})(?:st|nd|rd|th)", token)
    return int(digits[1]) if digits else _ORDINALS.get(token)


def _below_hundred(tokens: Sequence[str], at: int) -> tuple[float, int] | None:
    if tokens[at] in _TENS and 0 < _SMALL.get(tokens[at + 1], 0) < 10:
        return _TENS[tokens[at]] + _SMALL[tokens[at + 1]], at + 2
    value = _TENS.get(tokens[at], _SMALL.get(tokens[at]))
    return None if value is None else (value, at + 1)
