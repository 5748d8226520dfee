"""Reading and writing tables, as every command does it."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ...catalog import CarreError, Playbook
from ...catalog.errors import list_some, quote
from ...engine import Advisor, write_table
from ...engine.history import Export, current_customers
from ...engine.tables import Directory, blank_columns
from ...engine.training import CHANCE
from .options import TableOptions
from .terminal import note, working

_NAMED = 5


def read(location: str | Path, playbook: Playbook, options: TableOptions) -> pd.DataFrame:
    """Read a source's customers."""
    with working("Reading"):
        export = current_customers(options.source(location), playbook)
    return _reported(export, playbook)


def customers(location: str, advisor: Advisor, options: TableOptions) -> pd.DataFrame:
    """Read the customers whom an advisor is to advise on."""
    with working("Reading"):
        export = advisor.export(options.source(location))
    report_chance(advisor)
    return _reported(export, advisor.playbook)


def _reported(export: Export, playbook: Playbook) -> pd.DataFrame:
    report_dates(export.as_of, export.notes)
    report_blank_columns(blank_columns(export.frame, playbook))
    return export.frame


def report_dates(as_of: str | None, notes: Sequence[str]) -> None:
    """Say which day a dated export was taken to be of, and what in it was doubtful."""
    if as_of:
        note(f"The export is as of {as_of}. If that is wrong, pass --as-of.")
    for each in notes:
        note(each, "yellow")


def report_chance(advisor: Advisor) -> None:
    """Say so wherever a model that ranks no better than chance is used."""
    if advisor.training.no_better_than_chance:
        note(CHANCE, "bold yellow")


def report_blank_columns(names: Sequence[str]) -> None:
    """Say which inputs have no value at all."""
    if names:
        note(f"Every row is blank under {list_some(names)}. Check the export.", "yellow")


def refuse_existing(output: Path) -> None:
    """Refuse to write over a file that people edit."""
    if output.exists():
        raise CarreError(f"{output} exists, and may hold your edits. Choose another name.")


def write(frame: pd.DataFrame, output: Path, what: str) -> None:
    """Write a table, and say so."""
    with working("Writing"):
        write_table(frame, output)
    note(f"Wrote {len(frame):,} {what} to {output}.")


def check_ids(frame: pd.DataFrame, playbook: Playbook) -> None:
    """Look for blank and repeated ids, and report them."""
    directory = Directory(frame, playbook)
    report_ids(directory.ids.isna().sum(), directory.repeated, playbook)


def report_ids(blank: int, repeated: Sequence[str], playbook: Playbook) -> None:
    """Say which ids are blank or repeated, since each of those rows is counted."""
    if blank:
        note(f"Rows with no {playbook.id}: {blank:,}.", "yellow")
    if repeated:
        some = ", ".join(map(quote, repeated[:_NAMED]))
        note(
            f"Some ids stand on more than one row, and every row counts, such as {some}.", "yellow"
        )


def report_drift(findings: Sequence[str]) -> None:
    """Say which columns are far from what the model learned from."""
    for finding in findings:
        note(f"Far from the training data: {finding}", "yellow")
