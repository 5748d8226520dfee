"""`carre bench`."""

from typing import Annotated

import typer

from .models import set_tracing
from .options import AsJson
from .terminal import result, result_json, working


def bench(
    rows: Annotated[int, typer.Option(min=1, help="The size of the book.")] = 1_000_000,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A benchmark to run. Repeatable.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Time carre beside its baselines, in one run on synthetic customers.

    Example: carre bench --rows 100000
    """
    from ...catalog import CarreError
    from ...catalog.errors import quote, suggest
    from ...evals.bench import BENCHMARKS, machine
    from ..views.bench import bench_view

    set_tracing(False)
    names = only or list(BENCHMARKS)
    for name in names:
        if name not in BENCHMARKS:
            raise CarreError(f"Unknown benchmark {quote(name)}. {suggest(name, BENCHMARKS)}")
    timings = []
    with working("Timing", len(names)) as advance:
        for name in names:
            timings += BENCHMARKS[name](rows)
            advance(1)
    if as_json:
        found = [timing.model_dump() for timing in timings]
        result_json({"machine": machine(), "data": "synthetic", "timings": found})
    else:
        result(bench_view(timings, machine()))
