"""Times `carre prescribe` against pandas and scikit-learn, as whole processes."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pandas as pd

from ...catalog import Playbook, sample_customers
from ...engine import Advisor, write_table
from .timing import Timing, run_python

_CARRE = ("-m", "carre.app.cli")


def time_files(rows: int) -> Iterator[Timing]:
    """Time a book of twice `rows`, and the start of two small commands."""
    book = sample_customers(2 * rows, seed=7)
    with TemporaryDirectory() as name:
        folder = Path(name)
        for ending in ("csv", "parquet"):
            write_table(book, folder / f"book.{ending}")
        write_table(book.head(7_000), folder / "small.csv")
        Advisor.fit(sample_customers(seed=1), "telco").save(folder)

        def seconds(*arguments: str, times: int = 1) -> float:
            return median(run_python(folder, *arguments)[0] for _ in range(times))

        baseline = seconds("-c", f"import {__name__} as files; files.by_hand()")
        whole = partial(
            Timing, job=f"{len(book):,} customers, file to file", baseline_seconds=baseline
        )
        yield whole(method="pandas and scikit-learn, CSV", seconds=baseline)
        for ending, option in (
            ("csv", "--no-explain"),
            ("csv", "--explain"),
            ("parquet", "--no-explain"),
        ):
            files = (f"book.{ending}", "-o", f"out.{ending}", "--advisor", ".")
            method = f"carre prescribe {option}, {ending}"
            yield whole(method=method, seconds=seconds(*_CARRE, "prescribe", *files, option))
        show = ("show", "SYNTHETIC-1", "--advisor", ".", "--customers", "small.csv")
        for command in (("--help",), show):
            time = seconds(*_CARRE, *command, times=3)
            yield Timing(job="A whole process", method=f"carre {command[0]}", seconds=time)


def by_hand() -> None:
    """Do the baseline's whole job in the current folder."""
    from ..baselines import fit_pipeline, model_inputs, risk_drops

    playbook, book = Playbook.load("telco-paper"), pd.read_csv("book.csv")
    pipeline = fit_pipeline(book.head(5_000), playbook)
    drops = risk_drops(pipeline, model_inputs(book, playbook), playbook)
    best = {"action": drops.argmax(axis=0), "risk_drop": drops.max(axis=0)}
    book[[playbook.id]].assign(**best).to_csv("by_hand.csv", index=False)
