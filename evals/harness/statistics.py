"""Intervals and agreement. A figure with nothing to rest on is None, never 0."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

RESAMPLES = 2_000

Interval = tuple[float, float]


def mean(values: Iterable[float | None]) -> float | None:
    """Give the mean of the values that there are."""
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None


def share_interval(outcomes: Sequence[float]) -> Interval | None:
    """Give the 95% Wilson interval of the share of outcomes that are true."""
    if not outcomes:
        return None
    low, high = stats.binomtest(int(sum(outcomes)), len(outcomes)).proportion_ci(method="wilson")
    return float(low), float(high)


def mean_interval(values: ArrayLike, *, seed: int = 42) -> Interval | None:
    """Give the 95% percentile bootstrap interval of a mean. It is too narrow for a handful."""
    sample = np.asarray(values, float)
    if not sample.size:
        return None
    rng = np.random.default_rng(seed)
    means = [rng.choice(sample, sample.size).mean() for _ in range(RESAMPLES)]
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)


def krippendorff_alpha(units: Iterable[Sequence[float | None]]) -> float | None:
    """Give the interval-scale alpha of several raters' scores, a sequence for each unit.

    It is undefined when every score is the same, since no disagreement could then be expected.
    """
    scored = (np.array([score for score in unit if score is not None]) for unit in units)
    pairable = [unit for unit in scored if len(unit) > 1]
    if not pairable or not np.ptp(pooled := np.concatenate(pairable)):
        return None
    observed = sum(len(unit) * unit.var(ddof=1) for unit in pairable) / len(pooled)
    return float(1 - observed / pooled.var(ddof=1))


def word(value: float | None, form: str = ".1%", interval: Interval | None = None) -> str:
    """Word a figure, with its interval if it has one."""
    if value is None:
        return "undefined"
    spread = f" [{interval[0]:{form}}, {interval[1]:{form}}]" if interval else ""
    return f"{value:{form}}{spread}"
