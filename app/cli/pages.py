"""Writing findings as a web page, for the commands that take `--html`."""

from pathlib import Path

from ...catalog import CarreError
from ...engine.system import write_text
from ...evals.report import Findings, render_page
from .outputs import in_the_way, is_filled
from .terminal import note

# Every report's page has had this policy, so it tells one from somebody's own page.
_MARK = b"default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def check(path: Path | None, *, force: bool) -> None:
    """Refuse, before any work is done, to write a page over a file of another kind."""
    if path and path.suffix.lower() not in {".html", ".htm"}:
        raise CarreError(f"{path} is to be a web page, so end it in .html.")
    if path and not force and is_filled(path) and _MARK not in path.read_bytes():
        raise in_the_way(path, "is not a report of carre's")


def write(path: Path | None, title: str, findings: Findings) -> None:
    """Write findings as a page, if one was asked for."""
    if path:
        write_text(path, render_page(title, findings))
        note(f"Wrote {path}.")
