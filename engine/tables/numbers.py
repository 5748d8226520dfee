"""Numbers as people write them: `$1,234.50`, `1.234,5 €`, `(12)`, `1 234`."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

Mark = Literal[".", ","]
"""The character that starts a number's decimals."""

PLAIN = r"^-?[0-9]+(\.[0-9]+)?$"
"""A number that a table library can convert without help."""

_LONGEST = 64
_CURRENCY = r"(?:[A-Z]{0,2}[$¢-¥₠-⃀]|USD|EUR|GBP|CHF)"
_DRESSED = re.compile(rf"([-+]?) ?{_CURRENCY}? ?([-+]?)([\d.,][\d.,' Ee+-]*?) ?{_CURRENCY}?")


def _shape(decimal: str, grouping: str) -> re.Pattern[str]:
    # Groups of two before the last are the Indian way: 12,34,567.
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{grouping}' ]\d{{2,3}})*[{grouping}' ]\d{{3}}"
    return re.compile(rf"(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[Ee][-+]?\d+)?")


_SHAPES: dict[Mark, re.Pattern[str]] = {".": _shape(".", ","), ",": _shape(",", ".")}


def readings(text: str) -> dict[Mark, str]:
    """Give the plain form of a number under each decimal mark that could have written it.

    `29,85` has one reading, `1,234` has two that differ, and `soon` has none.
    """
    text = unicodedata.normalize("NFKC", text).strip()
    text = text.replace("\N{MINUS SIGN}", "-").replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    dressed = _DRESSED.fullmatch(text) if len(text) <= _LONGEST else None
    if not dressed or (dressed[1] and dressed[2]):
        return {}
    sign, digits = dressed[1] + dressed[2], dressed[3]
    return {
        mark: sign + re.sub(rf"[^\dEe{mark}+-]", "", digits).replace(",", ".")
        for mark, shape in _SHAPES.items()
        if shape.fullmatch(digits)
    }


def decimal_marks(texts: Iterable[str]) -> set[Mark]:
    """Give the decimal marks that some of these numbers must have been written with."""
    return {mark for found in map(readings, texts) if len(found) == 1 for mark in found}


def plain_form(text: str, decimal: Mark | None) -> str | None:
    """Rewrite a number as Python reads it, or give None if it is no number.

    Args:
        text: The number as written.
        decimal: Settles a number that can be read two ways. With None, it is not read at all.
    """
    found = readings(text)
    if len(forms := {*found.values()}) == 1:
        return forms.pop()
    return found.get(decimal) if decimal else None
