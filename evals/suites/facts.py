"""How well the guard tells false explanations from true ones."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import BeforeValidator

from ...agent import ModelClient
from ...agent.chain.explaining import evidence_for
from ...agent.guard import About, Evidence, Guard
from ...agent.models.failures import ProviderError
from ...agent.variables import profile_in_words
from ...catalog import NO_ACTION, Playbook
from ...engine import Advisor, FactChecker
from ...engine.tables import Directory, Record
from ...prompts import Prompt
from ..harness import Attempt, Case, Findings, Grade, Plot, Series, Suite, Table
from ..harness.statistics import mean, share_interval, word
from .cases import BUILT_IN, Labelled, read_rows

BUILT_IN_CASES = [BUILT_IN / "inventions.jsonl"]

_TRUE = "true"
_NO_VERIFIER = "This is the check by code alone. Name a --model to score the whole guard."


class _Claim(Labelled, frozen=True):
    customer: str
    action: str | None
    text: Annotated[str, BeforeValidator(lambda text: text or "")]
    true: Annotated[bool, BeforeValidator(lambda x: x.strip() if isinstance(x, str) else x)]
    kind: str | None = None
    figures: dict[str, float] | None = None
    false_span: str | None = None


def read_claims(paths: Sequence[Path], customers: pd.DataFrame, playbook: Playbook) -> list[Case]:
    """Read tables of labelled explanations."""
    directory, cases = Directory(customers, playbook), []
    for path in paths:
        for number, claim in read_rows(path, _Claim, playbook).items():
            given = {"customer": directory.find(claim.customer), "action": claim.action}
            given |= claim.model_dump(include={"text", "figures", "false_span"}, exclude_none=True)
            group = _TRUE if claim.true else claim.kind or "false"
            cases.append(Case(f"{claim.customer} #{number}", group, given, claim.split))
    return cases


class Verifying:
    """The whole guard, given the evidence that the chain would give it."""

    def __init__(self, advisor: Advisor, verifier: ModelClient, prompt: Prompt) -> None:
        self._advisor, self._guard = advisor, Guard(advisor.playbook, verifier, prompt)
        self.settings = {"model": verifier, "prompt": prompt}

    def review(self, given: dict[str, Any]) -> tuple[str, list[str]]:
        """Give the evidence for a case, and all that the guard finds wrong."""
        evidence = self._evidence(given["customer"], given["action"], given.get("figures", {}))
        rejection = self._guard.review(given["text"], evidence)
        if rejection and rejection.failure:
            raise ProviderError(rejection.failure)
        return evidence.text, [f"It {rejection.cause}.", *rejection.problems] if rejection else []

    def _evidence(self, record: Record, action: str | None, figures: dict[str, float]) -> Evidence:
        playbook, profile = self._advisor.playbook, self._advisor.profile(record)
        if action in {None, NO_ACTION}:
            about = About(profile, figures=[*figures.values()])
            return Evidence([about], profile_in_words(playbook, profile))
        # The text was written from the case's own figures, whichever advisor gave them.
        found = self._advisor.advise(profile, action=action)
        drop = {"risk_drop": figures["risk_drop"]} if "risk_drop" in figures else {}
        offers = [x.model_copy(update=drop) if x == found.offer else x for x in found.offers]
        found = found.model_copy(update={"offers": offers, "risk": figures.get("risk", found.risk)})
        return evidence_for(playbook, found, profile)


class FactsSuite(Suite):
    """Puts labelled explanations to the guard or, with no verifier, to `FactChecker` alone."""

    name = "facts"

    def __init__(self, playbook: Playbook, cases: list[Case], guard: Verifying | None) -> None:
        self.cases, self._guard, self._checker = cases, guard, FactChecker(playbook)
        self.settings = guard.settings if guard else {}
        # A verifier that is dead catches everything, so true texts must count too.
        self.main = "balanced_accuracy" if guard else "catch_rate"

    def calls(self, case: Case) -> int:
        """Count the verifier's."""
        return 1 if self._guard else 0

    def attempt(self, case: Case) -> Grade:
        """Score 1 for passing a true text or stopping a false one."""
        given = dict(case.given)
        text, span = given["text"], given.pop("false_span", None)
        if self._guard:
            evidence, problems = self._guard.review(given)
        else:
            evidence, problems = "", self._checker.check(**given).problems
        is_true = case.group == _TRUE
        is_right = bool(problems) != is_true
        truth = "It is all true." if is_true else f"This is false: {span or case.group}"
        return Grade(
            score=is_right,
            answer=text,
            given=f"{evidence}\n\nThe text: {text}".strip(),
            said="\n".join(["Stopped.", *problems]) if problems else "Passed.",
            feedback="" if is_right else truth,
            details={"passed": not problems, "problems": problems},
        )

    def summarise(self, records: list[Attempt]) -> Findings:
        """Give the share of falsehoods caught, by kind, and of true texts rejected."""
        rejected: dict[str, list[bool]] = {}
        for record in records:
            if record.score is not None:
                rejected.setdefault(record.group, []).append(not record.details["passed"])
        alarms = rejected.pop(_TRUE, [])
        caught = [each for kind in rejected.values() for each in kind]
        kinds = dict(sorted(rejected.items()))
        catch_rate, alarm_rate = mean(caught), mean(alarms)
        balanced = (
            None if catch_rate is None or alarm_rate is None else (catch_rate + 1 - alarm_rate) / 2
        )
        metrics = {
            "balanced_accuracy": balanced,
            "catch_rate": catch_rate,
            "catch_interval": share_interval(caught),
            "false_alarm_rate": alarm_rate,
            "false_alarm_interval": share_interval(alarms),
            "by_kind": {kind: mean(found) for kind, found in kinds.items()},
        }
        groups = {"Falsehoods caught": caught, "True texts rejected": alarms}
        groups |= {f"  caught: {kind}": found for kind, found in kinds.items()}
        rows = [
            [
                name,
                f"{sum(found)} of {len(found)}",
                word(mean(found), interval=share_interval(found)),
            ]
            for name, found in groups.items()
        ]
        series = Series(
            name="Caught",
            values=[*metrics["by_kind"].values()],
            intervals=[share_interval(found) for found in kinds.values()],
        )
        return Findings(
            metrics=metrics,
            tables=[
                Table(title="Fact check", headers=["", "Cases", "Share [95% interval]"], rows=rows)
            ],
            plots=[Plot(title="Falsehoods caught", kind="bars", labels=[*kinds], series=[series])],
            warnings=[] if self._guard else [_NO_VERIFIER],
        )
