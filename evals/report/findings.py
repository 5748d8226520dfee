"""What a report is made of."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel


class Table(BaseModel, frozen=True):
    """Figures, worded for people."""

    title: str
    headers: list[str]
    rows: list[list[str]]
    note: str = ""


class Series(BaseModel, frozen=True):
    """One line, or one set of bars, with an interval for each value if there is one."""

    name: str
    values: list[float | None]
    intervals: list[tuple[float, float] | None] | None = None
    x: list[float] | None = None
    """Where a line's values lie along a quantity, in place of the plot's labels."""


class Plot(BaseModel, frozen=True):
    """The data of a plot. Drawing it is the report's job."""

    title: str
    kind: Literal["bars", "lines", "grid"]
    labels: list[str] = []
    series: list[Series]
    x_title: str = ""
    y_title: str = ""


class Findings(BaseModel, frozen=True):
    """Figures for programs, and the same as tables and plots for people."""

    metrics: dict[str, Any] = {}
    tables: list[Table] = []
    plots: list[Plot] = []
    warnings: list[str] = []

    @classmethod
    def joined(cls, parts: Sequence["Findings"]) -> "Findings":
        """Put findings one after another."""
        return cls(
            metrics={key: value for part in parts for key, value in part.metrics.items()},
            tables=[table for part in parts for table in part.tables],
            plots=[plot for part in parts for plot in part.plots],
            warnings=[warning for part in parts for warning in part.warnings],
        )
