"""Dates as people write them. One whose day and month could be swapped is never guessed."""

import pandas as pd

from ...catalog import CarreError
from ...catalog.errors import quote

_DAY_AND_MONTH = r"^(\d{1,2})([-/.])(\d{1,2})(?:[-/.]\d{4}|[/.]\d{2})\b"
_NAMED_MONTH = r"(?i)^(?=.*[a-z]{3})(?=.*\b\d{1,2}\D.*\d{2})"
_MONTHS = 12


def read_dates(cells: pd.Series) -> pd.Series:
    """Give a column's moments in UTC, with NaT for a cell that is blank or no date.

    A time with no zone is taken to be in UTC.

    Raises:
        CarreError: If the column does not show whether the day or the month comes first.
    """
    if pd.api.types.is_datetime64_any_dtype(cells):
        return pd.to_datetime(cells, utc=True).dt.as_unit("us")
    codes, distinct = cells.astype("str").str.strip().factorize()
    # The parser would read GMT+2 as two hours behind.
    texts = pd.Series(distinct).str.replace(r"(?:GMT|UTC)([-+])", r"\1", regex=True)
    # A bare year, or any short number, is ISO 8601 too.
    whole = texts.where(texts.str.len() >= len("20270104"))
    moments = pd.to_datetime(whole, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    others = texts[moments.isna()]
    others = others[others.str.match(_DAY_AND_MONTH) | others.str.match(_NAMED_MONTH)]
    if len(others):
        day_first = _is_day_first(others, str(cells.name))
        parsed = pd.to_datetime(
            others, format="mixed", dayfirst=day_first, errors="coerce", utc=True
        )
        moments[others.index] = parsed.dt.as_unit("us")
    return pd.Series(moments.array.take(codes, allow_fill=True), cells.index, name=cells.name)


def _is_day_first(texts: pd.Series, header: str) -> bool:
    fields = texts.str.extract(_DAY_AND_MONTH).dropna()
    first, second = fields[0].astype(int), fields[2].astype(int)
    # Nobody who puts the month first writes dates with dots.
    day_first, month_first = (first > _MONTHS) | (fields[1] == "."), second > _MONTHS
    advice = "Write the dates as year-month-day."
    if day_first.any() and month_first.any():
        one, other = (quote(texts[fields.index[each]].iloc[0]) for each in (day_first, month_first))
        raise CarreError(f"{header} has both {one} and {other}. {advice}")
    if not day_first.any() and not month_first.any() and (first != second).any():
        example = quote(texts[fields.index[first != second]].iloc[0])
        raise CarreError(
            f"In {example} under {header}, the day or the month may be first. {advice}"
        )
    return bool(day_first.any())
