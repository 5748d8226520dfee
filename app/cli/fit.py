"""`carre fit`."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .ledger import LedgerUrl, existing_ledger
from .options import (
    AsJson,
    PlaybookName,
    SourceArgument,
    TableOptions,
    with_options,
)
from .terminal import note, result, result_json, working

if TYPE_CHECKING:
    from ...catalog import Playbook
    from ...engine.storage import SavedAdvisor

_REPORT = "report.html"


@with_options
def fit(
    source: SourceArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to save it in.")],
    playbook: PlaybookName = "telco",
    risk_model: Annotated[
        str | None, typer.Option(help="additive, auto, lightgbm, logistic or network.")
    ] = None,
    earlier: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="ADVISOR", help="Whose evidence carries over. That in -o, by default."
        ),
    ] = None,
    fresh: Annotated[
        bool,
        typer.Option("--fresh", help="Start afresh, with nothing learned from campaigns or calls."),
    ] = False,
    ledger: LedgerUrl = None,
    as_json: AsJson = False,
    *,
    options: TableOptions,
) -> None:
    """Fit an advisor on customers whose outcome is known, and report its quality.

    Example: carre fit customers.csv --playbook telco -o advisor
    """
    from ...catalog import Playbook
    from ...catalog.errors import list_some
    from ...engine import Advisor, DroppedEvidenceWarning, SkippedRowsWarning, learn_from_ledger
    from ...engine.risk import FOLDS
    from ...engine.system import write_text
    from ...engine.tables import blank_columns, find_header
    from ...engine.training import carry_over, train
    from ...evals.model_report import model_report
    from ...evals.report import render_page
    from ..views.learned import what_was_learned
    from ..views.model import model_view
    from . import files

    declared = Playbook.load(playbook)
    declared = declared.with_model(risk_model or declared.risk_model)
    before, known = (
        _earlier(earlier, output, declared, fresh=fresh),
        None if fresh else existing_ledger(ledger),
    )
    with working("Fitting", FOLDS + 1) as advance, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SkippedRowsWarning)
        warnings.simplefilter("always", DroppedEvidenceWarning)
        trained = train(options.source(source), declared, judge=True, progress=advance)
        learned = before and carry_over(before, trained.playbook)
        advisor = Advisor(trained.playbook, trained.model, trained.training, learned)
        export, validation = trained.past.export, trained.validation
        assert validation is not None
        if known and find_header(export.frame.columns, declared.id) is not None:
            advisor = learn_from_ledger(advisor, known, export.frame)
        report = model_report(advisor, trained.past, validation)
    advisor.save(output)
    frame = export.frame
    files.report_dates(export.as_of, export.notes)
    files.report_blank_columns(blank_columns(frame, declared))
    for message in dict.fromkeys([*(str(each.message) for each in caught), *report.warnings]):
        note(message, "yellow")
    for line in what_was_learned(advisor):
        note(line)
    if unseen := advisor.training.unseen:
        note(f"No row has {list_some(unseen)}, so the model knows nothing of that.", "yellow")
    if find_header(frame.columns, declared.id) is not None:
        files.check_ids(frame, declared)
    about = f"Fitted on {advisor.training.rows:,} rows. Advisor {advisor.fingerprint}."
    write_text(output / _REPORT, render_page("Model report", report, about=about))

    if as_json:
        training = advisor.training.model_dump(exclude={"spreads"})
        named = {"playbook": declared.name, "columns": list(declared.inputs)}
        named |= {
            "period": declared.period,
            "horizon": declared.horizon,
            "warnings": report.warnings,
        }
        result_json(named | validation.model_dump() | training | report.metrics)
    else:
        result(model_view(advisor, validation, report.metrics["drivers"]))
    note(f"Saved the advisor in {output}. Report: {output / _REPORT}")


def _earlier(
    named: Path | None, output: Path, playbook: "Playbook", *, fresh: bool
) -> "SavedAdvisor | None":
    """Give the advisor whose evidence carries over. A fit must never erase any in silence."""
    from ...catalog import CarreError
    from ...engine.deciding import can_carry_over
    from ...engine.storage import SavedAdvisor

    if fresh and named:
        raise CarreError("Give --from or --fresh, not both.")
    if fresh or not (named or SavedAdvisor.is_in(output)):
        return None
    try:
        before = SavedAdvisor.read(named or output)
    except CarreError as error:
        raise CarreError(f"{error} To fit without its evidence, pass --fresh.") from None
    if before.measurements and not can_carry_over(before.playbook, playbook):
        raise CarreError(
            f"{named or output} holds evidence from campaigns, which cannot carry over: "
            "the playbook is of another business, or does not work in money. Choose another "
            f"folder, list {before.playbook.business!r} under `business`, or pass --fresh."
        )
    return before
