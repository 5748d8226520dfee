"""Times the main jobs with each kind of risk model."""

from collections.abc import Iterator
from functools import partial

from ...catalog import sample_customers
from ...engine import Advisor
from .timing import Timing, median_seconds


def time_kinds(rows: int) -> Iterator[Timing]:
    """Time a book of a tenth of `rows`, and single customers who are at risk."""
    size = rows // 10 + 50
    training, book = sample_customers(min(5_000, 10 * size), seed=1), sample_customers(size, seed=8)
    for kind in ("additive", "lightgbm", "network"):
        advisor = Advisor.fit(training, "telco", risk_model=kind)
        timing = partial(Timing, job=f"With the {kind} model")
        seconds = median_seconds(partial(advisor.prescribe, explain=False), [book] * 3)
        yield timing(method=f"prescribe, {size:,} customers", seconds=seconds)
        records = book[advisor.risk(book) >= 0.5].head(100).to_dict("records")
        for job in (advisor.advise, advisor.diagnose, advisor.find_path):
            yield timing(method=job.__name__, seconds=median_seconds(job, records))
