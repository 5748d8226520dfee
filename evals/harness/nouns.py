"""What a run is made of. These models are also its format on disk."""

from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any, Literal
from uuid import uuid4

import numpy as np
from pydantic import BaseModel, Field, computed_field

from ...agent.models.transcript import Exchange
from ..report import Findings

FORMAT = 2
"""Format 1 is the same, less the fields that have defaults here."""

Split = Literal["dev", "heldout"]


@dataclass(frozen=True)
class Case:
    """One thing to attempt."""

    id: str
    group: str
    """What results are broken down by, such as the true reason."""
    given: Any
    split: Split | None = None
    """The split that it was put in by hand, if any."""


class Grade(BaseModel, frozen=True):
    """What a suite made of one case."""

    score: float | None = None
    """Higher is better. None is unscored, which is not the same as wrong."""
    answer: str = ""
    """The result in a few words, for lists."""
    given: str = ""
    said: str = ""
    """What went in and what came out, in full, for people and for judges."""
    feedback: str = ""
    """What was wrong, for people and for the optimiser."""
    details: dict[str, Any] = {}
    error: str | None = None
    """A provider's failure or a crash, which leave no score, or a fall back from the model."""


class Attempt(Grade, frozen=True):
    """A case's outcome with all that was sent and received for it."""

    case: str
    group: str
    exchanges: list[Exchange] = []
    seconds: float = 0
    """How long it took, with each cached reply at the time that it first took."""

    @computed_field
    @property
    def input_tokens(self) -> int:
        """The tokens of all its requests."""
        return sum(each.input_tokens for each in self.exchanges)

    @computed_field
    @property
    def output_tokens(self) -> int:
        """The tokens of all its replies."""
        return sum(each.output_tokens for each in self.exchanges)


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
    main: str | None = None
    """Which of the metrics is the main figure."""
    findings: Findings
    records: list[Attempt] = []

    @property
    def errors(self) -> int:
        """How many cases met a failure."""
        return sum(record.error is not None for record in self.records)

    @property
    def is_graded(self) -> bool:
        """Whether its scores are judges' grades from 1 to 5, and not shares."""
        return bool(self.settings.get("judges"))

    @property
    def label(self) -> str:
        """What sets this run apart, in a few words."""
        parts = [self.name, *(self.settings.get(key) for key in ("prompt", "model", "split"))]
        words = [part["name"] if isinstance(part, dict) else part for part in parts if part]
        return ", ".join([*words, *([f"k={self.settings['k']}"] if "k" in self.settings else [])])

    @property
    def usage(self) -> dict[str, Any]:
        """The calls made for this run, and the tokens and time of all its replies."""
        replies = [each for record in self.records for each in record.exchanges if not each.error]
        return {
            "replies": len(replies),
            "cached": sum(each.cached for each in replies),
            "input_tokens": sum(each.input_tokens for each in replies),
            "output_tokens": sum(each.output_tokens for each in replies),
            "mean_seconds": sum(each.seconds for each in replies) / max(len(replies), 1),
            "per_case": self._per_case(),
        }

    def _per_case(self) -> dict[str, float]:
        cases, seconds = max(len(self.records), 1), [x.seconds for x in self.records] or [0]
        return {
            "calls": sum(len(each.exchanges) for each in self.records) / cases,
            "input_tokens": sum(each.input_tokens for each in self.records) / cases,
            "output_tokens": sum(each.output_tokens for each in self.records) / cases,
            "median_seconds": float(np.median(seconds)),
            "p95_seconds": float(np.quantile(seconds, 0.95)),
        }

    def summary(self) -> dict[str, Any]:
        """Give the run without its records, with the metrics at the top level."""
        about = self.model_dump(mode="json", exclude={"format", "findings", "records"})
        counts = {"n": len(self.records), "errors": self.errors}
        rest = {"warnings": self.findings.warnings, "usage": self.usage}
        return about | counts | self.findings.metrics | rest
