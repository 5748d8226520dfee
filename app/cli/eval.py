"""`carre eval`."""

from itertools import product
from pathlib import Path
from typing import Annotated

import typer

from . import eval_runs as runs
from . import models
from .options import AsJson, DecimalMark, PlaybookName, Seed, Sheet, group
from .terminal import result, result_json, working

app = group("Measure prompts, models and carre itself.\n\nExample: carre eval paper")

# A suite of ordinary size, such as two judges on the paper's 136 cases, runs without asking.
_MANY_CALLS = 3_000

_Run = Annotated[str, typer.Argument(help="A run's id, name or folder, `latest` or `previous`.")]


@app.command()
def reasons(
    model: Annotated[list[str], typer.Option(help="PROVIDER:NAME. Repeatable.")],
    prompt: Annotated[
        list[str] | None, typer.Option(help="v2, v3 (the default) or a file. Repeatable.")
    ] = None,
    k: Annotated[
        list[str] | None,
        typer.Option("--k", help="Actions shown: a number (5), or all. Repeatable."),
    ] = None,
    data: runs.Data = None,
    playbook: PlaybookName = "telco",
    split: runs.SplitName = "dev",
    per_reason: runs.PerReason = 25,
    name: runs.RunName = None,
    fail_under: runs.FailUnder = None,
    as_json: AsJson = False,
    base_url: models.BaseUrl = None,
    timeout: models.Timeout = 30,
    max_tokens: models.MaxTokens = None,
    concurrency: models.Concurrency = 8,
    cache: models.Cache = True,
    yes: models.Yes = False,
    trace: models.Trace = False,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
) -> None:
    """Measure how faithfully models apply the reason rules: a run for each prompt, model and k.

    Example: carre eval reasons --data telco.csv --prompt v2 --prompt v3 --model openai:gpt-6-luna
    """
    from ...catalog import Playbook
    from ...catalog.policy import read_candidates
    from ...evals.suites.reasons import Depth, Reasoner, ReasonsSuite
    from ...evals.suites.splits import Study
    from ...prompts import load_prompt

    prompts = [load_prompt(each, "reason") for each in prompt or ["v3"]]
    depths: list[Depth] = [read_candidates(each) for each in k or ["5"]]
    connection = models.Connection(base_url, timeout, trace, cache, max_tokens)
    clients, declared = [connection.to(each) for each in model], Playbook.load(playbook)
    study = Study.of(runs.customers(data, declared, sheet, decimal), declared)
    cases, options = study.cases(split, per_reason), study.options(split)
    suites = [
        ReasonsSuite(Reasoner(study.advisor, *variant), cases, options)
        for variant in product(clients, prompts, depths)
    ]
    models.confirm_calls(len(suites) * len(cases), ", ".join(model), yes=yes, many=_MANY_CALLS)
    done = runs.carry_out(suites, name, concurrency)
    models.report_usage(*clients)
    runs.present(done, as_json)
    runs.gate(done, "agreement", fail_under)


@app.command()
def explanations(
    judge: Annotated[
        list[str] | None, typer.Option(help="PROVIDER:NAME. Give two, from different vendors.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="The writer. Without one, the built-in wording is graded.")
    ] = None,
    prompt: models.ExplainPrompt = "explain",
    judge_prompt: Annotated[str, typer.Option(help="A prompt file for the judges.")] = "judge",
    judge_url: Annotated[str | None, typer.Option(help="Their server, if not --base-url.")] = None,
    samples: Annotated[int, typer.Option(min=1, help="Replies to average, without logprobs.")] = 1,
    planted: Annotated[int, typer.Option(min=0, help="Cases spoilt to test the judges.")] = 30,
    data: runs.Data = None,
    playbook: PlaybookName = "telco",
    split: runs.SplitName = "dev",
    per_reason: runs.PerReason = 25,
    name: runs.RunName = None,
    fail_under: runs.FailUnder = None,
    as_json: AsJson = False,
    base_url: models.BaseUrl = None,
    timeout: models.Timeout = 30,
    max_tokens: models.MaxTokens = None,
    concurrency: models.Concurrency = 8,
    cache: models.Cache = True,
    yes: models.Yes = False,
    trace: models.Trace = False,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
) -> None:
    """Grade explanations with judges and the fact check, and test the judges too.

    Example: carre eval explanations --judge openai:gpt-6-luna --judge groq:openai/gpt-oss-120b
    """
    from dataclasses import replace

    from ...catalog import Playbook
    from ...evals.suites.explanations import ExplanationsSuite, explainable
    from ...evals.suites.judging import Judge
    from ...evals.suites.reasons import Reasoner
    from ...evals.suites.splits import Study
    from ...prompts import load_prompt

    models.require_model(model, None, prompt)
    writing, judging = load_prompt(prompt, "explain"), load_prompt(judge_prompt, "judge")
    connection = models.Connection(base_url, timeout, trace, cache, max_tokens)
    bench = replace(connection, base_url=judge_url or base_url)
    judges = {each: Judge(bench.to(each), judging, samples) for each in judge or ()}
    writer, declared = connection.to(model) if model else None, Playbook.load(playbook)
    models.set_tracing(trace)
    study = Study.of(runs.customers(data, declared, sheet, decimal), declared)
    advisor = study.advisor
    cases = [case for case in study.cases(split, per_reason) if explainable(advisor, case)]
    reasoner = writer and Reasoner(advisor, writer, load_prompt("v3"))
    suite = ExplanationsSuite(
        advisor, cases, judges, writing, writer, reasoner, planted, study.options(split)
    )
    clients = [*filter(None, [writer]), *(each.client for each in judges.values())]
    names = ", ".join(client.name for client in clients)
    models.confirm_calls(suite.calls, names, yes=yes, many=_MANY_CALLS)
    done = runs.carry_out([suite], name, concurrency)
    models.report_usage(*clients)
    runs.present(done, as_json)
    runs.gate(done, "score", fail_under)


@app.command()
def facts(
    cases: Annotated[
        Path | None, typer.Argument(help="Labelled explanations. carre's own, by default.")
    ] = None,
    data: runs.TelcoData = None,
    playbook: PlaybookName = "telco",
    name: runs.RunName = None,
    fail_under: runs.FailUnder = None,
    as_json: AsJson = False,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
) -> None:
    """Measure the fact check's catch and false-alarm rates on labelled explanations.

    Example: carre eval facts claims.jsonl --data telco.csv --fail-under 0.95
    """
    from ...catalog import Playbook
    from ...evals.suites.facts import BUILT_IN_CASES, FactsSuite

    declared = Playbook.load(playbook)
    frame = runs.customers(data or runs.fetched("telco"), declared, sheet, decimal)
    done = runs.carry_out([FactsSuite.of(cases or BUILT_IN_CASES, frame, declared)], name, 1)
    runs.present(done, as_json)
    runs.gate(done, "catch_rate", fail_under)


@app.command()
def chat(
    cases: Annotated[
        Path | None, typer.Argument(help="Labelled conversations. carre's own, by default.")
    ] = None,
    data: runs.TelcoData = None,
    playbook: PlaybookName = "telco",
    model: models.Model = None,
    name: runs.RunName = None,
    fail_under: runs.FailUnder = None,
    as_json: AsJson = False,
    base_url: models.BaseUrl = None,
    timeout: models.Timeout = 30,
    concurrency: models.Concurrency = 8,
    trace: models.Trace = False,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
) -> None:
    """Measure how often the assistant calls the right tool for the right customer.

    Example: carre eval chat conversations.jsonl --data telco.csv
    """
    from ...catalog import Playbook
    from ...engine import Advisor
    from ...evals.suites.chat import BUILT_IN_CASES, ChatSuite, read_conversations

    client, declared = (
        models.Connection(base_url, timeout, trace).maybe(model),
        Playbook.load(playbook),
    )
    conversations = read_conversations(cases or BUILT_IN_CASES)
    frame = runs.customers(data or runs.fetched("telco"), declared, sheet, decimal)
    suite = ChatSuite(Advisor.fit(frame, declared), frame, client, conversations)
    done = runs.carry_out([suite], name, concurrency if client else 1)
    runs.present(done, as_json)
    runs.gate(done, "right", fail_under)


@app.command()
def campaign(
    pilots: Annotated[int, typer.Option(min=1, help="Pilots in each world.")] = 30,
    rows: Annotated[int, typer.Option(min=1_000, help="Customers in a pilot.")] = 20_000,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Measure what learning from a pilot is worth, in three simulated worlds.

    Example: carre eval campaign --pilots 5
    """
    from ...evals.suites.campaign import WORLDS, run_campaigns

    with working("Simulating", pilots * len(WORLDS)) as advance:
        run = run_campaigns(pilots, rows, seed, advance)
    runs.present([runs.save(run)], as_json)


@app.command()
def catalogs(
    size: Annotated[
        list[int] | None, typer.Option(min=6, max=10_000, help="400 and 5000. Repeatable.")
    ] = None,
    data: runs.Data = None,
    as_json: AsJson = False,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
) -> None:
    """Measure how often the best of thousands of actions is found, with and without a shortlist.

    Example: carre eval catalogs --size 400
    """
    from ...catalog import Playbook
    from ...evals.suites.catalogs import run_catalogs

    frame, sizes = (
        runs.customers(data, Playbook.load("telco"), sheet, decimal),
        size or [400, 5_000],
    )
    with working("Searching", len(sizes)) as advance:
        run = run_catalogs(frame, sizes, advance)
    runs.present([runs.save(run)], as_json)


@app.command()
def compare(a: _Run, b: _Run, as_json: AsJson = False) -> None:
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
def print_prompt(name: Annotated[str, typer.Argument(help="v2, v3, explain or judge.")]) -> None:
    """Print a built-in prompt, to save and edit.

    Example: carre eval prompt v3 > mine.txt
    """
    from ...prompts import load_prompt

    typer.echo(load_prompt(name).text)
