"""`carre playbook`."""

from pathlib import Path
from typing import Annotated

import typer

from .options import group
from .terminal import note, result_json

app = group("Start and check a playbook.\n\nExample: carre playbook copy telco -o mine.yaml")

_Source = Annotated[str, typer.Argument(metavar="PLAYBOOK", help="A built-in name or a YAML file.")]


@app.command()
def copy(
    source: _Source,
    output: Annotated[Path, typer.Option("--output", "-o", help="The YAML file to create.")],
) -> None:
    """Copy a built-in playbook, with its comments, to edit as your own.

    Example: carre playbook copy telco -o mine.yaml
    """
    from ...catalog.loading import playbook_file
    from ...engine.system import replacing
    from . import files

    files.refuse_existing(output)
    with replacing(output) as scratch:
        scratch.write_bytes(playbook_file(source).read_bytes())
    note(f"Wrote {output}.")


@app.command()
def check(source: _Source) -> None:
    """Report the mistakes in a playbook, with their lines.

    Example: carre playbook check mine.yaml
    """
    from ...catalog import Playbook

    playbook = Playbook.load(source)
    parts = {"inputs": playbook.inputs, "actions": playbook.actions, "reasons": playbook.reasons}
    counts = ", ".join(f"{name}: {len(part)}" for name, part in parts.items())
    typer.echo(f"No mistakes found ({counts}).")


@app.command()
def schema() -> None:
    """Print the JSON Schema of a playbook, for an editor to check and complete one with.

    Example: carre playbook schema > playbook.schema.json
    """
    from ...catalog import Playbook

    result_json(
        {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Playbook.model_json_schema()
    )
