"""Times the exact search for recourse against a scan through scikit-learn, and against DiCE."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec

import pandas as pd

from ...catalog import sample_customers
from ...engine import Advisor
from ..baselines import fit_pipeline
from ..cfxai.peers import Dice, scan
from .timing import Timing, median_seconds


def time_recourse(rows: int) -> Iterator[Timing]:
    """Time a search for a risk below 0.5, among those who are above it."""
    training, book = sample_customers(seed=1), sample_customers(min(rows, 10_000) + 50, seed=5)
    advisor = Advisor.fit(training, "telco", risk_model="logistic")
    at_risk = book[advisor.risk(book) >= 0.5]

    def each(search: Callable[[pd.DataFrame], object], most: int | None = None) -> float:
        return median_seconds(search, [at_risk[:most]]) / len(at_risk[:most])

    baseline = each(partial(scan, fit_pipeline(training, advisor.playbook), advisor), 100)
    timing = partial(Timing, job="Recourse, a customer", baseline_seconds=baseline)
    yield timing(method="scikit-learn, a cheapest-first scan", seconds=baseline)
    if find_spec("dice_ml"):
        yield timing(
            method="DiCE, random", seconds=each(Dice(advisor, training), rows // 50_000 + 1)
        )
    yield timing(method="recourse, logistic", seconds=each(advisor.recourse))
    yield timing(method="recourse, additive", seconds=each(Advisor.fit(training, "telco").recourse))
    seconds = median_seconds(advisor.find_path, at_risk.head(100).to_dict("records"))
    yield timing(method="find_path, logistic, one at a time", seconds=seconds)
