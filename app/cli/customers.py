"""The advisor and customers that a long-running command serves."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .ledger import ledger_to_write
from .options import TableOptions
from .terminal import note

if TYPE_CHECKING:
    import pandas as pd

    from ...engine import Advisor, Ledger
    from ...tools import RetentionToolkit

OptionalAdvisor = Annotated[
    Path | None, typer.Option("--advisor", help="The folder that `fit` wrote.")
]
StaffName = Annotated[str | None, typer.Option(help="Your name. Your login, by default.")]


def load(
    folder: Path | None, customers: str | None, options: TableOptions
) -> tuple["Advisor", "pd.DataFrame"]:
    """Load both or, given neither, make synthetic ones."""
    from ...catalog import CarreError, sample_customers
    from ...engine import Advisor
    from . import files

    if folder and customers:
        advisor = Advisor.load(folder)
        frame = files.customers(customers, advisor, options)
        files.check_ids(frame, advisor.playbook)
        return advisor, frame
    if folder or customers:
        raise CarreError("Give both --advisor and --customers, or neither for synthetic ones.")
    note("Using synthetic customers, SYNTHETIC-1 to SYNTHETIC-5000.")
    return Advisor.fit(sample_customers(seed=1), "telco"), sample_customers()


def ledger_for(
    advisor: "Advisor", frame: "pd.DataFrame", url: str | None, *, is_practice: bool
) -> "Ledger":
    """Open the ledger to record in. Practice gets one in memory, unless it has one of its own."""
    from ...catalog.sample import is_synthetic
    from ...engine import Ledger
    from ...engine.tables import id_column

    # A ledger that is named in the environment is the team's own, and not one to practise on.
    if not is_practice or url not in {None, os.environ.get("CARRE_LEDGER")}:
        ledger = ledger_to_write(url, advisor.playbook)
        if not all(map(is_synthetic, id_column(frame, advisor.playbook))) or not ledger.is_real():
            return ledger
    note("This is practice: outcomes are kept in memory, and reach no real ledger.", "yellow")
    return Ledger("sqlite://")


def toolkit(
    folder: Path | None,
    customers: str | None,
    url: str | None,
    options: TableOptions,
) -> "RetentionToolkit":
    """Load all that a desk needs."""
    from ...engine.ledger import LedgerError
    from ...tools import RetentionToolkit

    advisor, frame = load(folder, customers, options)
    ledger = ledger_for(advisor, frame, url, is_practice=not customers)
    # Typed text has its time, whether or not any more is being kept.
    with suppress(LedgerError):
        ledger.turns.forget_old()
    return RetentionToolkit(advisor=advisor, customers=frame, ledger=ledger)
