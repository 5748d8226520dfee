"""A user's own criteria, which any suite's answers can be held to."""

import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, RootModel, model_validator

from ...catalog import CarreError
from ...catalog.declared import Declared, OneOrMore, Text
from ...catalog.loading import load_yaml
from ..harness import Attempt, Case, Findings, Grade, Suite, Table
from ..harness.statistics import mean, share_interval, word
from .judging import Judge


class Criterion(Declared):
    """One demand on what is said: for judges to grade by a definition, or for code to check."""

    definition: Text | None = None
    steps: OneOrMore[Text] = ()
    at_least: Annotated[float, Field(ge=1, le=5)] = 4
    must_match: re.Pattern[str] | None = None
    must_not_match: re.Pattern[str] | None = None
    most_words: Annotated[int, Field(ge=1)] | None = None
    share: Annotated[float, Field(ge=0, le=1)] = 1
    """How many of the cases must meet it for a gate to pass."""

    @model_validator(mode="after")
    def _check_one_test(self) -> Self:
        self._require_one_of("definition", "must_match", "must_not_match", "most_words")
        return self

    def fault(self, said: str, grade: float | None) -> str | None:
        """Say how a text falls short, if it does."""
        if self.must_match and not self.must_match.search(said):
            return f"It must match {self.must_match.pattern}."
        if self.must_not_match and (found := self.must_not_match.search(said)):
            return f"It must not say “{found[0]}”."
        if self.most_words and len(said.split()) > self.most_words:
            return f"It must have at most {self.most_words} words."
        if grade is not None and grade < self.at_least:
            return f"It was graded {grade:.1f} of 5. {self.definition}"
        return None


def load_criteria(path: Path) -> dict[str, Criterion]:
    """Read criteria by their names."""
    return load_yaml(path, RootModel[dict[str, Criterion]], "a file of criteria").root


class HeldTo(Suite):
    """A suite whose cases also get the worst score if they fail a criterion.

    Args:
        suite: Its own findings are unchanged.
        criteria: By name.
        judges: For those with a definition. Their prompt is of the kind `rubric`.
    """

    def __init__(self, suite: Suite, criteria: dict[str, Criterion], judges: list[Judge]) -> None:
        self._judged = {name: each for name, each in criteria.items() if each.definition}
        if self._judged and not judges:
            raise CarreError(f"The criterion {next(iter(self._judged))} needs a --judge.")
        self._suite, self._criteria, self._judges = suite, criteria, judges
        self.name, self.cases, self.main, self.scale = (
            suite.name,
            suite.cases,
            suite.main,
            suite.scale,
        )
        declared = {x: y.model_dump(mode="json", exclude_none=True) for x, y in criteria.items()}
        judging = [each.client for each in judges] if self._judged else []
        self.settings = suite.settings | {"criteria": declared, "criteria_judges": judging}

    def calls(self, case: Case) -> int:
        """Add the judges' to the suite's."""
        return self._suite.calls(case) + len(self._judged) * sum(x.samples for x in self._judges)

    def attempt(self, case: Case) -> Grade:
        """Score a case, and hold what was said to each criterion."""
        own = self._suite.attempt(case)
        grades = {name: self._grade(name, own) for name in self._judged}
        faults = {x: y.fault(own.said, grades.get(x)) for x, y in self._criteria.items()}
        failed = [f"{name}: {fault}" for name, fault in faults.items() if fault]
        met = {name: fault is None for name, fault in faults.items()}
        return own.model_copy(
            update={
                "score": self.scale[0] if failed and own.score is not None else own.score,
                "feedback": "\n".join(filter(None, [own.feedback, *failed])),
                "details": own.details | {"own_score": own.score, "met": met, "graded": grades},
            }
        )

    def summarise(self, records: list[Attempt]) -> Findings:
        """Add how often each criterion was met."""
        own = [x.model_copy(update={"score": x.details.get("own_score")}) for x in records]
        held = [each.details for each in records if "met" in each.details]
        found: dict[str, dict[str, Any]] = {}
        for name, criterion in self._criteria.items():
            met = [each["met"][name] for each in held]
            found[name] = {
                "met": mean(met),
                "interval": share_interval(met),
                "share": criterion.share,
            }
            found[name]["grade"] = mean(each["graded"].get(name) for each in held)
        rows = [
            [
                name,
                word(x["met"], interval=x["interval"]),
                f"{x['grade']:.2f}" if x["grade"] else "",
            ]
            for name, x in found.items()
        ]
        table = Table(title="Criteria", headers=["", "Met [95% interval]", "Grade"], rows=rows)
        added = Findings(metrics={"criteria": found}, tables=[table])
        return Findings.joined([self._suite.summarise(own), added])

    def _grade(self, name: str, own: Grade) -> float:
        criterion = self._judged[name]
        steps = "\n".join(f"{n}. {step}" for n, step in enumerate(criterion.steps, start=1))
        variables = {"definition": criterion.definition or "", "steps": steps}
        variables |= {"given": own.given, "answer": own.said}
        grade = mean(judge.grade(name, variables).score for judge in self._judges)
        if grade is None:
            raise CarreError(f"no judge gave a readable grade for {name}")
        return grade
