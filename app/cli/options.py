"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def group(help_text: str) -> typer.Typer:
    """Make a set of commands. Tracebacks stay plain, since rich ones can print customers' data."""
    return typer.Typer(
        help=help_text,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


_READING = "Reading the table"

TableFile = Annotated[
    Path,
    typer.Argument(metavar="FILE", help="Customers, as CSV, TSV, XLSX, Parquet or JSON Lines."),
]
OutputTable = Annotated[
    Path, typer.Option("--output", "-o", help="Ends in .csv, .tsv, .xlsx, .parquet or .jsonl.")
]
AdvisorFolder = Annotated[Path, typer.Option("--advisor", help="The folder that `fit` wrote.")]
PlaybookName = Annotated[str, typer.Option("--playbook", help="A built-in name or a YAML file.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace the output even if it holds something else.")
]
HtmlFile = Annotated[Path | None, typer.Option(help="Also write the result as this HTML page.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Sheet = Annotated[
    str | None, typer.Option(help="The sheet, if several look alike.", rich_help_panel=_READING)
]
DecimalMark = Annotated[
    Literal[".", ","] | None,
    typer.Option(help="The decimal mark, if the file leaves it open.", rich_help_panel=_READING),
]
