"""`carre ledger` and `carre staff`, and how every command opens the ledger."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import Force, OutputTable, Sheet, group
from .terminal import note, working

if TYPE_CHECKING:
    from ...catalog import Playbook
    from ...engine import Ledger

LedgerUrl = Annotated[
    str | None,
    typer.Option(
        "--ledger",
        metavar="URL",
        envvar="CARRE_LEDGER",
        help="An SQLite or PostgreSQL URL. A file under CARRE_HOME, by default.",
    ),
]
Business = Annotated[
    str | None, typer.Option(help="Whose people they are: by default a playbook's name.")
]
_Name = Annotated[str, typer.Argument(help="The name that their outcomes are recorded under.")]

app = group("Take outcomes in and out.\n\nExample: carre ledger export -o outcomes.csv")
staff_app = group("Give each member of staff a token.\n\nExample: carre staff add agent-12")


@app.command()
def export(output: OutputTable, ledger: LedgerUrl = None, force: Force = False) -> None:
    """Write every row of the ledger to a table.

    Example: carre ledger export -o outcomes.csv
    """
    from ...engine import Ledger
    from ...engine.tables import refuse_too_many_rows, table_writer
    from . import outputs

    outputs.check(output, outputs.EXPORT, force=force)
    known, written = ledger_to_read(ledger) or Ledger("sqlite://"), 0
    refuse_too_many_rows(output, known.count())
    with working("Exporting") as advance, table_writer(output) as writer:
        for part in known.export_parts():
            writer.write(writer.encode(part))
            written += len(part)
            advance(len(part))
    note(f"Wrote {written:,} rows to {output}.")


@app.command("import")
def import_(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A table with the export's column names.")
    ],
    business: Business = None,
    advisor_folder: Annotated[
        Path | None, typer.Option("--advisor", help="Gives the business, and checks the actions.")
    ] = None,
    ledger: LedgerUrl = None,
    sheet: Sheet = None,
) -> None:
    """Add outcomes from an e-mail or billing system: all or none, and none twice.

    Example: carre ledger import replies.csv --advisor advisor
    """
    from ...engine import Advisor
    from ...engine.ledger import import_outcomes, read_outcome_file

    playbook = Advisor.load(advisor_folder).playbook if advisor_folder else None
    with working("Importing"):
        rows = read_outcome_file(
            file, staff=getpass.getuser(), business=business, playbook=playbook, sheet=sheet
        )
        with naming_new_businesses(known := ledger_to_write(ledger)):
            added = import_outcomes(known, rows)
    note(f"Added {added:,} outcomes. {len(rows) - added:,} had been recorded before.")
    if undated := int(rows["at"].isna().sum()):
        note(f"{undated:,} rows have no `at`, and are taken as of now.", "yellow")


@staff_app.command()
def add(name: _Name, ledger: LedgerUrl = None) -> None:
    """Print a new token for a member of staff, in place of any that they had.

    Example: carre staff add agent-12
    """
    from ...engine.ledger import Staff

    typer.echo(Staff(ledger_to_write(ledger)).add(name))
    note("Only its hash is kept, so it cannot be shown again.")


@staff_app.command()
def revoke(name: _Name, ledger: LedgerUrl = None) -> None:
    """End a token at once, on every server.

    Example: carre staff revoke agent-12
    """
    from ...engine.ledger import Staff

    Staff(ledger_to_write(ledger, create=False)).revoke(name)
    note("Revoked.")


@staff_app.command("list")
def list_staff(ledger: LedgerUrl = None) -> None:
    """List those who have a token.

    Example: carre staff list
    """
    from ...engine.ledger import Staff

    for name in Staff(known).names() if (known := ledger_to_read(ledger)) else ():
        typer.echo(name)


def existing_ledger(url: str | None) -> "Ledger | None":
    """Open the ledger that is named, or else the default one if there is one. Make none."""
    from ...engine.system import default_ledger

    if not url and not default_ledger().exists():
        return None
    from ...engine import Ledger

    return Ledger(url, create=False)


def ledger_to_read(url: str | None, playbook: "Playbook | None" = None) -> "Ledger | None":
    """Open a ledger as `existing_ledger` does, and say which it is."""
    ledger = existing_ledger(url)
    announce(ledger, playbook)
    return ledger


def ledger_to_write(
    url: str | None, playbook: "Playbook | None" = None, *, create: bool = True
) -> "Ledger":
    """Open a ledger, making it if need be, and say which it is."""
    from ...engine import Ledger

    ledger = Ledger(url, create=create)
    announce(ledger, playbook)
    return ledger


def announce(ledger: "Ledger | None", playbook: "Playbook | None") -> None:
    """Say which ledger a command follows, and whether it may be the wrong one."""
    from ...catalog.errors import list_some, quote
    from ...engine.system import default_ledger

    if ledger is None:
        note(f"There is no ledger at {default_ledger()}, so no outcome or opt-out is known.")
        return
    if ledger.database.is_new:
        note(f"Made a new, empty ledger at {ledger.name}.", "yellow")
        return
    note(f"Ledger: {ledger.name}" + (f", business {quote(playbook.business)}." if playbook else ""))
    if playbook and (others := ledger.businesses()) and not {*playbook.businesses} & {*others}:
        note(
            f"This business has no rows of its own there, and {list_some(map(quote, others))} has. "
            "If they are the same people, put both under the playbook's `business`, and fit again.",
            "yellow",
        )


@contextmanager
def naming_new_businesses(ledger: "Ledger") -> Iterator[None]:
    """Point out a business that the block brings in, since rows under a wrong name do nothing."""
    from ...catalog.errors import list_some, quote

    before = ledger.businesses()
    yield
    if new := [quote(name) for name in ledger.businesses() if name not in before]:
        others = f" It already had {list_some(map(quote, before))}." if before else ""
        note(
            f"{list_some(new)} is new to this ledger.{others} Only a playbook of that name or "
            "`business` follows these rows.",
            "yellow",
        )
