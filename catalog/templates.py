"""Text with places for a customer's values. A place is a name in braces, never an expression."""

import re
from collections.abc import Callable

from .declared import MistakeError

NEW = "new "
"""Put before a column's name in a script, it asks for the value after the action's change."""

_PLACE = re.compile(r"\{([^{}]*)\}")


def places(template: str) -> list[str]:
    """List the names that a template asks for, each once."""
    if {"{", "}"} & {*_PLACE.sub("", template)}:
        raise MistakeError("A brace has no partner. Write a value's place as {Name}.")
    return list(dict.fromkeys(_PLACE.findall(template)))


def fill(template: str, word: Callable[[str], str]) -> str:
    """Put `word(name)` in each place."""
    return _PLACE.sub(lambda place: word(place[1]), template)
