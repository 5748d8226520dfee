"""Cuts text into sentences of plain tokens."""

import re
import unicodedata
from collections.abc import Iterator

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"[\u2018\u2019]", "'"),
        (r"[*_`\"\u201c\u201d\u200b-\u200d\u2060\xad]", ""),
        (r"(?m)^\s*(?:[-•]|\d[.)])\s", " "),
        (r"\bcan(?:'t|not)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\b(he|she|it|that|there|what|who)'s\b", r"\1 is"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"\b(?!interest|fee|cost|charge|month)\w+-free\b", "easy"),
        (r"\bper[ -]cent\b", "percent"),
        (r"\b(approx|vs|e\.g|i\.e)\.", r"\1"),
        (r"\s[-\u2013]+\s|\u2014", " ; "),
        (r"/ ?(?=mo\b|month|yr\b|year)", " per "),
    ]
]
_SENTENCE_END = re.compile(r"[.!?]+(?=\s|$)|\n")
_TOKEN = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?(?:st|nd|rd|th)?|'s\b|[^\W\d]+|[,;:()%=~+$¢-¥₠-⃀]")


def sentences(text: str) -> Iterator[list[str]]:
    """Give each sentence as lower-case words, numbers and marks, with contractions spelt out."""
    text = unicodedata.normalize("NFKC", text).casefold()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return filter(None, map(_TOKEN.findall, _SENTENCE_END.split(text)))


def tokens(text: str) -> list[str]:
    """Give the tokens of a text as one list."""
    return [token for sentence in sentences(text) for token in sentence]


def stem(word: str) -> str:
    """Cut a word's ending, just enough for `mails`, `mailed` and `mailing` to meet."""
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            return word.removesuffix(ending)
    return word


def words(text: str) -> frozenset[str]:
    """Make a set from words with spaces between them."""
    return frozenset(text.split())
