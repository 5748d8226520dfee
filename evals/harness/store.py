"""Runs on disk: a folder each, with `run.json` and `report.html`."""

import json
from pathlib import Path

from ...catalog import CarreError
from ...catalog.errors import quote
from ...engine.system import home, write_text
from ..report import render_page
from .nouns import FORMAT, Run

_RECENT = {"latest": -1, "previous": -2}


def save_run(run: Run) -> Path:
    """Save a run under `CARRE_HOME`, and give the path of its report."""
    folder = home() / "runs" / run.id
    title = ": ".join(filter(None, [run.suite.capitalize(), run.label]))
    write_text(folder / "run.json", run.model_dump_json())
    write_text(folder / "report.html", render_page(title, run.findings, "run", run=run))
    return folder / "report.html"


def saved_runs() -> list[Run]:
    """Give every saved run, oldest first."""
    return sorted(map(_read, home().glob("runs/*/run.json")), key=lambda run: run.created)


def load_run(reference: str) -> Run:
    """Find a run by its path, its id, its name (the newest so named), `latest` or `previous`."""
    for path in (Path(reference), home() / "runs" / reference):
        file = path / "run.json" if path.is_dir() else path
        if file.is_file() and file.suffix == ".json":
            return _read(file)
    runs = saved_runs()
    if named := [run for run in runs if run.name == reference]:
        return named[-1]
    if reference in _RECENT and len(runs) >= -_RECENT[reference]:
        return runs[_RECENT[reference]]
    raise CarreError(f"There is no run {quote(reference)}. `carre eval list` shows the saved ones.")


def _read(path: Path) -> Run:
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] <= FORMAT:
            return Run.model_validate(saved)
    except (ValueError, TypeError, LookupError) as error:
        raise CarreError(f"{path} is damaged, or is not a run. Remove it or restore it.") from error
    raise CarreError(f"{path} is from a newer carre. Upgrade carre.")
