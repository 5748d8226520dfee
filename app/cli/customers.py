"""The advisor and customers that a long-running command serves."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .terminal import note

if TYPE_CHECKING:
    from ...engine.tables import Mark
    from ...tools import RetentionToolkit

OptionalAdvisor = Annotated[
    Path | None, typer.Option("--advisor", help="The folder that `fit` wrote.")
]
OptionalCustomers = Annotated[Path | None, typer.Option(help="The table of customers.")]


def toolkit(
    folder: Path | None,
    customers: Path | None,
    ledger: str | None,
    sheet: str | None,
    decimal: "Mark | None",
    *,
    records: bool = True,
) -> "RetentionToolkit":
    """Load both or, given neither, make synthetic ones. With `records`, open the ledger too."""
    from ...catalog import CarreError, sample_customers
    from ...engine import Advisor, Ledger
    from ...tools import RetentionToolkit
    from . import files

    if folder and customers:
        advisor = Advisor.load(folder)
        frame = files.read(customers, advisor.playbook, sheet, decimal)
        files.check_ids(frame, advisor.playbook)
    elif folder or customers:
        raise CarreError("Give both --advisor and --customers, or neither for synthetic ones.")
    else:
        note("Using synthetic customers, SYNTHETIC-1 to SYNTHETIC-5000.")
        advisor, frame = Advisor.fit(sample_customers(seed=1), "telco"), sample_customers()
    return RetentionToolkit(
        advisor=advisor, customers=frame, ledger=Ledger(ledger) if records else None
    )
