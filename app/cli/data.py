"""`carre data`."""

from pathlib import Path
from typing import Annotated

import typer

from .options import OutputTable, Seed, group
from .terminal import note, working

app = group("Get customers to try carre on.\n\nExample: carre data sample -o customers.csv")


@app.command()
def sample(
    output: OutputTable,
    rows: Annotated[int, typer.Option(min=1, help="How many customers.")] = 5_000,
    seed: Seed = 0,
) -> None:
    """Generate synthetic customers in the shape of the Telco table.

    Example: carre data sample --rows 10000 -o customers.csv
    """
    from ...catalog import CarreError, sample_customers
    from ...catalog.sample import is_synthetic
    from ...engine import read_table
    from . import files

    files.check_output(output)
    is_filled = output.is_file() and output.stat().st_size
    if is_filled and not any(map(is_synthetic, read_table(output).iloc[:1, 0])):
        raise CarreError(f"{output} exists and is not a sample. Choose another name.")
    with working("Generating"):
        frame = sample_customers(rows, seed=seed)
    files.write(frame, output, "synthetic customers")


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
