"""`carre prescribe`."""

from pathlib import Path
from typing import Annotated

import typer

from . import models
from .ledger import LedgerUrl, announce, existing_ledger
from .options import (
    AdvisorFolder,
    AsJson,
    Force,
    OutputTable,
    SourceArgument,
    TableOptions,
    with_options,
)
from .terminal import Phases, note, result, result_json


@with_options
def prescribe(
    source: SourceArgument,
    advisor_folder: AdvisorFolder,
    output: OutputTable,
    candidates: Annotated[
        str | None,
        typer.Option(metavar="all|K", help="Actions to consider, in place of the playbook's."),
    ] = None,
    explain: Annotated[bool, typer.Option(help="Write an explanation for each row.")] = True,
    ledger: LedgerUrl = None,
    as_json: AsJson = False,
    force: Force = False,
    model: models.Model = None,
    verifier: models.Verifier = None,
    verify_prompt: models.VerifyPrompt = "verify",
    base_url: models.BaseUrl = None,
    prompt: models.ExplainPrompt = "explain",
    timeout: models.Timeout = 30,
    concurrency: models.Concurrency = 8,
    cache: models.Cache = True,
    yes: models.Yes = False,
    trace: models.Trace = False,
    *,
    options: TableOptions,
) -> None:
    """Choose an offer for every customer, and sum up the book.

    Example: carre prescribe customers.csv --advisor advisor -o offers.csv
    """
    from ...catalog import CarreError
    from ...catalog.policy import read_candidates
    from ...engine import Advisor, prescribe_file
    from ..views.book import book_view
    from . import files, outputs

    if model and not explain:
        raise CarreError("A model only words the explanations. Drop --model or --no-explain.")
    models.require_model(model, base_url, prompt)
    outputs.check(output, outputs.PRESCRIPTIONS, Path(source), force=force)
    depth = None if candidates is None else read_candidates(candidates)
    advisor = Advisor.load(advisor_folder)
    playbook = advisor.playbook
    known = existing_ledger(ledger)
    connection = models.Connection(base_url, timeout, trace, cache)
    client, judge = connection.to(model) if model else None, connection.verifier(verifier, model)
    with Phases() as phases:
        rewriter = None
        if model and client:
            from ...agent import ModelRewriter

            def expect(offers: int) -> None:
                phases.pause()
                models.confirm_calls(2 * offers, model, yes=yes)
                phases.begin("Wording", offers)

            rewriter = ModelRewriter(
                advisor,
                client,
                prompt,
                verifier=judge,
                verify_prompt=verify_prompt,
                concurrency=concurrency,
                expect=expect,
                progress=phases.advance,
            )
        phases.begin("Prescribing")
        found = prescribe_file(
            advisor,
            options.source(source),
            output,
            explain=explain,
            candidates=depth,
            ledger=known,
            rewriter=rewriter,
            progress=phases.advance,
        )
    announce(known, playbook)
    files.report_dates(found.as_of, found.notes)
    files.report_chance(advisor)
    files.report_blank_columns(found.blank_columns)
    files.report_drift(found.drift)
    files.report_ids(found.blank_ids, found.repeated_ids, playbook)
    if client:
        note(f"Wording: {', '.join(f'{count:,} {who}' for who, count in found.wording.items())}.")
        models.report_usage(*filter(None, [client, judge]))
        if failed := client.usage.failed:
            note(f"{failed:,} calls got no reply. Run the command again to retry them.", "yellow")
    summary = found.totals
    note(f"Wrote {summary.rows:,} prescriptions to {output}.")
    if as_json:
        result_json(summary.model_dump())
    else:
        result(book_view(summary, playbook))
