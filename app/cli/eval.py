"""`carre eval`."""

from itertools import product
from typing import Annotated, Any

import typer

from . import eval_runs as runs
from . import models
from .eval_options import RunOptions, SuiteName
from .options import (
    AsJson,
    Seed,
    TableOptions,
    group,
    with_options,
)
from .terminal import note, result, result_json, working

app = group("Measure prompts, models and carre itself.\n\nExample: carre eval paper")

_Run = Annotated[str, typer.Argument(help="A run's id, name or folder, `latest` or `previous`.")]


@app.command()
@with_options
def reasons(
    options: RunOptions,
    k: Annotated[
        list[str] | None,
        typer.Option("--k", help="Actions shown: a number (5), or all. Repeatable."),
    ] = None,
) -> None:
    """Measure how faithfully models apply the reason rules: a run for each prompt, model and k.

    Example: carre eval reasons --data telco.csv --prompt v2 --prompt v3 --model openai:gpt-6-luna
    """
    from ...catalog.policy import read_candidates

    _score("reasons", options, *({"k": read_candidates(each)} for each in k or ["5"]))


@app.command()
@with_options
def explanations(
    options: RunOptions,
    judge_prompt: Annotated[str, typer.Option(help="A prompt file for the judges.")] = "judge",
    planted: Annotated[int, typer.Option(min=0, help="Cases spoilt to test the judges.")] = 30,
) -> None:
    """Grade explanations with the guard and with judges, and test the judges too.

    Example: carre eval explanations --judge openai:gpt-6-luna --judge groq:openai/gpt-oss-120b
    """
    _score("explanations", options, {"judge_prompt": judge_prompt, "planted": planted})


@app.command()
@with_options
def facts(options: RunOptions) -> None:
    """Measure the falsehoods that the guard stops, by kind, and the true texts that it costs.

    Example: carre eval facts --model openai:gpt-6-luna --fail-under 0.9
    """
    _score("facts", options, {})


@app.command()
@with_options
def chat(options: RunOptions) -> None:
    """Measure whether the assistant keeps to the right person, and proposes what was reported.

    Example: carre eval chat cases.jsonl --advisor advisor --data customers.csv
    """
    _score("chat", options, {})


@app.command()
@with_options
def concerns(options: RunOptions) -> None:
    """Measure whether the assistant hears why a caller is leaving.

    Example: carre eval concerns --model openai:gpt-6-luna
    """
    _score("concerns", options, {})


def _score(name: SuiteName, options: RunOptions, *variants: dict[str, Any]) -> None:
    from ...catalog import CarreError
    from .eval_suites import Suites

    with working("Preparing"):
        suites = Suites(name, options)
        if not (cases := suites.cases(options.split)):
            raise CarreError("There is no case to score here. Try the other --split, or none.")
        made = [
            suites.make(cases, client, prompt, split=options.split, **variant)
            for client, prompt, variant in product(
                suites.models or [None], suites.prompts, variants
            )
        ]
    worst, best = made[0].scale
    if options.fail_under and not worst < options.fail_under <= best:
        raise CarreError(f"The score runs from {worst} to {best}. Give a --fail-under in between.")
    calls = sum(suite.calls(case) for suite in made for case in suite.cases)
    names = ", ".join(client.name for client in suites.clients)
    models.confirm_calls(calls, names, yes=options.yes, many=runs.MANY_CALLS)
    done = runs.carry_out(made, options.name, options.concurrency if calls else 1)
    models.report_usage(*suites.clients)
    runs.present(done, options.as_json)
    runs.gate(done, options.fail_under)


@app.command()
def campaign(
    seeds: Annotated[
        int, typer.Option("--seeds", "--pilots", min=1, help="Runs in each world.")
    ] = 20,
    rows: Annotated[int, typer.Option(min=1_000, help="Customers in a round.")] = 20_000,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Measure what learning from a pilot is worth, in three simulated worlds.

    Example: carre eval campaign --pilots 5
    """
    from ...evals.suites.campaign import CampaignSuite

    runs.present(runs.carry_out([CampaignSuite(seeds, rows, seed)]), as_json)


@app.command()
@with_options
def catalogs(
    size: Annotated[
        list[int] | None, typer.Option(min=6, max=10_000, help="400 and 5000. Repeatable.")
    ] = None,
    data: runs.Data = None,
    as_json: AsJson = False,
    *,
    options: TableOptions,
) -> None:
    """Measure how often the best of thousands of actions is found, with and without a shortlist.

    Example: carre eval catalogs --size 400
    """
    from ...catalog import Playbook
    from ...evals.suites.catalogs import CatalogsSuite

    frame = runs.customers(data, Playbook.load("telco"), options)
    runs.present(runs.carry_out([CatalogsSuite(frame, size or [400, 5_000])]), as_json)


@app.command()
def compare(
    a: _Run,
    b: _Run,
    fail_if_worse: Annotated[
        bool,
        typer.Option(
            "--fail-if-worse", help="Exit with status 1 if B is worse, or has new errors."
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Say whether run B is really better than run A, and which cases it fixed and broke.

    Example: carre eval compare previous latest
    """
    from ...evals.harness import comparing
    from ...evals.harness.store import load_run
    from ..views.runs import comparison_view

    first, second = load_run(a), load_run(b)
    found = comparing.compare(first, second)
    if as_json:
        result_json(found.model_dump())
    else:
        result(comparison_view(found, first, second))
    if fail_if_worse and (found.verdict == "worse" or found.more_errors):
        errors = f"B has {found.more_errors} new errors"
        note(f"Failed: {'B is worse' if found.verdict == 'worse' else errors}.", "red")
        raise typer.Exit(1)


@app.command("list")
def list_runs(as_json: AsJson = False) -> None:
    """List the saved runs, oldest first.

    Example: carre eval list
    """
    from ...evals.harness.store import saved_runs
    from ..views.runs import runs_view

    if as_json:
        result_json({"runs": [run.summary() for run in saved_runs()]})
    else:
        result(runs_view(saved_runs()))


@app.command("prompt")
def print_prompt(
    name: Annotated[str, typer.Argument(help="v2, v3, explain, assist, verify or judge.")],
) -> None:
    """Print a built-in prompt, to save and edit.

    Example: carre eval prompt v3 > mine.txt
    """
    from ...prompts import load_prompt

    typer.echo(load_prompt(name).text)
