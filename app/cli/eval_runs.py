"""What the `carre eval` commands share: their options, and how a run is carried out and shown."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import TableOptions
from .terminal import note, result, result_json, working

if TYPE_CHECKING:
    import pandas as pd

    from ...catalog import Playbook
    from ...evals.harness import Run, Suite

Data = Annotated[
    Path | None, typer.Option(help="Customers with known outcomes. Synthetic ones, by default.")
]
TelcoData = Annotated[
    Path | None, typer.Option(help="The customers. IBM's Telco table is fetched, by default.")
]

MANY_CALLS = 3_000
"""A suite of ordinary size, such as two judges on the paper's 136 cases, runs without asking."""


def customers(data: Path | None, playbook: "Playbook", options: TableOptions) -> "pd.DataFrame":
    """Read the given table, or else make a synthetic one."""
    from ...catalog import sample_customers
    from . import files

    return files.read(data, playbook, options) if data else sample_customers()


def fetched(name: str) -> Path:
    """Give the path of a public data set, downloading it if need be."""
    from ...catalog.datasets import dataset
    from ...engine.system import home

    with working("Downloading"):
        return dataset(name).download(home() / "data")


def carry_out(
    suites: Sequence["Suite"], name: str | None = None, concurrency: int = 1
) -> list["Run"]:
    """Run each suite, saving it as soon as it ends."""
    from ...evals.harness import run_suite

    runs = []
    for suite in suites:
        with working("Evaluating", len(suite.cases)) as advance:
            run = run_suite(suite, name=name, concurrency=concurrency, progress=advance)
        runs.append(save(run))
    return runs


def save(run: "Run") -> "Run":
    """Save a run, and say where."""
    from ...evals.harness.store import save_run

    note(f"Saved run {run.id}. Report: {save_run(run)}")
    if run.errors:
        first = next(record.error for record in run.records if record.error)
        note(f"Cases with an error: {run.errors}. The first: {first}", "yellow")
    return run


def present(runs: Sequence["Run"], as_json: bool) -> None:
    """Print one run in full, or several side by side."""
    from ..views.runs import run_view, runs_view

    if as_json:
        summaries = [run.summary() for run in runs]
        result_json(summaries[0] if len(runs) == 1 else {"runs": summaries})
    else:
        result(run_view(runs[0]) if len(runs) == 1 else runs_view(runs))


def gate(runs: Sequence["Run"], least: float | None) -> None:
    """End with status 1 unless every run has no error, reaches `least` and meets its criteria."""
    if least is None:
        return
    for run in runs:
        metrics = run.findings.metrics
        needs = {run.main: (metrics[run.main or ""], least)}
        needs |= {name: (x["met"], x["share"]) for name, x in metrics.get("criteria", {}).items()}
        faults = [
            f"{name} is {value}, and must reach {floor}"
            for name, (value, floor) in needs.items()
            if value is None or value < floor
        ]
        faults += [f"{run.errors} cases have an error"] if run.errors else []
        if faults:
            note(f"Failed: {'; '.join(faults)}.", "red")
            raise typer.Exit(1)
