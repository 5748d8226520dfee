"""Writing findings as a web page, for the commands that take `--html`."""

from pathlib import Path

from ...catalog import CarreError
from ...engine.system import write_text
from ...evals.report import Findings, render_page
from .terminal import note


def check(path: Path | None) -> None:
    """Refuse, before any work is done, to write a page over a file of another kind."""
    if path and path.suffix.lower() not in {".html", ".htm"}:
        raise CarreError(f"{path} is to be a web page, so end it in .html.")


def write(path: Path | None, title: str, findings: Findings) -> None:
    """Write findings as a page, if one was asked for."""
    if path:
        write_text(path, render_page(title, findings))
        note(f"Wrote {path}.")
