"""The harness, in five nouns.

A `Suite` has `Case`s. Each case gets an `Attempt`. The attempts are summed up as
`Findings`, and all of it is saved as a `Run`.
"""

from ..report import Findings, Plot, Series, Table
from .experiments import Experiments
from .nouns import Attempt, Case, Grade, Run, Split
from .running import Suite, run_suite

__all__ = [
    "Attempt",
    "Case",
    "Experiments",
    "Findings",
    "Grade",
    "Plot",
    "Run",
    "Series",
    "Split",
    "Suite",
    "Table",
    "run_suite",
]
