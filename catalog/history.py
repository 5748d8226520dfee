"""Where a business keeps its customers, and what its tables say of time."""

import re
from typing import Annotated, Self

from pydantic import Field, model_validator

from .declared import Declared, MistakeError, OneOrMore, Text, refuse_repeats
from .spelling import fold_name

HORIZON = 90
"""The days that a risk covers, unless others are given."""

TENURE = "tenure_months"
ANNIVERSARY = "days_to_anniversary"
SNAPSHOT_DATE = "snapshot_date"
DATE_PROBLEM = "date_problem"
"""The column that says why a row's dates cannot be trusted. Only carre's own tables have it."""

UNKNOWN_PERIOD = "The label's period is unknown, so a risk does not say by when."

MOST_KINDS = 12

Days = Annotated[int, Field(ge=1, le=3_650)]


class SideTable(Declared):
    """A table with at most one row for each customer."""

    table: Text
    """A table of the database, or the name of a file without its ending."""
    id: Text
    """Its column that says whose row it is."""
    matches: Text | None = None
    """The column of the customer table that holds the same values. The id, by default."""


class EventTable(SideTable):
    """A table with a row for each thing that happened, such as a login or a payment."""

    date: Text
    """The column that says when."""
    noun: Text = "event"
    """What one row is."""
    windows: Annotated[OneOrMore[Days], Field(min_length=1, max_length=6)] = (7, 30, 90)
    """Events are counted over each of these numbers of days."""
    kinds: dict[Text, Annotated[OneOrMore[Text], Field(max_length=MOST_KINDS)]] = {}
    """For a column, the values to count apart."""
    amounts: OneOrMore[Text] = ()
    """Columns of numbers to add up."""

    def column_for(self, *parts: str) -> str:
        """Name a column that is derived from it."""
        return derived_name(self.table, *parts)


class Tables(Declared):
    """Which tables of a folder or a database hold the customers."""

    customers: Text
    joins: OneOrMore[SideTable] = ()


class History(Declared):
    """A table with a row for each period that someone was a customer."""

    start: Text
    """The column with the date on which the period began."""
    end: Text
    """The column with the date on which it ended, if it has."""
    horizon: Days = HORIZON
    """The days that a risk covers."""
    grace: Annotated[int, Field(ge=0, le=365)] = 1
    """A period that starts within this many days of the last one's end is the same stay."""
    events: OneOrMore[EventTable] = ()

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        if fold_name(self.start) == fold_name(self.end):
            raise MistakeError("The start and the end must be two columns.", "end")
        refuse_repeats((fold_name(each.table) for each in self.events), "table", "events")
        return self


class Panel(Declared):
    """A table with several rows for each customer, such as one a month."""

    date: Text | None = None
    """The column that dates a row. Without it, a customer's last row is their latest."""
    horizon: Days | None = None
    """The days after a row's date that its target covers, if that is known."""

    @model_validator(mode="after")
    def _check_date(self) -> Self:
        if self.horizon and not self.date:
            raise MistakeError("A horizon needs a 'date' to count from.", "horizon")
        return self


def spaced(name: str) -> str:
    """Spell a header or a table's name as words."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_{}]", " ", name).lower().split())


def derived_name(*parts: str) -> str:
    """Join some names into that of a column."""
    return "_".join(re.findall(r"[^\W_]+|[+<>]", " ".join(map(spaced, parts))))
