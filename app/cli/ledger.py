"""`carre ledger` and `carre staff`."""

from typing import TYPE_CHECKING, Annotated

import typer

from .options import OutputTable, group
from .terminal import note

if TYPE_CHECKING:
    from ...engine import Ledger
    from ...engine.ledger import Staff

LedgerUrl = Annotated[
    str | None,
    typer.Option(
        "--ledger",
        metavar="URL",
        envvar="CARRE_LEDGER",
        help="An SQLite or PostgreSQL URL. A file under CARRE_HOME, by default.",
    ),
]
_Name = Annotated[str, typer.Argument(help="The name that their outcomes are recorded under.")]

app = group("Read the ledger.\n\nExample: carre ledger export -o outcomes.csv")
staff_app = group("Give each member of staff a token.\n\nExample: carre staff add agent-12")


@app.command()
def export(output: OutputTable, ledger: LedgerUrl = None) -> None:
    """Write every row of the ledger to a table.

    Example: carre ledger export -o outcomes.csv
    """
    from ...engine import Ledger
    from . import files

    files.check_output(output)
    files.write(Ledger(ledger).export(), output, "rows")


@staff_app.command()
def add(name: _Name, ledger: LedgerUrl = None) -> None:
    """Print a new token for a member of staff, in place of any that they had.

    Example: carre staff add agent-12
    """
    typer.echo(_staff(ledger).add(name))
    note("Only its hash is kept, so it cannot be shown again.")


@staff_app.command()
def revoke(name: _Name, ledger: LedgerUrl = None) -> None:
    """End a token at once, on every server.

    Example: carre staff revoke agent-12
    """
    _staff(ledger).revoke(name)
    note("Revoked.")


@staff_app.command("list")
def list_staff(ledger: LedgerUrl = None) -> None:
    """List those who have a token.

    Example: carre staff list
    """
    for name in _staff(ledger).names():
        typer.echo(name)


def existing_ledger(url: str | None) -> "Ledger | None":
    """Open the ledger that is named, or else the default one if there is one. Make none."""
    from ...engine.system import default_ledger

    if url is None and not default_ledger().exists():
        return None
    from ...engine import Ledger

    return Ledger(url)


def _staff(url: str | None) -> "Staff":
    from ...engine import Ledger
    from ...engine.ledger import Staff

    return Staff(Ledger(url))
