"""Stopwatches, and the record of what they showed."""

import os
import platform
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import TypeVar

from pydantic import BaseModel, computed_field

_Item = TypeVar("_Item")


class Timing(BaseModel, frozen=True):
    """How long one job took, and how long the baseline took for the same job."""

    job: str
    method: str
    seconds: float
    baseline_seconds: float | None = None
    megabytes: float | None = None
    """The most memory that it held, where that was measured."""

    @computed_field
    @property
    def speedup(self) -> float | None:
        """How many times faster than the baseline."""
        return self.baseline_seconds and self.baseline_seconds / self.seconds


def median_seconds(work: Callable[[_Item], object], items: Iterable[_Item]) -> float:
    """Run `work` on each item, and give the median time."""
    times = []
    for item in items:
        start = perf_counter()
        work(item)
        times.append(perf_counter() - start)
    return median(times)


def machine() -> str:
    """Describe what the timings were taken on."""
    system = f"{platform.system()} {platform.machine()}"
    return f"{os.cpu_count()} cores, {system}, Python {platform.python_version()}"


def run_python(folder: Path, *arguments: str) -> tuple[float, str]:
    """Give a Python process's time and output. It sees no ledger but the one that it is given."""
    environment = os.environ | {"CARRE_HOME": str(folder), "CARRE_LEDGER": ""}
    start = perf_counter()
    ran = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, check=True, capture_output=True
    )
    return perf_counter() - start, ran.stdout.decode()
