"""The harness, in five nouns.

A `Suite` has `Case`s. Attempting a case gives a `Record`. The records are summed up as
`Findings`, and all of it is saved as a `Run`.
"""

from ..report import Findings, Plot, Series, Table
from .nouns import Case, Outcome, Record, Run
from .running import Suite, Transcript, run_suite

__all__ = [
    "Case",
    "Findings",
    "Outcome",
    "Plot",
    "Record",
    "Run",
    "Series",
    "Suite",
    "Table",
    "Transcript",
    "run_suite",
]
