"""Times the planner, and the same linear programme in HiGHS."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from ...catalog import sample_customers
from ...engine import Advisor, plan_campaign
from ...engine.campaigns import Problem
from .timing import Timing, median_seconds

_COMPARED_ROWS = 100_000


def highs_bound(problem: Problem) -> float:
    """Solve a plan's linear programme, with a variable for each offer that could earn anything."""
    rows, options = (problem.score > 0).nonzero()
    uses = np.array(
        [problem.cost[rows, options], options > 0, *(options == k for k in problem.capped)]
    )
    one_each = sparse.csr_array((np.ones(len(rows)), (rows, np.arange(len(rows)))))
    finite = np.isfinite(problem.limits)
    solved: Any = linprog(
        -problem.score[rows, options],
        sparse.vstack([sparse.csr_array(uses[finite]), one_each]),
        np.r_[problem.limits[finite], np.ones(rows.max() + 1)],
    )
    return -solved.fun


def time_campaign(rows: int) -> Iterator[Timing]:
    """Time plans under a budget, a number of contacts and a cap, all of which bind."""
    advisor, book = Advisor.fit(sample_customers(seed=1), "telco"), sample_customers(rows, seed=6)

    def plan(size: int) -> Any:
        limits: Any = {"contacts": size // 5, "caps": {"A_TECH_SUPPORT": size // 50}}
        return plan_campaign(advisor, book[:size], size * 2, **limits, holdout=0, explore=0)

    size, bounds = min(rows, _COMPARED_ROWS), []
    planned = plan(size)
    baseline = median_seconds(lambda each: bounds.append(highs_bound(each)), [planned.problem])
    timing = partial(Timing, job=f"Planning for {size:,} customers", baseline_seconds=baseline)
    yield timing(method="HiGHS, on the linear programme alone", seconds=baseline)
    reached = f"plan_campaign, which reaches {planned.summary.value / bounds[0]:.3%} of that bound"
    yield timing(method=reached, seconds=median_seconds(plan, [size] * 3))
    if rows > size:
        seconds = median_seconds(plan, [rows])
        yield Timing(
            job=f"Planning for {rows:,} customers", method="plan_campaign", seconds=seconds
        )
    seconds = median_seconds(lambda size: plan_campaign(advisor, book, size * 2), [rows])
    yield Timing(
        job=f"Planning for {rows:,} customers", method="the default, which hedges", seconds=seconds
    )
