"""`carre prescribe`."""

from typing import Annotated

import typer

from .options import AdvisorFolder, AsJson, DecimalMark, OutputTable, Sheet, TableFile
from .terminal import result, result_json, working


def prescribe(
    file: TableFile,
    advisor_folder: AdvisorFolder,
    output: OutputTable,
    candidates: Annotated[
        str | None,
        typer.Option(metavar="all|K", help="Actions to consider, in place of the playbook's."),
    ] = None,
    explain: Annotated[bool, typer.Option(help="Write an explanation for each row.")] = True,
    as_json: AsJson = False,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
) -> None:
    """Choose an offer for every customer in a file, and sum up the book.

    Example: carre prescribe customers.csv --advisor advisor -o offers.csv
    """
    from ...catalog.policy import read_candidates
    from ...engine import Advisor, summarise
    from ..views.book import book_view
    from . import files

    files.check_output(output, file)
    depth = None if candidates is None else read_candidates(candidates)
    advisor = Advisor.load(advisor_folder)
    frame = files.read(file, advisor.playbook, sheet, decimal)
    with working("Prescribing", len(frame)) as advance:
        table = advisor.prescribe(frame, explain=explain, candidates=depth, progress=advance)
    files.report_doubtful_ids(frame, advisor.playbook)
    summary = summarise(table, advisor)
    files.write(table, output, "prescriptions")
    if as_json:
        result_json(summary.model_dump())
    else:
        result(book_view(summary, advisor.playbook))
