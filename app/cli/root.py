"""Gathers the commands, and turns a user's mistake into one message."""

import atexit
import gc
import os
import signal
import sys
from typing import Annotated

import typer

from . import (
    bench,
    campaign,
    campaign_results,
    data,
    demo,
    desk,
    eval,
    eval_improving,
    eval_papers,
    fit,
    init,
    ledger,
    mcp,
    playbook,
    prescribe,
    recourse,
    show,
    snapshot,
)
from .options import group
from .terminal import note

app = group(
    "Who is likely to leave, what to offer them, and what to say.\n\nExample: carre demo",
)
for _command in (
    demo.demo,
    init.init,
    fit.fit,
    prescribe.prescribe,
    show.show,
    snapshot.snapshot,
    recourse.recourse,
    desk.chat,
    desk.serve,
    mcp.mcp,
    bench.bench,
):
    app.command()(_command)
eval.app.add_typer(eval_improving.app)
eval.app.add_typer(eval_papers.app)
campaign.app.add_typer(campaign_results.app)
app.add_typer(campaign.app, name="campaign")
app.add_typer(data.app, name="data")
app.add_typer(eval.app, name="eval")
app.add_typer(ledger.app, name="ledger")
app.add_typer(ledger.staff_app, name="staff")
app.add_typer(playbook.app, name="playbook")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"carre {version('carre')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")


def main(arguments: list[str] | None = None) -> None:
    """Run the command line. A user's mistake ends it with status 2."""
    # Looking for cycles during the imports, and again on the way out, is a fifth of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Being told to stop is then like Ctrl-C, and leaves no half-written file behind.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        app(arguments, prog_name="carre")
    except (ValueError, OSError) as error:
        from ...catalog import CarreError
        from ...prompts import PromptError

        if not isinstance(error, CarreError | OSError | PromptError):
            raise
        note(f"Error: {error}", style="red")
        sys.exit(2)
