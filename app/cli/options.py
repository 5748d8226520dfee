"""The arguments that several commands share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

if TYPE_CHECKING:
    from ...engine.tables import Source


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

_SOURCE = "A file (CSV, TSV, XLSX, Parquet or JSON Lines), a folder of them, or a database URL."

SourceArgument = Annotated[str, typer.Argument(metavar="SOURCE", help=f"Customers. {_SOURCE}")]
SourceOption = Annotated[str, typer.Option("--customers", metavar="SOURCE", help=_SOURCE)]
OptionalSource = Annotated[str | None, typer.Option("--customers", metavar="SOURCE", help=_SOURCE)]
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


@dataclass(frozen=True)
class TableOptions:
    """How to read a source."""

    sheet: Sheet = None
    decimal: Annotated[
        Literal[".", ","] | None,
        typer.Option(
            help="The decimal mark, if the file leaves it open.", rich_help_panel=_READING
        ),
    ] = None
    as_of: Annotated[
        str | None,
        typer.Option(
            metavar="DATE",
            help="When a dated export was made. By default it follows from the data.",
            rich_help_panel=_READING,
        ),
    ] = None

    def source(self, location: str | Path) -> "Source":
        """Give a source that is read in this way."""
        from ...engine.tables import Source

        return Source(location, self.sheet, self.decimal, self.as_of)


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take many options as one: its parameter `options`, which is a dataclass."""
    own = dict(signature(command).parameters)
    kind = own.pop("options").annotation
    shared = signature(kind).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        command(options=kind(**{name: given.pop(name) for name in shared}), **given)

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (own | shared).values()]
    vars(run)["__signature__"] = Signature(parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
