"""The table of timings."""

from collections.abc import Sequence
from itertools import groupby

from rich.console import RenderableType

from ...evals.bench import Timing
from .text import footnotes, panel, table


def bench_view(timings: Sequence[Timing], machine: str) -> RenderableType:
    """Show a table for each job that was timed."""
    tables = [
        table([job, ">Time", ">Times the baseline"], map(_row, group))
        for job, group in groupby(timings, lambda timing: timing.job)
    ]
    return panel("Speed", [*tables, footnotes((), machine)], synthetic=True)


def _row(timing: Timing) -> tuple[str, str, str]:
    seconds = timing.seconds
    time = f"{seconds:,.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.2f} ms"
    memory = f", in {timing.megabytes:,.0f} MB" if timing.megabytes else ""
    return timing.method + memory, time, f"{timing.speedup:,.1f}" if timing.speedup else ""
