"""Dates as people write them. One whose day and month could be swapped is never guessed."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import CarreError
from ...catalog.errors import quote
from ...catalog.spelling import is_blank, synonyms
from .cells import as_ids

_DAY_AND_MONTH = r"^(\d{1,2})([-/.])(\d{1,2})(?:[-/.]\d{4}|[/.]\d{2})\b"
_NAMED_MONTH = r"(?i)^(?=.*[a-z]{3})(?=.*\b\d{1,2}\D.*\d{2})"
_MONTHS = 12
_MONTH_ALONE = r"(?i)^(\d{4}[-/]\d\d?|[a-z]{3,9}[ -]\d{4})$"
_UNIX_TIME = r"^(1\d{9})(?:\d{3})?$"

TIME_OF_DAY = r"[T ]+\d\d?:\d\d.*$"

Days = NDArray[np.float64]
"""Dates as days since 1970, with NaN for none."""


def read_dates(cells: pd.Series, *, in_any_order: bool = False) -> pd.Series:
    """Give a column's moments in UTC, with NaT for a cell that is blank or no date.

    A time with no zone is taken to be in UTC. `in_any_order` is for a caller who asks only which
    cells are dates.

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
        day_first = in_any_order or _is_day_first(others, str(cells.name))
        parsed = pd.to_datetime(
            others, format="mixed", dayfirst=day_first, errors="coerce", utc=True
        )
        moments[others.index] = parsed.dt.as_unit("us")
    return pd.Series(moments.array.take(codes, allow_fill=True), cells.index, name=cells.name)


def read_days(cells: pd.Series, *, in_any_order: bool = False) -> Days:
    """Give a column's dates as they were written, whatever the time and its zone."""
    if pd.api.types.is_datetime64_any_dtype(cells):
        return _as_days(cells.dt.tz_localize(None))
    codes, distinct = cells.factorize()
    texts = as_ids(pd.Series(distinct, name=cells.name)).str.replace(TIME_OF_DAY, "", regex=True)
    is_month = texts.str.match(_MONTH_ALONE)
    moments = read_dates(texts.mask(is_month), in_any_order=in_any_order)
    days = _as_days(moments.dt.tz_localize(None))
    days[is_month] = _as_days(pd.to_datetime(texts[is_month], format="mixed", errors="coerce"))
    is_unix = texts.str.match(_UNIX_TIME)
    days[is_unix] = texts[is_unix].str[:10].astype(float) // 86_400
    return np.append(days, np.nan)[codes]


def settle_ends(cells: pd.Series, days: Days) -> Days:
    """Give dates of leaving, with infinity for someone who has not left and NaN for a doubt.

    A blank, a no and a stand-in such as 1900-01-01 or 9999-12-31 say that someone has not left. So
    does the commonest word, in a column that has no other way to say it.
    """
    rest = cells[np.isnan(days)].dropna().astype("str")
    counts = rest[~rest.str.contains("[1-9]")].value_counts()
    words = counts.index
    says_yes = [each for each in words if "yes" in synonyms(each)]
    staying = [x for x in words if is_blank(x) or "no" in synonyms(x) or x[:1] == "0"]
    # Beside another way of saying so, a word more likely stands for a date that is not known.
    if not staying and counts.sum() > cells.isna().sum():
        staying += [each for each in words if each not in says_yes][:1]
    is_doubt = np.isnan(days) & (cells.notna() & ~cells.astype("str").isin(staying)).to_numpy()
    is_date = (days > 0) & (days < day_of("2099-01-01"))
    return np.where(is_doubt, np.nan, np.where(is_date, days, np.inf))


def day_of(date: object) -> int:
    """Give a date as days since 1970."""
    return int(np.datetime64(str(date), "D").astype(int))


def date_of(day: float) -> str:
    """Write a number of days since 1970 as year-month-day."""
    return str(np.datetime64(int(day), "D"))


def _as_days(moments: pd.Series) -> Days:
    return np.where(moments.isna(), np.nan, moments.to_numpy("datetime64[D]").astype(np.int64))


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
