"""The `carre eval` commands that reproduce the two papers."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from . import eval_runs as runs
from .options import (
    AsJson,
    TableOptions,
    with_options,
)

if TYPE_CHECKING:
    from ...evals.cfxai import Domain

app = typer.Typer()

_Tables = Annotated[
    list[Path] | None,
    typer.Option("--data", help="A table. Repeatable. IBM's two are fetched, by default."),
]
_Playbooks = Annotated[
    list[str] | None,
    typer.Option("--playbook", help="One for each table. telco or attrition, by default."),
]


@app.command()
@with_options
def paper(
    data: runs.TelcoData = None,
    as_json: AsJson = False,
    *,
    options: TableOptions,
) -> None:
    """Reproduce every table of the CARRE paper that needs no language model.

    Example: carre eval paper --data telco.csv
    """
    from ...catalog import Playbook
    from ...evals.paper import paper_suite

    frame = runs.customers(data or runs.fetched("telco"), Playbook.load("telco-paper"), options)
    runs.present(runs.carry_out([paper_suite(frame)]), as_json)


@app.command()
@with_options
def models(
    data: _Tables = None,
    playbook: _Playbooks = None,
    seeds: Annotated[int, typer.Option(min=1, max=5, help="How many of the paper's seeds.")] = 5,
    trials: Annotated[int, typer.Option(min=1, help="Settings drawn in the random search.")] = 6,
    as_json: AsJson = False,
    *,
    options: TableOptions,
) -> None:
    """Compare the CF-XAI-DS network with its baselines and its ablations.

    Example: carre eval models --data telco.csv --data attrition.csv
    """
    from ...evals.cfxai.models import models_suite

    domains = _domains(data, playbook, options)
    runs.present(runs.carry_out([models_suite(domains, seeds, trials)]), as_json)


@app.command()
@with_options
def recourse(
    data: _Tables = None,
    playbook: _Playbooks = None,
    customers: Annotated[int, typer.Option(min=1, help="The most to search for, a model.")] = 250,
    as_json: AsJson = False,
    *,
    options: TableOptions,
) -> None:
    """Compare the exact and gradient searches for recourse with DiCE.

    Example: carre eval recourse --data telco.csv --data attrition.csv
    """
    from ...evals.cfxai.recourse import recourse_suite

    domains = _domains(data, playbook, options)
    runs.present(runs.carry_out([recourse_suite(domains, customers)]), as_json)


def _domains(
    data: list[Path] | None, playbooks: list[str] | None, options: TableOptions
) -> list["Domain"]:
    from ...catalog import CarreError, Playbook
    from ...catalog.datasets import DATASETS
    from ...engine import read_table
    from ...engine.tables import find_header
    from ...evals.cfxai import Domain
    from . import files

    def built_in(path: Path) -> Playbook:
        headers, known = (
            read_table(path, sheet=options.sheet, decimal=options.decimal),
            map(Playbook.load, DATASETS),
        )
        fitting = (each for each in known if find_header(headers, each.target.column))
        return next(fitting, None) or Playbook.load("telco")

    paths = data or [*map(runs.fetched, playbooks or DATASETS)]
    declared = [*map(Playbook.load, playbooks)] if playbooks else [*map(built_in, paths)]
    if len({each.name for each in declared}) != len(paths) or len(declared) != len(paths):
        raise CarreError("Give each --data table a --playbook of its own.")
    return [
        Domain.of(files.read(path, each, options), each)
        for path, each in zip(paths, declared, strict=True)
    ]
