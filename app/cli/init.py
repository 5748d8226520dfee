"""`carre init`."""

from pathlib import Path
from typing import Annotated

import typer

from .options import DecimalMark, Sheet, TableFile
from .terminal import note, result, working


def init(
    file: TableFile,
    target: Annotated[str, typer.Option(metavar="COLUMN", help="The column that says who left.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The YAML file to create.")],
    positive: Annotated[
        list[str] | None,
        typer.Option(metavar="VALUE", help="The value that means leaving, if asked. Repeatable."),
    ] = None,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
) -> None:
    """Draft a playbook from your own file of customers, ready to fit and to edit.

    Example: carre init export.csv --target Churn -o playbook.yaml
    """
    from ...catalog import Playbook
    from ...engine import read_table
    from ...engine.drafting import as_yaml, draft_playbook
    from ...engine.system import replacing
    from ..views.draft import draft_view
    from . import files

    files.refuse_existing(output)
    with working("Drafting"):
        frame = read_table(file, sheet=sheet, decimal=decimal, expecting=[target])
        draft = draft_playbook(frame, target, positive or ())
    with replacing(output) as scratch:
        scratch.write_text(as_yaml(draft, output.stem), encoding="utf-8")
        playbook = Playbook.load(scratch)
    files.check_ids(frame, playbook)
    result(draft_view(draft, playbook))
    note(f"Wrote {output}. Next: carre fit {file} --playbook {output} -o advisor")
