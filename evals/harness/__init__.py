"""The harness, in five nouns.

A `Suite` has `Case`s. Each case gets an `Attempt`. The attempts are summed up as
`Findings`, and all of it is saved as a `Run`.
"""

from ..report import Findings, Plot, Series, Table
from .nouns import Attempt, Case, Grade, Run
from .running import Suite, Transcript, run_suite

__all__ = [
    "Attempt",
    "Case",
    "Findings",
    "Grade",
    "Plot",
    "Run",
    "Series",
    "Suite",
    "Table",
    "Transcript",
    "run_suite",
]
