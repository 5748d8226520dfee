"""Times `prescribe` and `advise` against the paper's pipeline in scikit-learn."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from ...catalog import Playbook, sample_customers
from ...engine import Advisor
from ..baselines import fit_pipeline, lookup_limit, model_inputs, risk_drops
from .timing import Timing, median_seconds

_REPEATS = 3


def time_prescribing(rows: int) -> Iterator[Timing]:
    """Time a whole book of generated customers, then single ones."""
    training, book = sample_customers(seed=1), sample_customers(rows, seed=2)
    paper = Playbook.load("telco-paper")
    pipeline, inputs = fit_pipeline(training, paper), model_inputs(book, paper)
    advisors = {name: Advisor.fit(training, Playbook.load(name)) for name in ("telco", paper.name)}

    baseline = median_seconds(lambda table: risk_drops(pipeline, table, paper), [inputs])
    whole = partial(Timing, job=f"{rows:,} customers in memory", baseline_seconds=baseline)
    yield whole(method="scikit-learn, a call per action", seconds=baseline)
    for name, explain in (("telco", False), (paper.name, False), ("telco", True)):
        prescribe = partial(advisors[name].prescribe, explain=explain, candidates="all")
        seconds = median_seconds(prescribe, [book] * _REPEATS)
        yield whole(method=f"prescribe(explain={explain}), {name}", seconds=seconds)
    limit = lookup_limit(inputs, paper)
    seconds = median_seconds(lambda _: limit(), range(_REPEATS))
    yield whole(method="NumPy look-ups on coded columns, one core", seconds=seconds)

    baseline = median_seconds(
        lambda record: risk_drops(pipeline, pd.DataFrame([record]), paper),
        inputs.head(min(rows // 100 + 1, 50)).to_dict("records"),
    )
    single = partial(Timing, job="One customer", baseline_seconds=baseline)
    yield single(method="scikit-learn, a call per action", seconds=baseline)
    seconds = median_seconds(advisors["telco"].advise, book.head(2_000).to_dict("records"))
    yield single(method="advise, telco", seconds=seconds)
