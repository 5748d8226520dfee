"""What a run is made of. These models are also its format on disk."""

from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any
from uuid import uuid4

from pydantic import BaseModel, Field

from ..report import Findings

FORMAT = 1


@dataclass(frozen=True)
class Case:
    """One thing to attempt."""

    id: str
    group: str
    """What results are broken down by, such as the true reason."""
    given: Any


class Exchange(BaseModel, frozen=True):
    """One request to a model, and what came back."""

    purpose: str
    model: str
    request: str
    reply: str | None = None
    error: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0
    cached: bool = False


class Grade(BaseModel, frozen=True):
    """What a suite made of one case."""

    score: float | None = None
    """Higher is better. None is unscored, which is not the same as wrong."""
    answer: str = ""
    """The result in a few words, for lists."""
    details: dict[str, Any] = {}
    error: str | None = None
    """Why there is no score: a provider's failure, or a crash."""


class Attempt(Grade, frozen=True):
    """A case's outcome with all that was sent and received for it."""

    case: str
    group: str
    exchanges: list[Exchange] = []


def _new_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid4().hex[:4]}"


class Run(BaseModel, frozen=True):
    """One suite, run once, with all that is needed to repeat it or to compare it."""

    format: int = FORMAT
    id: str = Field(default_factory=_new_id)
    name: str | None = None
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    carre: str = Field(default_factory=lambda: version("carre"))
    suite: str
    settings: dict[str, Any]
    """The prompts with their hashes, the models with their settings, and the suite's options."""
    data: str
    """A hash of the cases. Two runs can be compared only if it is the same."""
    synthetic: bool = False
    findings: Findings
    records: list[Attempt] = []

    @property
    def errors(self) -> int:
        """How many cases have no score because something failed."""
        return sum(record.error is not None for record in self.records)

    @property
    def label(self) -> str:
        """What sets this run apart, in a few words."""
        parts = [self.name, *(self.settings.get(key) for key in ("prompt", "model", "split"))]
        words = [part["name"] if isinstance(part, dict) else part for part in parts if part]
        return ", ".join([*words, *([f"k={self.settings['k']}"] if "k" in self.settings else [])])

    @property
    def usage(self) -> dict[str, int | float]:
        """The calls made for this run, and the tokens and time of all its replies."""
        replies = [each for record in self.records for each in record.exchanges if not each.error]
        return {
            "replies": len(replies),
            "cached": sum(each.cached for each in replies),
            "input_tokens": sum(each.input_tokens for each in replies),
            "output_tokens": sum(each.output_tokens for each in replies),
            "mean_seconds": sum(each.seconds for each in replies) / max(len(replies), 1),
        }

    def summary(self) -> dict[str, Any]:
        """Give the run without its records, with the metrics at the top level."""
        about = self.model_dump(mode="json", exclude={"format", "findings", "records"})
        counts = {"n": len(self.records), "errors": self.errors}
        rest = {"warnings": self.findings.warnings, "usage": self.usage}
        return about | counts | self.findings.metrics | rest
