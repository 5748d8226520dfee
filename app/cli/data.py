"""`carre data`."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Force, Seed, group
from .terminal import note, working

app = group("Get customers to try carre on.\n\nExample: carre data sample -o customers.csv")


@app.command()
def sample(
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A table or, with --dated, a new folder.")
    ],
    rows: Annotated[int, typer.Option(min=1, help="How many customers.")] = 5_000,
    dated: Annotated[
        bool, typer.Option("--dated", help="A subscription business, with dates and event tables.")
    ] = False,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Generate synthetic customers in the shape of the Telco table, or a dated business.

    Example: carre data sample --rows 10000 -o customers.csv
    """
    from ...catalog import sample_customers
    from ...catalog.sample import is_synthetic
    from ...engine import read_table
    from . import files, outputs

    if dated:
        _write_business(output, rows, seed, force=force)
        return
    kind = outputs.Kind("a sample", " ".join(sample_customers(1).columns[1:]))
    outputs.check(output, kind, force=force)
    is_kept = outputs.is_filled(output) and not force
    if is_kept and not all(map(is_synthetic, read_table(output).iloc[:, 0])):
        raise outputs.in_the_way(output, "is not a sample")
    with working("Generating"):
        frame = sample_customers(rows, seed=seed)
    files.write(frame, output, "synthetic customers")


def _write_business(folder: Path, rows: int, seed: int, *, force: bool) -> None:
    from ...catalog import sample_business
    from . import files, outputs

    if folder.is_file() or (not force and any(folder.glob("*"))):
        raise outputs.in_the_way(folder, "is not an empty folder")
    with working("Generating"):
        tables = sample_business(rows, seed=seed)
    for name, table in tables.items():
        files.write(table, folder / f"{name}.csv", "synthetic rows")


@app.command()
def fetch(
    name: Annotated[str, typer.Argument(help="telco or attrition.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="NAME.csv, by default.")
    ] = None,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="A mirror of raw.githubusercontent.com.")
    ] = None,
) -> None:
    """Download one of IBM's public data sets, check its checksum, and print its path.

    Example: carre data fetch telco -o telco.csv
    """
    from ...catalog import CarreError
    from ...catalog.datasets import GITHUB, dataset
    from ...engine.system import home, replacing

    source, output = dataset(name), output or Path(f"{name}.csv")
    if output.suffix.lower() != ".csv":
        raise CarreError(f"The data set is a CSV file, so {output} should end in .csv.")
    with working("Downloading"):
        content = source.download(home() / "data", mirror=mirror or GITHUB).read_bytes()
    if output.is_file() and output.read_bytes() != content:
        raise CarreError(f"{output} exists and holds something else. Choose another name with -o.")
    with replacing(output) as scratch:
        scratch.write_bytes(content)
    note(f"Fetched {source.credit}.")
    typer.echo(output)
