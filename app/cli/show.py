"""`carre show`."""

from pathlib import Path
from typing import Annotated

import typer

from .options import AdvisorFolder, AsJson, DecimalMark, Sheet
from .terminal import result, result_json


def show(
    customer_id: Annotated[str, typer.Argument(metavar="ID", help="In any letter case.")],
    advisor_folder: AdvisorFolder,
    customers: Annotated[Path, typer.Option(help="The table that holds the customer.")],
    declined: Annotated[
        list[str] | None, typer.Option(metavar="ACTION", help="An offer to leave out. Repeatable.")
    ] = None,
    as_json: AsJson = False,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
) -> None:
    """Show one customer's risk, reason, ranked offers and words to say.

    Example: carre show 2514-GINMM --advisor advisor --customers customers.csv
    """
    from ...engine import Advisor
    from ...engine.tables.lookup import Directory
    from ..views.card import card_view
    from . import files

    advisor = Advisor.load(advisor_folder)
    frame = files.read(customers, advisor.playbook, sheet, decimal)
    record = Directory(frame, advisor.playbook).find(customer_id)
    prescription = advisor.advise(record, declined or ())
    if as_json:
        result_json(prescription.model_dump())
    else:
        result(card_view(prescription, advisor, record))
