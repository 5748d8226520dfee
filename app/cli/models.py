"""The options with which a command uses a language model, and what it says about the calls."""

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .terminal import note

if TYPE_CHECKING:
    from ...agent import ModelClient
    from ...prompts import Kind

MANY_CALLS = 500
_PANEL = "Language model"

Model = Annotated[
    str | None,
    typer.Option(metavar="PROVIDER:NAME", help="Such as openai:NAME.", rich_help_panel=_PANEL),
]
Verifier = Annotated[
    str | None,
    typer.Option(
        metavar="PROVIDER:NAME",
        help="Judges the model's words. The model, by default.",
        rich_help_panel=_PANEL,
    ),
]
BaseUrl = Annotated[
    str | None,
    typer.Option(metavar="URL", help="An OpenAI-compatible server.", rich_help_panel=_PANEL),
]
Timeout = Annotated[
    float, typer.Option(min=0.01, help="Seconds to wait for a reply.", rich_help_panel=_PANEL)
]
MaxTokens = Annotated[
    int | None, typer.Option(min=1, help="The cap on a reply's length.", rich_help_panel=_PANEL)
]
ExplainPrompt = Annotated[
    str, typer.Option("--prompt", help="A prompt file for the explanation.", rich_help_panel=_PANEL)
]
AssistPrompt = Annotated[
    str, typer.Option("--prompt", help="A prompt file for the assistant.", rich_help_panel=_PANEL)
]
VerifyPrompt = Annotated[
    str, typer.Option(help="A prompt file for the verifier.", rich_help_panel=_PANEL)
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
    typer.Option("--yes", "-y", help="Do not ask before many calls.", rich_help_panel=_PANEL),
]


def set_tracing(trace: bool) -> None:
    """Trace only when asked to, whatever the environment says."""
    import langsmith

    langsmith.configure(enabled=trace)


@dataclass(frozen=True)
class Connection:
    """How a command reaches its models."""

    base_url: str | None
    timeout: float
    trace: bool
    cache: bool = False
    max_tokens: int | None = None

    def maybe(self, model: str | None) -> "ModelClient | None":
        """Set a model up if one is named. Tracing follows the option either way."""
        require_model(model, self.base_url, "explain")
        set_tracing(self.trace)
        return self.to(model) if model else None

    def verifier(self, name: str | None, model: str | None) -> "ModelClient | None":
        """Set up a verifier other than the writer, if one is named."""
        from ...catalog import CarreError

        if name and not model:
            raise CarreError("--verifier needs --model.")
        return self.to(name) if name else None

    def to(self, model: str) -> "ModelClient":
        """Set a model up."""
        from ...agent import ModelClient, create_model
        from ...engine.system import home

        set_tracing(self.trace)
        chat = create_model(
            model, base_url=self.base_url, timeout=self.timeout, max_tokens=self.max_tokens
        )
        return ModelClient(chat, cache=home() / "replies" if self.cache else None)


def prompts(model: str | None, **chosen: "tuple[str, Kind]") -> dict[str, Any]:
    """Load prompts, each from a source and of a kind. One of your own needs a model to read it."""
    from ...catalog import CarreError
    from ...prompts import load_prompt

    if not model and any(source != kind for source, kind in chosen.values()):
        raise CarreError("--prompt and --verify-prompt need --model.")
    return {name: load_prompt(source, kind) for name, (source, kind) in chosen.items()}


def require_model(model: str | None, base_url: str | None, prompt: str) -> None:
    """Refuse options that would do nothing."""
    from ...catalog import CarreError

    if not model and (base_url or prompt != "explain"):
        raise CarreError("--base-url and --prompt need --model.")


def confirm_calls(count: int, model: str, *, yes: bool, many: int = MANY_CALLS) -> None:
    """Ask before a large number of calls. With nobody to ask, refuse."""
    from ...catalog import CarreError

    if count <= many or yes:
        return
    question = f"This makes about {count:,} calls to {model}, less any that are cached."
    if not (sys.stdin.isatty() and typer.confirm(f"{question} Go on?", err=True)):
        raise CarreError(f"{question} Nothing was sent. Pass --yes to go on.")


def report_usage(*clients: "ModelClient") -> None:
    """Say how many calls and tokens were used."""
    for client in clients:
        usage = client.usage
        note(
            f"{client.name}: {usage.calls:,} calls, {usage.input_tokens:,} tokens in and "
            f"{usage.output_tokens:,} out; {usage.cached:,} replies from the cache."
        )
