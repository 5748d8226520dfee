"""`carre fit`."""

import warnings
from pathlib import Path
from typing import Annotated

import typer

from .options import AsJson, DecimalMark, PlaybookName, Sheet, TableFile
from .terminal import note, result, result_json, working


def fit(
    file: TableFile,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to save it in.")],
    playbook: PlaybookName = "telco",
    risk_model: Annotated[
        str | None, typer.Option(help="additive or logistic, in place of the playbook's.")
    ] = None,
    as_json: AsJson = False,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
) -> None:
    """Fit an advisor on customers whose outcome is known, and report its quality.

    Example: carre fit customers.csv --playbook telco -o advisor
    """
    from ...catalog import Playbook
    from ...catalog.errors import list_some
    from ...engine import Advisor, SkippedRowsWarning, cross_validate
    from ...engine.risk.quality import FOLDS
    from ..views.model import model_view
    from . import files

    declared = Playbook.load(playbook)
    declared = declared.with_model(risk_model or declared.risk_model)
    frame = files.read(file, declared, sheet, decimal)
    with working("Fitting", FOLDS + 1) as advance, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SkippedRowsWarning)
        advisor = Advisor.fit(frame, declared)
        advance(1)
        quality = cross_validate(frame, declared, progress=advance)
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        note(message, "yellow")
    if unseen := advisor.training.unseen:
        note(f"No row has {list_some(unseen)}, so the model knows nothing of that.", "yellow")
    advisor.save(output)

    if as_json:
        about = {"playbook": declared.name, "model": declared.risk_model}
        columns = {"columns": list(declared.inputs)}
        result_json(about | quality.model_dump() | advisor.training.model_dump() | columns)
    else:
        result(model_view(advisor, quality, advisor.drivers(frame.head(50_000))))
    note(f"Saved the advisor in {output}.")
