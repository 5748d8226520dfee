"""Times `carre snapshot` against an analyst's pandas and against featuretools, from files."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ...catalog import Playbook, sample_business
from ...engine import Source, write_table
from ...engine.history import days_of, open_history
from ...engine.tables import write_parts
from .. import by_hand
from .timing import Timing, median_seconds, run_python

_CARRE = ("-m", "carre.app.cli")
_SNAPSHOT = ("snapshot", "export", "--playbook", "mine.yaml", "-o", "carre.parquet")
# A sample business has about this many events for each customer.
_EVENTS_EACH = 125
_FOR_FEATURETOOLS = 8_000


def time_snapshots(rows: int) -> Iterator[Timing]:
    """Time a business with ten times `rows` events, and a small one for featuretools."""
    customers = max(10 * rows // _EVENTS_EACH, 500)
    yield from _against("pandas", sys.executable, customers)
    # featuretools needs an older pandas than carre does, and so an environment of its own.
    if python := os.environ.get("CARRE_FEATURETOOLS_PYTHON"):
        yield from _against("featuretools", python, min(customers, _FOR_FEATURETOOLS))


def _against(library: str, python: str, customers: int) -> Iterator[Timing]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        job, playbook = _export(folder, customers), Playbook.load(folder / "mine.yaml")

        def with_carre(_: object) -> None:
            with open_history(Source(folder / "export"), playbook) as history:
                write_parts(history.past(days_of(history)), folder / "carre.parquet")

        seconds = median_seconds(with_carre, range(3))
        command = [python, "-P", by_hand.__file__, library]
        ran = subprocess.run(command, cwd=folder, check=True, capture_output=True)
        timing = partial(
            Timing, job=f"{job}, after the imports", baseline_seconds=float(ran.stdout)
        )
        yield timing(method=f"{library}, by hand", seconds=float(ran.stdout))
        yield timing(method="carre", seconds=seconds)
        whole, _ = run_python(folder, *_CARRE, *_SNAPSHOT)
        yield Timing(job=f"{job}, as a whole process", method="carre snapshot", seconds=whole)


def _export(folder: Path, customers: int) -> str:
    tables = sample_business(customers, seed=7)
    for name, table in tables.items():
        write_table(table, folder / "export" / f"{name}.csv")
    run_python(folder, *_CARRE, "init", "export", "--target", "cancel_date", "-o", "mine.yaml")
    return f"Snapshots of {sum(map(len, tables.values())) - customers:,} events in CSV files"
