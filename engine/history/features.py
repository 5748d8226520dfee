"""The columns that are derived from dates: each one's name, its words and its value, together."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...catalog import Category, Number
from ...catalog.history import (
    ANNIVERSARY,
    TENURE,
    EventTable,
    History,
    SideTable,
    derived_name,
    spaced,
)

if TYPE_CHECKING:
    from .tally import Kind, Tally

DAYS_A_MONTH = 365.25 / 12

Values = NDArray[Any]


class Feature(NamedTuple):
    """A column, and how to work it out from a tally and each row's days as a customer."""

    column: Number
    of: Callable[["Tally", Values], Values]


def derived_columns(history: History) -> list[Number]:
    """Declare every column that a history can give."""
    tenure = _number(TENURE, "tenure", "has been with us for {value}", unit="month")
    anniversary = _number(
        ANNIVERSARY, "days to the anniversary", "has their anniversary in {value}", unit="day"
    )
    return [tenure, anniversary, *(x.column for log in history.events for x in features_of(log))]


def presence_column(side: SideTable) -> Category:
    """Declare the column that says whether a side table has a row for a customer."""
    said = spaced(side.table)
    says = {"Yes": f"has a record under {said}", "No": f"has no record under {said}"}
    about = {"name": derived_name("in", side.table), "label": f"record under {said}", "says": says}
    return Category(type="category", levels=("No", "Yes"), **about)


def of_a_stay(since: Values, day: Values) -> dict[str, Values]:
    """Give the tenure and the time to the anniversary, on some days, of stays begun `since`."""
    began, today = (each.astype(np.int64).astype("datetime64[D]") for each in (since, day))
    month = began.astype("datetime64[M]")
    years = (today.astype("datetime64[M]") - month).astype(np.int64) // 12

    def days_to(years: Values) -> Values:
        return ((month + 12 * years).astype(began.dtype) + (began - month) - today).astype(np.int64)

    this_year = days_to(years)
    return {
        TENURE: ((day - since) / DAYS_A_MONTH).round(1),
        ANNIVERSARY: np.where(this_year > 0, this_year, days_to(years + 1)),
    }


def features_of(log: EventTable) -> Iterator[Feature]:
    """Give the recency, counts, sums and trends of an event table."""
    windows = sorted({*log.windows})
    yield from _of_events(log.table, log.noun, windows, None)
    for position, levels in enumerate(log.kinds.values()):
        for place, level in enumerate(levels):
            column = [*log.kinds][position] if _is_shared(level, log) else ""
            is_a_word = len(level) > 3 and level.lower() not in {"true", "false"}
            words = level if is_a_word else f"{[*log.kinds][position]} {level}"
            noun = f"{spaced(words)} {log.noun}"
            name = f"{log.table} {column} {level if level.isascii() else place + 1}"
            yield from _of_events(name, noun, windows[-2:], (position, place))
    for position, amount in enumerate(log.amounts):
        yield from _of_an_amount(log, amount, position, windows[-2:])


def _is_shared(level: str, log: EventTable) -> bool:
    """Tell whether a level needs its column's name, to be told from another level or an amount."""
    names = [*log.amounts, *(each for levels in log.kinds.values() for each in levels)]
    return sum(derived_name(each) == derived_name(level) for each in names) > 1


def _of_events(name: str, noun: str, windows: list[int], kind: "Kind | None") -> Iterator[Feature]:
    def count(days: int, tally: "Tally", _age: Values) -> Values:
        return tally.count(days, kind)

    says = f"has had no {noun} for {{value}}"
    label = f"days since the last {noun}"
    recency = _number(derived_name(name, "days since"), label, says, unit="day")
    yield Feature(recency, lambda tally, _age: tally.days_since(kind))
    for days in windows:
        lately = f"in the last {days} days"
        wording = (f"{noun}s {lately}", f"has had {{value}} {lately}")
        column = _number(derived_name(name, f"{days}d"), *wording, unit=noun, zero=f"no {noun}s")
        yield Feature(column, partial(count, days))
    if len(windows) > 1:
        yield _trend(name, f"{noun}s", count, *windows[-2:])


def _of_an_amount(log: EventTable, amount: str, at: int, windows: list[int]) -> Iterator[Feature]:
    def total(days: int, tally: "Tally", _age: Values) -> Values:
        return tally.total(days, at)

    def mean(tally: "Tally", _age: Values) -> Values:
        return _ratio(tally.total(windows[-1], at), tally.filled(windows[-1], at)).round(2)

    name, said = f"{log.table} {amount}", f"{spaced(amount)} of {log.noun}s"
    for days in windows:
        label = f"total {said} in the last {days} days"
        column = _number(derived_name(name, f"{days}d"), label, f"has a {label} of {{value}}")
        yield Feature(column, partial(total, days))
    label = f"average {said} in the last {windows[-1]} days"
    yield Feature(_number(derived_name(name, "mean"), label, f"has an {label} of {{value}}"), mean)
    if len(windows) > 1:
        yield _trend(name, f"the {said}", total, *windows[-2:])


def _trend(name: str, said: str, measure: Callable[..., Values], short: int, long: int) -> Feature:
    """Compare two daily paces. A new customer's are over the days that they have had."""

    def trend(tally: "Tally", age: Values) -> Values:
        now, usual = (measure(x, tally, age) / np.minimum(x, age) for x in (short, long))
        return (100 * _ratio(now, usual)).round()

    says = f"has {said} at {{value}} of their usual pace"
    return Feature(
        _number(derived_name(name, "trend"), f"recent pace of {said}", says, unit="%"), trend
    )


def _ratio(part: Values, whole: Values) -> Values:
    return part / np.where(whole == 0, np.nan, whole)


def _number(name: str, label: str, says: str, **more: str) -> Number:
    return Number.model_validate(
        {"name": name, "type": "number", "label": label, "says": says} | more
    )
