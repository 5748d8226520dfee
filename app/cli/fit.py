"""`carre fit`."""

import warnings
from pathlib import Path
from typing import Annotated

import typer

from .options import (
    AsJson,
    PlaybookName,
    SourceArgument,
    TableOptions,
    with_options,
)
from .terminal import note, result, result_json, working

_REPORT = "report.html"


@with_options
def fit(
    source: SourceArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to save it in.")],
    playbook: PlaybookName = "telco",
    risk_model: Annotated[
        str | None, typer.Option(help="additive, auto, lightgbm, logistic or network.")
    ] = None,
    as_json: AsJson = False,
    *,
    options: TableOptions,
) -> None:
    """Fit an advisor on customers whose outcome is known, and report its quality.

    Example: carre fit customers.csv --playbook telco -o advisor
    """
    from ...catalog import Playbook
    from ...catalog.errors import list_some
    from ...engine import Advisor, SkippedRowsWarning
    from ...engine.risk import FOLDS
    from ...engine.system import write_text
    from ...engine.tables import blank_columns, find_header
    from ...engine.training import train
    from ...evals.model_report import model_report
    from ...evals.report import render_page
    from ..views.model import model_view
    from . import files

    declared = Playbook.load(playbook)
    declared = declared.with_model(risk_model or declared.risk_model)
    with working("Fitting", FOLDS + 1) as advance, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SkippedRowsWarning)
        trained = train(options.source(source), declared, judge=True, progress=advance)
        advisor = Advisor(trained.playbook, trained.model, trained.training)
        export, validation = trained.past.export, trained.validation
        assert validation is not None
        report = model_report(advisor, trained.past, validation)
    advisor.save(output)
    frame = export.frame
    files.report_dates(export.as_of, export.notes)
    files.report_blank_columns(blank_columns(frame, declared))
    for message in dict.fromkeys([*(str(each.message) for each in caught), *report.warnings]):
        note(message, "yellow")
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
