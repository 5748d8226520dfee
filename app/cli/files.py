"""Reading and writing tables, as every command does it."""

from pathlib import Path

import pandas as pd

from ...catalog import CarreError, Playbook
from ...catalog.errors import list_some, quote
from ...engine import Advisor, read_table, write_table
from ...engine.files import write_text
from ...engine.tables.book import require_headers
from ...engine.tables.lookup import Directory
from ...engine.tables.numbers import Mark
from ...engine.tables.writing import writer_for
from ...evals.report import Findings, render_page
from .terminal import note, working


def read(path: Path, playbook: Playbook, sheet: str | None, decimal: Mark | None) -> pd.DataFrame:
    """Read a table that must have rows."""
    with working("Reading"):
        frame = read_table(path, playbook, sheet=sheet, decimal=decimal)
    if frame.empty:
        raise CarreError(f"{path} has a header but no rows.")
    headers = require_headers(frame.columns, playbook.inputs)
    if empty := [name for name, header in headers.items() if frame[header].isna().all()]:
        note(f"Every row is blank under {list_some(empty)}. Check the export.", "yellow")
    return frame


def check_output(output: Path, *inputs: Path) -> None:
    """Refuse, before any work is done, an output that is an input or of no known kind."""
    writer_for(output)
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise CarreError(f"{output} is also the input. Choose another name for the output.")


def refuse_existing(output: Path) -> None:
    """Refuse to write over a file that people edit."""
    if output.exists():
        raise CarreError(f"{output} exists, and may hold your edits. Choose another name.")


def write(frame: pd.DataFrame, output: Path, what: str) -> None:
    """Write a table, and say so."""
    with working("Writing"):
        write_table(frame, output)
    note(f"Wrote {len(frame):,} {what} to {output}.")


def report_doubtful_ids(frame: pd.DataFrame, playbook: Playbook) -> None:
    """Say which ids are blank or repeated, since each of those rows is counted."""
    directory = Directory(frame, playbook)
    if blank := directory.ids.isna().sum():
        note(f"Rows with no {playbook.id}: {blank:,}.", "yellow")
    if repeated := directory.repeated:
        some = list_some(map(quote, repeated))
        note(f"These ids stand on more than one row, and every row counts: {some}.", "yellow")


def report_drift(frame: pd.DataFrame, advisor: Advisor) -> None:
    """Say which columns are far from what the model learned from."""
    for finding in advisor.drift(frame):
        note(f"Far from the training data: {finding}", "yellow")


def check_page(path: Path | None) -> None:
    """Refuse, before any work is done, to write a page over a file of another kind."""
    if path and path.suffix.lower() not in {".html", ".htm"}:
        raise CarreError(f"{path} is to be a web page, so end it in .html.")


def write_page(path: Path | None, title: str, findings: Findings) -> None:
    """Write findings as a page, if one was asked for."""
    if path:
        write_text(path, render_page(title, findings))
        note(f"Wrote {path}.")
