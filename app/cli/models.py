"""The options with which a command uses a language model, and what it says about the calls."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from .terminal import note

if TYPE_CHECKING:
    from ...agent import ModelClient

MANY_CALLS = 500
_PANEL = "Language model"

Model = Annotated[
    str | None,
    typer.Option(metavar="PROVIDER:NAME", help="openai:NAME or groq:NAME.", rich_help_panel=_PANEL),
]
BaseUrl = Annotated[
    str | None,
    typer.Option(metavar="URL", help="An OpenAI-compatible server.", rich_help_panel=_PANEL),
]
Timeout = Annotated[
    float, typer.Option(min=0.01, help="Seconds to wait for a reply.", rich_help_panel=_PANEL)
]
ExplainPrompt = Annotated[
    str, typer.Option("--prompt", help="A prompt file for the explanation.", rich_help_panel=_PANEL)
]
Trace = Annotated[
    bool, typer.Option("--trace", help="Send traces to LangSmith.", rich_help_panel=_PANEL)
]
Concurrency = Annotated[
    int, typer.Option(min=1, max=256, help="The most calls at once.", rich_help_panel=_PANEL)
]
Cache = Annotated[
    bool, typer.Option(help="Keep replies, and reuse kept ones.", rich_help_panel=_PANEL)
]
Yes = Annotated[
    bool,
    typer.Option(
        "--yes", "-y", help=f"Do not ask above {MANY_CALLS} calls.", rich_help_panel=_PANEL
    ),
]


def set_tracing(trace: bool) -> None:
    """Trace only when asked to, whatever the environment says."""
    import langsmith

    langsmith.configure(enabled=trace)


def connect(
    model: str, base_url: str | None, *, timeout: float, trace: bool, cache: bool = False
) -> "ModelClient":
    """Set a model up for a command."""
    from ...agent import ModelClient, create_model
    from ...engine.files import home

    set_tracing(trace)
    chat = create_model(model, base_url=base_url, timeout=timeout)
    return ModelClient(chat, cache=home() / "replies" if cache else None)


def confirm_calls(count: int, model: str, *, yes: bool) -> None:
    """Ask before a large number of calls. With nobody to ask, refuse."""
    from ...catalog import CarreError

    if count <= MANY_CALLS or yes:
        return
    question = f"This makes about {count:,} calls to {model}, less any that are cached."
    if not (sys.stdin.isatty() and typer.confirm(f"{question} Go on?", err=True)):
        raise CarreError(f"{question} Nothing was sent. Pass --yes to go on.")


def report_usage(client: "ModelClient") -> None:
    """Say how many calls and tokens were used."""
    usage = client.usage
    note(
        f"{client.name}: {usage.calls:,} calls, {usage.input_tokens:,} tokens in and "
        f"{usage.output_tokens:,} out; {usage.cached:,} replies from the cache."
    )
    if usage.failed:
        note(f"{usage.failed:,} calls got no reply. Run the command again to retry them.", "yellow")
