"""The advisor and customers that a long-running command serves."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .terminal import note

if TYPE_CHECKING:
    import pandas as pd

    from ...engine import Advisor
    from ...engine.tables.numbers import Mark

OptionalAdvisor = Annotated[
    Path | None, typer.Option("--advisor", help="The folder that `fit` wrote.")
]
OptionalCustomers = Annotated[Path | None, typer.Option(help="The table of customers.")]


def load(
    folder: Path | None, customers: Path | None, sheet: str | None, decimal: "Mark | None"
) -> tuple["Advisor", "pd.DataFrame"]:
    """Load both or, given neither, make synthetic ones."""
    from ...catalog import CarreError, sample_customers
    from ...engine import Advisor
    from . import files

    if folder and customers:
        advisor = Advisor.load(folder)
        return advisor, files.read(customers, advisor.playbook, sheet, decimal)
    if folder or customers:
        raise CarreError("Give both --advisor and --customers, or neither for synthetic ones.")
    note("Using synthetic customers, SYNTHETIC-1 to SYNTHETIC-5000.")
    return Advisor.fit(sample_customers(seed=1), "telco"), sample_customers()
