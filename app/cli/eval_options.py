"""The options of every suite that scores a prompt."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import typer

from . import models
from .customers import OptionalAdvisor
from .options import (
    AsJson,
    TableOptions,
)

SuiteName = Literal["reasons", "explanations", "facts", "chat", "concerns"]

_JUDGING = "Judging"


@dataclass(frozen=True)
class SuiteOptions(TableOptions):
    """What to score, on which cases, and how to reach the models."""

    cases: Annotated[
        list[Path] | None, typer.Argument(help="Your own cases. `built-in` adds carre's.")
    ] = None
    model: Annotated[list[str] | None, typer.Option(help="PROVIDER:NAME. Repeatable.")] = None
    prompt: Annotated[
        list[str] | None, typer.Option(help="A built-in name or a file. Repeatable.")
    ] = None
    advisor: OptionalAdvisor = None
    playbook: Annotated[
        str | None, typer.Option(help="What to fit, with no --advisor. telco, by default.")
    ] = None
    data: Annotated[
        str | None,
        typer.Option(
            "--data", "--customers", help="The customers. Public or synthetic, by default."
        ),
    ] = None
    per_reason: Annotated[
        int, typer.Option(min=1, help="Customers of each reason. 5 gives the paper's 30-case set.")
    ] = 25
    criteria: Annotated[
        Path | None, typer.Option(help="Your own criteria, in YAML.", rich_help_panel=_JUDGING)
    ] = None
    judge: Annotated[
        list[str] | None, typer.Option(help="PROVIDER:NAME. Repeatable.", rich_help_panel=_JUDGING)
    ] = None
    judge_url: Annotated[
        str | None, typer.Option(help="Their server, if not --base-url.", rich_help_panel=_JUDGING)
    ] = None
    samples: Annotated[
        int,
        typer.Option(min=1, help="Replies to average, without logprobs.", rich_help_panel=_JUDGING),
    ] = 1
    name: Annotated[str | None, typer.Option(help="A name to find the run by.")] = None
    as_json: AsJson = False
    verifier: models.Verifier = None
    verify_prompt: models.VerifyPrompt = "verify"
    base_url: models.BaseUrl = None
    timeout: models.Timeout = 30
    max_tokens: models.MaxTokens = None
    concurrency: models.Concurrency = 8
    cache: models.Cache = True
    yes: models.Yes = False
    trace: models.Trace = False


@dataclass(frozen=True)
class RunOptions(SuiteOptions):
    """The same, for one run that can be gated."""

    split: Annotated[
        Literal["dev", "heldout"] | None,
        typer.Option(help="Tune on dev, and confirm once on heldout."),
    ] = None
    fail_under: Annotated[
        float | None,
        typer.Option(
            max=5,
            help="Exit with status 1 if the main figure (a share, or a grade out of 5) is lower, "
            "a criterion is not met, or any case has an error.",
        ),
    ] = None
