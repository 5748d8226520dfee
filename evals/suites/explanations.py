"""How good explanations are: by judges, by the fact check, and by their fit to the reason."""

from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any

from ...agent import ModelClient
from ...agent.chain.explaining import explain_variables, figures
from ...agent.models.failures import ProviderError
from ...engine import Advisor, FactChecker, Prescription
from ...prompts import Prompt
from ..harness import Attempt, Case, Findings, Grade, Transcript
from ..harness.statistics import mean
from .explanation_findings import summarise_explanations
from .judging import CRITERIA, Judge
from .planting import with_falsehood, with_wrong_reason
from .reasons import Reasoner


def explainable(advisor: Advisor, case: Case) -> Prescription | None:
    """Prescribe the best offer that lowers the risk, ignoring any threshold as the paper does."""
    best = advisor.advise(case.given)
    helpful = [offer.action for offer in best.offers if offer.risk_drop > 0]
    return (
        best if best.offer else advisor.advise(case.given, action=helpful[0]) if helpful else None
    )


@dataclass(frozen=True)
class ExplanationsSuite:
    """Grades a model's first drafts, before any repair, or else carre's built-in explanations."""

    advisor: Advisor
    cases: list[Case]
    judges: dict[str, Judge]
    prompt: Prompt
    writer: ModelClient | None = None
    reasoner: Reasoner | None = None
    """Gives the plan that the offer is compared with."""
    planted: int = 30
    """How many of the cases also test the judges."""
    options: dict[str, Any] = field(default_factory=dict)
    name = "explanations"

    @property
    def settings(self) -> dict[str, Any]:
        """The writer, the judges and their prompts."""
        writing = {"prompt": self.prompt, "model": self.writer} if self.writer else {}
        reasoning = {"reason_prompt": self.reasoner.prompt} if self.reasoner else {}
        judging = {
            name: {"model": judge.client, "prompt": judge.prompt, "samples": judge.samples}
            for name, judge in self.judges.items()
        }
        return writing | reasoning | {"judges": judging, "planted": self.planted, **self.options}

    @property
    def calls(self) -> int:
        """About how many calls the suite makes."""
        cases = len(self.cases)
        grades = cases * len(CRITERIA) + 2 * min(self.planted, cases)
        asked = bool(self.writer) + bool(self.reasoner)
        return cases * asked + grades * sum(judge.samples for judge in self.judges.values())

    @cached_property
    def _checker(self) -> FactChecker:
        return FactChecker(self.advisor.playbook)

    def attempt(self, case: Case, transcript: Transcript) -> Grade:
        """Score the mean of the judges' grades or, with no judge, 1 for true claims only."""
        playbook, prescription = self.advisor.playbook, explainable(self.advisor, case)
        assert prescription is not None
        variables = explain_variables(playbook, prescription, case.given)
        text = prescription.explanation or ""
        if self.writer:
            reply = transcript.ask("explanation", self.writer, self.prompt.messages(variables))
            if reply.is_cut and not reply.text:
                raise ProviderError("the reply ran into the token cap before it said anything")
            text = reply.text
        verdict = self._checker.check(
            text, customer=case.given, action=prescription.action, figures=figures(prescription)
        )
        grades = {
            name: {
                criterion: vars(
                    judge.grade(criterion, variables | {"explanation": text}, transcript)
                )
                for criterion in CRITERIA
            }
            for name, judge in self.judges.items()
        }
        passed = verdict.ok and verdict.claims > 0
        details = {
            "passed": passed,
            "claims": verdict.claims,
            "problems": verdict.problems,
            "grades": grades,
        }
        details |= self._fit(case, prescription, transcript)
        if case in self.cases[: self.planted]:
            details["planted"] = self._plant(case, text, variables, transcript)
        scores = [grade["score"] for each in grades.values() for grade in each.values()]
        return Grade(score=mean(scores) if grades else passed, answer=text, details=details)

    def summarise(self, records: list[Attempt]) -> Findings:
        """Sum up each judge, their agreement, the fact check and the concordance."""
        return summarise_explanations([each for each in records if not each.error], [*self.judges])

    def _fit(
        self, case: Case, prescription: Prescription, transcript: Transcript
    ) -> dict[str, Any]:
        playbook = self.advisor.playbook
        offer, families = (
            playbook.action(prescription.action),
            playbook.reason(case.group).answered_by,
        )
        fit = {"action": offer.id, "answers_reason": offer.family in families if families else None}
        if self.reasoner:
            plan = self.reasoner.answer(case.given, transcript).plan
            family = next((each.family for each in playbook.actions if each.id == plan), None)
            fit |= {"plan": plan, "same_family": None if family is None else family == offer.family}
        return fit

    def _plant(
        self, case: Case, text: str, variables: dict[str, str], transcript: Transcript
    ) -> dict[str, dict[str, float | None]]:
        """Have each judge grade two spoilt copies, each on the criterion that should fall."""
        playbook, rng = self.advisor.playbook, Random(case.id)
        spoilt = {
            "faithfulness": with_falsehood(text, playbook, case.given, rng),
            "coherence": with_wrong_reason(text, playbook, case.group, rng),
        }
        return {
            name: {
                criterion: judge.grade(
                    criterion, variables | {"explanation": copy}, transcript
                ).score
                for criterion, copy in spoilt.items()
                if copy
            }
            for name, judge in self.judges.items()
        }
