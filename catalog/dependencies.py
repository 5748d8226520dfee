"""Columns that exist only when another allows it, so that no what-if makes an impossible row."""

from typing import Annotated

from pydantic import Field

from .conditions import Condition
from .declared import Declared, OneOrMore, Text


class Dependency(Declared):
    """Categories that hold one fixed level unless a condition holds, as add-ons need internet."""

    columns: Annotated[OneOrMore[Text], Field(min_length=1)]
    need: Condition
    otherwise: Text
    """The level that they hold when the condition does not."""
    start: Text
    """The level that they take when it comes to hold."""
