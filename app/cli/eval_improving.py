"""The `carre eval` commands that lead from a bad turn to a better prompt."""

from dataclasses import replace
from difflib import unified_diff
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from . import eval_runs as runs
from . import models
from .eval_options import SuiteName, SuiteOptions
from .ledger import Business, LedgerUrl, ledger_to_read
from .options import Force, with_options
from .terminal import note, result, result_json, working

if TYPE_CHECKING:
    from ...evals.optimizing import Optimized
    from ...prompts import Prompt

app = typer.Typer()

_EDITORS_TOKENS, _EDITORS_TIME = 4_000, 5
_VERDICTS = {
    "better": "The new prompt is better on the held-out cases.",
    "worse": "The new prompt is worse on the held-out cases. Keep the old one.",
    "no clear difference": "The gain is not significant: on the held-out cases it could be chance.",
}


@app.command()
def cases(
    output: Annotated[Path, typer.Option("--output", "-o", help="A .jsonl file to add them to.")],
    business: Business = None,
    ledger: LedgerUrl = None,
) -> None:
    """Make cases to review of the turns that staff marked.

    Example: carre eval cases -o cases.jsonl
    """
    from ...evals.marked import add_marked_cases

    known = ledger_to_read(ledger)
    if known and (added := add_marked_cases(known, business, output)):
        note(
            f"Added {added:,} cases to {output}. Check each one's labels, and delete its `review`."
        )
    else:
        note("No new turn is marked. Turns are kept only by `serve` or `chat` with --keep-text.")


@app.command()
@with_options
def optimize(
    suite: Annotated[SuiteName, typer.Argument(help="The suite that scores the prompt.")],
    options: SuiteOptions,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="PROMPT-optimized.txt, by default.")
    ] = None,
    budget: Annotated[int, typer.Option(min=1, help="The most calls to models, in all.")] = 1_000,
    editor: Annotated[
        str | None, typer.Option(help="The model that writes new prompts. --model, by default.")
    ] = None,
    force: Force = False,
) -> None:
    """Improve a prompt from a suite's failures, and test the gain on cases held out.

    Example: carre eval optimize chat --model openai:gpt-6-luna --budget 2000
    """
    from ...catalog import CarreError
    from ...evals.optimizing import optimize
    from . import outputs
    from .eval_suites import Suites

    suites = Suites(suite, options)
    if len(suites.models) != 1 or len(suites.prompts) != 1:
        raise CarreError("Give one --model, and at most one --prompt.")
    [client], [seed] = suites.models, suites.prompts
    output = output or Path(f"{seed.name}-optimized.txt")
    for path in (output, _diff_of(output)):
        if outputs.is_filled(path) and not force:
            raise outputs.in_the_way(path, "may hold your edits")
    models.confirm_calls(budget, client.name, yes=options.yes, many=runs.MANY_CALLS)
    # A whole prompt takes longer to write than an answer does.
    patient = replace(
        suites.connection, max_tokens=_EDITORS_TOKENS, timeout=_EDITORS_TIME * options.timeout
    )
    writer = patient.to(editor or (options.model or [options.verifier or ""])[0])
    with working("Optimizing", budget) as advance:
        found = optimize(
            lambda prompt: suites.make([], client, prompt, split="heldout"),
            seed,
            suites.kind,
            (suites.cases("dev"), suites.cases("heldout")),
            writer,
            budget=budget,
            concurrency=options.concurrency,
            progress=advance,
        )
    models.report_usage(*suites.clients, writer)
    _write(seed, found.prompt, output)
    _present(found, output, options)


def _diff_of(output: Path) -> Path:
    return output.with_name(f"{output.stem}.diff")


def _write(seed: "Prompt", best: "Prompt", output: Path) -> None:
    from ...engine.system import write_text

    before, after = (f"{each.text}\n".splitlines(keepends=True) for each in (seed, best))
    write_text(output, "".join(after))
    write_text(_diff_of(output), "".join(unified_diff(before, after, seed.name, output.name)))
    note(f"Wrote {output} and {_diff_of(output)}.")


def _present(found: "Optimized", output: Path, options: SuiteOptions) -> None:
    from ...evals.harness.comparing import compare
    from ..views.runs import comparison_view
    from ..views.text import plain

    summary: dict[str, Any] = {"prompt": str(output), "diff": str(_diff_of(output))}
    summary |= {x: getattr(found, x) for x in ("calls", "candidates", "rejected", "dev_scores")}
    summary |= {"significant": False, "comparison": None}
    verdict = "No candidate did better on the development cases, so the prompt is unchanged."
    if found.before and found.after:
        before = runs.save(found.before)
        after = runs.save(found.after.model_copy(update={"name": options.name}))
        paired = compare(before, after)
        summary |= {"significant": paired.verdict == "better", "comparison": paired.model_dump()}
        verdict = _VERDICTS[paired.verdict]
        if not options.as_json:
            result(comparison_view(paired, before, after))
    tried = f"{found.candidates} candidates ({found.rejected} rejected) took {found.calls:,} calls."
    if options.as_json:
        result_json(summary | {"verdict": verdict})
    else:
        result(plain(f"{tried} {verdict}", "bold"))
