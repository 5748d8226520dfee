"""Says whether one run is really better than another, and which cases changed."""

from collections import Counter

import numpy as np
from pydantic import BaseModel
from scipy import stats

from ...catalog import CarreError
from .nouns import Run
from .statistics import RESAMPLES, Interval, mean_interval

SIGNIFICANCE = 0.05
# On a graded scale, a smaller move is a judge's noise and not worth listing.
_SMALLEST_CHANGE = 0.5


class ChangedCase(BaseModel, frozen=True):
    """A case whose score moved."""

    case: str
    group: str
    before: str
    after: str


class Comparison(BaseModel, frozen=True):
    """Run B against run A, on the cases that both scored."""

    a: str
    b: str
    differs_in: list[str]
    """The settings that are not the same."""
    n: int
    unpaired: int
    """Cases that one run or both did not score."""
    more_errors: int
    """How many cases met a failure in B and not in A."""
    mean_a: float
    mean_b: float
    difference: float
    interval: Interval
    test: str
    p_value: float
    verdict: str
    fixed: list[ChangedCase]
    broken: list[ChangedCase]
    by_group: dict[str, dict[str, int]]


def compare(a: Run, b: Run) -> Comparison:
    """Compare two runs of one suite on the same cases."""
    if a.suite != b.suite or a.data != b.data:
        raise CarreError(
            f"{a.id} and {b.id} differ in their {'suite' if a.suite != b.suite else 'cases'}, so "
            "they cannot be paired. Run one suite with the same data, playbook, split and "
            "--per-reason."
        )
    if a.is_graded != b.is_graded:
        raise CarreError(
            f"Only one of {a.id} and {b.id} had a judge, so their scores are on different scales."
        )
    pairs = [
        (first, second, second.score - first.score)
        for first, second in zip(a.records, b.records, strict=True)
        if first.score is not None and second.score is not None
    ]
    scores = np.array([(first.score, second.score) for first, second, _ in pairs], float)
    if len(pairs) < 2 or not (interval := mean_interval(gains := scores[:, 1] - scores[:, 0])):
        raise CarreError("The runs have fewer than two scored cases in common.")
    test, p_value = _test(scores, gains)

    def changes(sign: int) -> list[ChangedCase]:
        return [
            ChangedCase(
                case=first.case, group=first.group, before=first.answer, after=second.answer
            )
            for first, second, gain in pairs
            if sign * gain > 0 and (abs(gain) >= _SMALLEST_CHANGE or not a.is_graded)
        ]

    fixed, broken = changes(1), changes(-1)
    counts = {"fixed": fixed, "broken": broken}
    tallies = {name: Counter(each.group for each in found) for name, found in counts.items()}
    direction = "better" if gains.mean() > 0 else "worse"
    return Comparison(
        a=a.id,
        b=b.id,
        differs_in=sorted(
            k for k in a.settings | b.settings if a.settings.get(k) != b.settings.get(k)
        ),
        n=len(pairs),
        unpaired=len(a.records) - len(pairs),
        more_errors=sum(
            bool(y.error and not x.error) for x, y in zip(a.records, b.records, strict=True)
        ),
        mean_a=scores[:, 0].mean(),
        mean_b=scores[:, 1].mean(),
        difference=gains.mean(),
        interval=interval,
        test=test,
        p_value=p_value,
        verdict=direction if p_value < SIGNIFICANCE else "no clear difference",
        fixed=fixed,
        broken=broken,
        by_group={
            group: {name: tally[group] for name, tally in tallies.items()}
            for group in sorted({first.group for first, _, _ in pairs})
        },
    )


def _test(scores: np.ndarray, gains: np.ndarray) -> tuple[str, float]:
    if np.isin(scores, [0, 1]).all():
        moved = int(np.count_nonzero(gains))
        p_value = stats.binomtest(int((gains > 0).sum()), moved).pvalue if moved else 1
        return "exact McNemar", float(p_value)
    flips = stats.permutation_test(
        [gains], np.mean, permutation_type="samples", n_resamples=5 * RESAMPLES, rng=0
    )
    return "paired permutation", float(flips.pvalue)
