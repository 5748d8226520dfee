"""`carre init`."""

from pathlib import Path
from typing import Annotated

import typer

from .options import SourceArgument, TableOptions, with_options
from .terminal import note, result, working


@with_options
def init(
    source: SourceArgument,
    target: Annotated[
        str, typer.Option(metavar="COLUMN", help="The column that says who left, or when.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The YAML file to create.")],
    positive: Annotated[
        list[str] | None,
        typer.Option(metavar="VALUE", help="The value that means leaving, if asked. Repeatable."),
    ] = None,
    horizon: Annotated[
        int | None,
        typer.Option(
            metavar="DAYS",
            min=1,
            max=3_650,
            help="The time that a risk covers. With dates, 90 by default.",
        ),
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The start date, if the wrong one is found."),
    ] = None,
    end: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The end date, if the wrong one is found.")
    ] = None,
    *,
    options: TableOptions,
) -> None:
    """Draft a playbook from your own customers, ready to fit and to edit.

    Example: carre init export.csv --target Churn -o playbook.yaml
    """
    from ...catalog import Playbook
    from ...engine.drafting import Asked, as_yaml, draft_playbook
    from ...engine.system import replacing
    from ..views.draft import draft_view
    from . import files

    files.refuse_existing(output)
    with working("Drafting"):
        draft = draft_playbook(
            options.source(source), Asked(target, positive or (), horizon, start, end)
        )
    with replacing(output) as scratch:
        scratch.write_text(as_yaml(draft, output.stem), encoding="utf-8")
        playbook = Playbook.load(scratch)
    files.report_dates(draft.as_of, draft.notes)
    if not (playbook.history or playbook.panel):
        files.check_ids(draft.frame, playbook)
    result(draft_view(draft, playbook))
    # A URL may hold a password.
    same = ("URL" if "://" in source else source) + (
        f" --as-of {draft.as_of}" if options.as_of else ""
    )
    note(f"Wrote {output}. Next: carre fit {same} --playbook {output} -o advisor")
