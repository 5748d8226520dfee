"""Finds undated columns whose value was true only at the export, or on the day of leaving.

A snapshot would show such a value as if it had been known earlier. Each test rests on what a value
that was fixed at sign-up cannot do, and none reads a header.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .survey import Survey

Floats = NDArray[np.floating]

# In standard errors. It is high because every column is tried.
_CLEAR = 3.3
_CLOSE, _ALIKE, _SOME = 0.6, 0.5, 0.1
_COHORTS, _SHORTEST_VIEW = 12, 270
_FEWEST = 30
_GROWS = "it moves with the time as a customer, so it was not this at earlier dates"
_CHANGES = "it changes when someone leaves, so it was not this at earlier dates"


@dataclass(frozen=True)
class Lives:
    """A value for each customer, in days."""

    age: Floats
    """From their start to the export."""
    lasted: Floats
    """From their start to their leaving, or else to the export."""
    left: NDArray[np.bool_]
    in_view: NDArray[np.bool_]
    """Whether they came when leavers were already being kept."""


def found_in_hindsight(surveys: Sequence[Survey], lives: Lives) -> dict[str, str]:
    """Say why each column that cannot have had its value at earlier dates cannot."""
    ranks = _ranks(surveys, len(lives.left))
    found = {str(name): _GROWS for name in ranks if _grows(ranks[name].to_numpy(), lives)}
    for survey in (each for each in surveys if each.header not in found):
        levels = () if survey.is_number else survey.cells.value_counts().index[:3]
        marks = [survey.cells.isna(), *(survey.cells == level for level in levels)]
        values = [*marks, ranks[survey.header]] if survey.is_number else marks
        is_dated = survey.is_number and _dates_the_leaving(ranks[survey.header].to_numpy(), lives)
        if is_dated or any(_follows_leaving(each.to_numpy(float), lives) for each in values):
            found[survey.header] = _CHANGES
    # A price that rises every year shows it only beside the price that it started from.
    rest = ranks.drop(columns=[*found], errors="ignore").fillna(0.5)
    alike = rest.corr().to_numpy()
    for pair in zip(*np.nonzero(np.triu(alike > _ALIKE, k=1)), strict=True):
        base, moved = sorted(pair, key=lambda x: abs(_slopes(rest.iloc[:, x].to_numpy(), lives)[0]))
        beyond = rest.iloc[:, moved] - alike[base, moved] * rest.iloc[:, base]
        by_stay, by_age = _slopes(beyond.to_numpy(), lives)
        is_close = (
            abs(_correlation(beyond.to_numpy()[~lives.left], lives.lasted[~lives.left])) > _ALIKE
        )
        if is_close and abs(by_age) < abs(by_stay) / 2:
            found[str(rest.columns[moved])] = _GROWS
    return found


def is_gone_today(then: pd.Series, left: NDArray[np.bool_], now: pd.Series) -> bool:
    """Tell whether values that marked the last snapshot's leavers are next to absent today.

    A value that foretells leaving is as common among today's customers as it was then. One that
    was written in afterwards, such as an invoice's write-off, is not there yet.
    """
    if then.dtype.kind in "if":
        cuts = np.unique(then[left].quantile([0.1, 0.25, 0.5, 0.75, 0.9], "nearest").dropna())
        tests = [
            partial(compare, other=x) for x in cuts for compare in (pd.Series.le, pd.Series.ge)
        ]
    else:
        tests = [partial(pd.Series.eq, other=x) for x in then[left].value_counts().index[:5]]
    for test in [pd.Series.isna, *tests]:
        marked, today = test(then).to_numpy(bool, na_value=False), test(now).fillna(False).mean()
        leavers = np.count_nonzero(marked & left)
        is_telling = (
            leavers >= max(_FEWEST / 2, left.sum() / 20) and left[marked].mean() > 3 * left.mean()
        )
        if is_telling and today < marked.mean() / 4:
            return True
    return False


def stopped_totals(surveys: Sequence[Survey], left: NDArray[np.bool_]) -> dict[str, str]:
    """With no end date, find each number that keeps pace with another only for those who stay."""
    ranks = _ranks(surveys, len(left))
    staying, leaving = (ranks[left == each].fillna(0.5).corr() for each in (False, True))
    found = {}
    for total, clock in zip(
        *np.nonzero((staying - leaving > 0.15) & (staying > _CLOSE)), strict=True
    ):
        behind = ranks.iloc[:, clock] - ranks.iloc[:, total]
        if _correlation(behind.to_numpy(), left.astype(float)) > 0.3:
            name, other = ranks.columns[total], ranks.columns[clock]
            found[name] = f"it gives the answer away: it follows {other}, but stops at leaving"
    return found


def _ranks(surveys: Sequence[Survey], rows: int) -> pd.DataFrame:
    numbers = {each.header: each.cells for each in surveys if each.is_number}
    return pd.DataFrame(numbers, range(rows)).rank(pct=True)


def _slopes(values: Floats, lives: Lives) -> Floats:
    """Give how much leavers' values rise with the length of their stay, and with their age."""
    design = np.column_stack([np.ones(len(values)), lives.lasted, lives.age])
    gone = lives.left & ~np.isnan(values)
    return np.linalg.lstsq(design[gone], values[gone])[0][1:]


def _grows(ranks: Floats, lives: Lives) -> bool:
    """Tell a running total: it follows how long someone stayed, and not when they came."""
    age, lasted = (pd.Series(each).rank(pct=True).to_numpy() for each in (lives.age, lives.lasted))
    among_stayers = _correlation(ranks[~lives.left], lasted[~lives.left])
    if abs(among_stayers) > _CLOSE:
        return True
    gone = lives.left & ~np.isnan(ranks)
    if among_stayers < _SOME or gone.sum() < _FEWEST:
        return False
    # A trait that keeps people follows their stay too, but old and new customers have it alike.
    is_greater_with_age = _correlation(ranks, age) * np.sqrt(len(ranks)) > _CLEAR
    by_stay, by_age = _slopes(ranks, lives)
    rest = lasted[gone] - np.polyval(np.polyfit(age[gone], lasted[gone], 1), age[gone])
    is_clear = _correlation(ranks[gone], rest) * np.sqrt(gone.sum()) > _CLEAR
    return is_greater_with_age and is_clear and abs(by_age) < by_stay / 2


def _dates_the_leaving(ranks: Floats, lives: Lives) -> bool:
    """Tell a value that stopped with the calendar, such as the last version of an app."""
    ended = (lives.lasted - lives.age)[lives.left]
    if abs(_correlation(ranks[lives.left], ended)) < _CLOSE:
        return False
    # One that was set by the day of joining follows the age alone.
    by_stay, by_age = _slopes(ranks, lives)
    return abs(by_stay) > abs(by_age) / 2


def _follows_leaving(values: Floats, lives: Lives) -> bool:
    """Tell whether leaving moves a value, with the date of joining as an instrument.

    More of an old cohort have left than of a new one. If a value only foretells leaving, the two
    cohorts hold it alike. If leaving sets it, the old cohort looks more like a leaver.
    """
    known = lives.in_view & ~np.isnan(values)
    values, left, age = values[known], lives.left[known].astype(float), lives.age[known]
    if min(left.sum(), (1 - left).sum()) < _FEWEST or np.ptp(age) < _SHORTEST_VIEW:
        return False
    cohort = (pd.Series(age).rank(pct=True) * _COHORTS).clip(upper=_COHORTS - 1).astype(int)
    share = pd.Series(left).groupby(cohort).transform("mean").to_numpy()
    between, within = _correlation(values, share), _correlation(values, left - share)
    if min(abs(between), abs(within)) * np.sqrt(len(values)) < _CLEAR:
        return False
    # This is 0 for a trait and 1 for an effect of leaving. A change in who joins gives any other.
    effect = (between / share.std()) / (within / (left - share).std())
    return 0.3 < effect < 1.7


def _correlation(first: Floats, second: Floats) -> float:
    known = ~np.isnan(first + second)
    first, second = first[known], second[known]
    if len(first) < _FEWEST or not first.std() or not second.std():
        return 0
    return float(np.corrcoef(first, second)[0, 1])
