"""When two spellings mean the same thing, and how lists and shares are spelt out."""

import re
import unicodedata
from collections.abc import Sequence

_BLANKS = frozenset({"", "-", "--", "?", "na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "null"})
_YES = frozenset({"yes", "y", "true", "t", "1", "sim", "si", "sí", "ja", "oui"})
_NO = frozenset({"no", "n", "false", "f", "0", "não", "nao", "nein", "non"})
_PADDED_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0{1,2}")


def fold(value: object) -> str:
    """Reduce a value to what matters of it: not its case, its spacing, or the `.0` of `2.0`."""
    text = " ".join(unicodedata.normalize("NFKC", str(value)).casefold().split())
    whole = _PADDED_WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text


def fold_name(name: object) -> str:
    """Reduce a column's name, so that `Monthly charges` and `MONTHLY_CHARGES` are one name."""
    return re.sub(r"[ _.\ufeff-]", "", fold(name))


def is_blank(value: object) -> bool:
    """Tell whether a value is one of the usual ways to write that nothing is known."""
    return fold(value) in _BLANKS


def synonyms(level: str) -> frozenset[str]:
    """Give the folded spellings of yes or no, when the level is one of them."""
    key = fold(level)
    # A lone letter is as likely to be a code, such as F for female, as an answer.
    if key in {"t", "f"}:
        return frozenset()
    return next((group for group in (_YES, _NO) if key in group), frozenset())


def join_words(words: Sequence[str], last: str = "and") -> str:
    """Join words as a sentence would: `a, b and c`."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def percent(share: float) -> str:
    """Word a probability in whole percent, without rounding it into a certainty."""
    whole = round(share * 100)
    return {0: "under 1%", 100: "over 99%"}.get(whole, f"{whole}%")


def money(amount: float, currency: str, decimals: int = 0) -> str:
    """Word an amount: `-$5`, or `CHF 5`."""
    gap = " " if currency[-1:].isalpha() else ""
    return f"{'-' if amount < 0 else ''}{currency}{gap}{abs(amount):,.{decimals}f}"


def plain_number(number: float) -> str:
    """Write a number with no more digits than it needs."""
    return f"{number:.12g}"
