"""The errors that a user can put right, and the hints that help them do so."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 12
_LONGEST_QUOTE = 60


class CarreError(ValueError):
    """A mistake in what the user supplied. The message names the cause and needs no traceback."""


class PlaybookError(CarreError):
    """A playbook that cannot be found, read or made sense of."""


def quote(value: object) -> str:
    """Show a user's value in a message: short, on one line, with control characters escaped."""
    text = str(value)
    return repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}...")


def list_some(names: Iterable[str]) -> str:
    """List names for a message, counting those that would make it too long."""
    names = list(names)
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def suggest(wrong: str, known: Iterable[str]) -> str:
    """Name the known word that `wrong` most likely stands for, or else list the choices."""
    by_case = {name.casefold(): name for name in known}
    if close := get_close_matches(wrong.casefold()[:_LONGEST_QUOTE], by_case, n=1):
        return f"Did you mean {by_case[close[0]]!r}?"
    return f"Choose from: {list_some(by_case.values())}." if by_case else "There are none at all."
