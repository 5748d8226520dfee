"""Times what a full ledger costs: as many recent outcomes as there are customers."""

import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from ...catalog import Playbook, sample_customers
from ...engine import Advisor, Ledger, write_table
from ...engine.desk import Desk
from ...engine.ledger import import_outcomes
from .timing import Timing, median_seconds, run_python

_SHARES = {"declined": 0.7, "accepted": 0.15, "no_answer": 0.1, "opted_out": 0.03, "left": 0.02}
_TRIES = 30
# A child starts with its parent's peak of memory, so a small process stands between.
_MEASURED = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def time_ledger(rows: int) -> Iterator[Timing]:
    """Time call lists, `carre prescribe` with and without the ledger, and an export."""
    book, advisor = sample_customers(rows, seed=9), Advisor.fit(sample_customers(seed=1), "telco")
    ids = book[advisor.playbook.id]
    timing = partial(Timing, job=f"{rows:,} customers and as many recent outcomes")
    with TemporaryDirectory() as name:
        folder, url = Path(name), f"sqlite:///{name}/full.db"
        advisor.save(folder)
        write_table(book, folder / "book.csv")
        ledger, outcomes = Ledger(url), _outcomes(ids, advisor.playbook)
        seconds = median_seconds(partial(import_outcomes, ledger), [outcomes])
        yield timing(method="importing them", seconds=seconds)
        desk = Desk(advisor, book, ledger)
        desk.call_list(1, search="0")
        for method, seconds in _time_lists(desk, ids.sample(_TRIES, replace=True, random_state=0)):
            yield timing(method=method, seconds=seconds)
        ledger.close()

        carre = partial(run_python, folder, "-m", "carre.app.cli")
        prescribe = ("prescribe", "book.csv", "--advisor", ".", "-o", "out.csv")
        pairs = [(carre(*prescribe), carre(*prescribe, "--ledger", url)) for _ in range(3)]
        without, full = (median(run[0] for run in runs) for runs in zip(*pairs, strict=True))
        yield timing(method="carre prescribe, no ledger", seconds=without, baseline_seconds=without)
        yield timing(method="carre prescribe", seconds=full, baseline_seconds=without)
        export = ("-m", "carre.app.cli", "ledger", "export", "-o", "all.csv", "--ledger", url)
        seconds, peak = run_python(folder, "-c", _MEASURED, sys.executable, *export)
        megabytes = int(peak) / (1e6 if sys.platform == "darwin" else 1e3)
        yield timing(method="carre ledger export", seconds=seconds, megabytes=megabytes)


def _time_lists(desk: Desk, ids: pd.Series) -> Iterator[tuple[str, float]]:
    """Time lists as a busy desk asks for them: each straight after a colleague's write."""
    for method, ask in {
        "a call list": lambda _: desk.call_list(50),
        "a search": lambda each: desk.call_list(50, search=each[-4:]),
    }.items():
        times = []
        for at, each in enumerate(ids):
            desk.record(each, None, "no_answer", staff="bench", key=f"{method} {at}")
            times.append(median_seconds(ask, [each]))
        yield f"{method}, after a write", median(times)


def _outcomes(ids: pd.Series, playbook: Playbook) -> pd.DataFrame:
    random, size = np.random.default_rng(0), len(ids)
    outcome = pd.Series(random.choice([*_SHARES], size, p=[*_SHARES.values()]))
    action = pd.Series(random.choice([each.id for each in playbook.actions], size))
    ages = pd.to_timedelta(np.sort(random.random(size))[::-1] * playbook.remember_days, "D")
    return pd.DataFrame(
        {
            "customer_id": ids.array.take(random.integers(size, size=size)),
            "outcome": outcome,
            "action": action.where(outcome.isin(["accepted", "declined"])),
            "at": (datetime.now(UTC) - ages).as_unit("us"),
            "business": playbook.business,
            "staff": "bench",
        }
    )
