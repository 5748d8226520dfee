"""Times `carre snapshot` against an analyst's pandas and against featuretools, from files."""

import os
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from ...catalog import Playbook, sample_business
from ...engine import Source, write_table
from ...engine.history import days_of, open_history
from .. import by_hand
from .timing import Timing, median_seconds, run_python

_CARRE = ("-m", "carre.app.cli")
_SNAPSHOT = ("snapshot", "export", "--playbook", "mine.yaml", "-o", "carre.parquet")
# A sample business has about this many events for each customer.
_EVENTS_EACH = 125
_FOR_FEATURETOOLS = 3_000


def time_snapshots(rows: int) -> Iterator[Timing]:
    """Time a business with ten times `rows` events, and a small one for featuretools."""
    customers = max(10 * rows // _EVENTS_EACH, 500)
    with TemporaryDirectory() as name:
        folder = Path(name)
        job = _export(folder, customers)
        seconds, _ = run_python(folder, *_CARRE, *_SNAPSHOT)
        baseline, _ = run_python(folder, "-P", by_hand.__file__, "pandas")
        timing = partial(Timing, job=f"{job}, as whole processes", baseline_seconds=baseline)
        yield timing(method="pandas, by hand", seconds=baseline)
        yield timing(method="carre snapshot", seconds=seconds)
    # featuretools needs an older pandas than carre does, and so an environment of its own.
    if python := os.environ.get("CARRE_FEATURETOOLS_PYTHON"):
        with TemporaryDirectory() as name:
            yield from _against_featuretools(python, Path(name), min(customers, _FOR_FEATURETOOLS))


def _against_featuretools(python: str, folder: Path, customers: int) -> Iterator[Timing]:
    job, playbook = _export(folder, customers), Playbook.load(folder / "mine.yaml")

    def with_carre(_: object) -> pd.DataFrame:
        with open_history(Source(folder / "export"), playbook) as history:
            return pd.concat(history.past(days_of(history)))

    with_carre(None).to_parquet(folder / "carre.parquet")
    seconds = median_seconds(with_carre, range(3))
    command = [python, "-P", by_hand.__file__, "featuretools"]
    baseline = float(subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout)
    timing = partial(Timing, job=f"{job}, after the imports", baseline_seconds=baseline)
    yield timing(method="featuretools, with cutoff times", seconds=baseline)
    yield timing(method="carre", seconds=seconds)


def _export(folder: Path, customers: int) -> str:
    tables = sample_business(customers, seed=7)
    for name, table in tables.items():
        write_table(table, folder / "export" / f"{name}.csv")
    run_python(folder, *_CARRE, "init", "export", "--target", "cancel_date", "-o", "mine.yaml")
    return f"Snapshots of {sum(map(len, tables.values())) - customers:,} events in CSV files"
