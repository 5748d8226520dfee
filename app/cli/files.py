"""Reading and writing tables, as every command does it."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ...catalog import CarreError, Playbook
from ...catalog.errors import list_some, quote
from ...engine import write_table
from ...engine.tables import Directory, Mark, blank_columns, read_parts
from .terminal import note, working

_NAMED = 5


def read(path: Path, playbook: Playbook, sheet: str | None, decimal: Mark | None) -> pd.DataFrame:
    """Read a table that must have rows."""
    with working("Reading"):
        [frame] = read_parts(path, playbook, sheet=sheet, decimal=decimal, whole=True)
    report_blank_columns(blank_columns(frame, playbook))
    return frame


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
