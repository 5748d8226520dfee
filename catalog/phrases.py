"""Other words for what a customer's row says, so that free text can be checked against it."""

from typing import Annotated

from pydantic import Field

from .conditions import Condition
from .declared import OneOrMore, Text


class Phrase(Condition):
    """A condition, and the words that state it.

    In `words`, a slash separates the choices for one word and `...` stands for up to three
    other words. Endings such as -s, -ed and -ing do not matter.
    """

    words: Annotated[OneOrMore[Text], Field(min_length=1)]
