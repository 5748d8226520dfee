"""`carre prescribe`."""

from typing import Annotated

import typer

from . import models
from .ledger import LedgerUrl, existing_ledger
from .options import AdvisorFolder, AsJson, DecimalMark, OutputTable, Sheet, TableFile
from .terminal import note, result, result_json, working


def prescribe(
    file: TableFile,
    advisor_folder: AdvisorFolder,
    output: OutputTable,
    candidates: Annotated[
        str | None,
        typer.Option(metavar="all|K", help="Actions to consider, in place of the playbook's."),
    ] = None,
    explain: Annotated[bool, typer.Option(help="Write an explanation for each row.")] = True,
    ledger: LedgerUrl = None,
    as_json: AsJson = False,
    model: models.Model = None,
    base_url: models.BaseUrl = None,
    prompt: models.ExplainPrompt = "explain",
    timeout: models.Timeout = 30,
    concurrency: models.Concurrency = 8,
    cache: models.Cache = True,
    yes: models.Yes = False,
    trace: models.Trace = False,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
) -> None:
    """Choose an offer for every customer in a file, and sum up the book.

    Example: carre prescribe customers.csv --advisor advisor -o offers.csv
    """
    from ...catalog import CarreError
    from ...catalog.policy import read_candidates
    from ...engine import Advisor, prescribe_file, summarise
    from ..views.book import book_view
    from . import files

    if model and not explain:
        raise CarreError("A model only words the explanations. Drop --model or --no-explain.")
    models.require_model(model, base_url, prompt)
    files.check_output(output, file)
    depth = None if candidates is None else read_candidates(candidates)
    advisor = Advisor.load(advisor_folder)
    playbook, known = advisor.playbook, existing_ledger(ledger)
    if model:
        from ...agent import create_prescription_chain
        from ...agent.chain.batch import reword_table, rows_to_word

        frame = files.read(file, playbook, sheet, decimal)
        files.report_drift(advisor.drift(frame))
        files.check_ids(frame, playbook)
        table = advisor.prescribe(frame, candidates=depth)
        client = models.Connection(base_url, timeout, trace, cache).to(model)
        chain = create_prescription_chain(advisor, client, candidates=depth, explain_prompt=prompt)
        calls = len(rows_to_word(table))
        models.confirm_calls(calls, model, yes=yes)
        with working("Wording", calls) as advance:
            table = reword_table(chain, frame, table, concurrency=concurrency, progress=advance)
        counts = table["wording"].value_counts()
        note(f"Wording: {', '.join(f'{count:,} {who}' for who, count in counts.items())}.")
        models.report_usage(client)
        if failed := client.usage.failed:
            note(f"{failed:,} calls got no reply. Run the command again to retry them.", "yellow")
        summary = summarise(table, advisor)
        mark = known and known.campaigns.marker()
        table, is_marked = table.assign(**mark(table[playbook.id])) if mark else table, bool(mark)
        files.write(table, output, "prescriptions")
    else:
        with working("Prescribing") as advance:
            found = prescribe_file(
                advisor,
                file,
                output,
                explain=explain,
                candidates=depth,
                ledger=known,
                sheet=sheet,
                decimal=decimal,
                progress=advance,
            )
        files.report_blank_columns(found.blank_columns)
        files.report_drift(found.drift)
        files.report_ids(found.blank_ids, found.repeated_ids, playbook)
        summary, is_marked = found.totals, found.is_marked
        note(f"Wrote {summary.rows:,} prescriptions to {output}.")
    if is_marked:
        note(
            "For those in a campaign or not to be contacted, follow `assigned`, not `action`.",
            "yellow",
        )
    if as_json:
        result_json(summary.model_dump())
    else:
        result(book_view(summary, playbook))
