"""How good explanations are: by the guard, by judges, and by their fit to the reason."""

from random import Random
from typing import Any

from ...agent.chain.explaining import Writer, evidence_for, explain_variables, figures
from ...agent.guard import Guard, Rejection
from ...agent.models.failures import ProviderError
from ...agent.variables import Profile
from ...engine import Advisor, FactChecker, Prescription
from ..harness import Attempt, Case, Findings, Grade, Suite
from ..harness.statistics import mean
from .explanation_findings import summarise_explanations
from .guarded import GuardedModel
from .judging import CRITERIA, Judge
from .planting import with_falsehood, with_wrong_reason
from .reasons import Reasoner

_GOOD = 4.5


def explainable(advisor: Advisor, case: Case) -> Prescription | None:
    """Prescribe the best offer that lowers the risk, ignoring any threshold as the paper does."""
    best = advisor.advise(case.given)
    helpful = [offer.action for offer in best.offers if offer.risk_drop > 0]
    return (
        best if best.offer else advisor.advise(case.given, action=helpful[0]) if helpful else None
    )


class ExplanationsSuite(Suite):
    """Grades a model's first drafts, or else carre's built-in explanations.

    Args:
        advisor: Prescribes.
        cases: Customers. Those whom no offer helps are left out.
        judges: By name.
        author: The model that writes, if one does.
        reasoner: Gives the plan that the offer is compared with.
        planted: How many of the cases also test the judges.
    """

    name, main = "explanations", "score"

    def __init__(
        self,
        advisor: Advisor,
        cases: list[Case],
        judges: dict[str, Judge],
        author: GuardedModel | None = None,
        reasoner: Reasoner | None = None,
        planted: int = 30,
    ) -> None:
        self.advisor, self.judges, self.reasoner = advisor, judges, reasoner
        self.cases = [case for case in cases if explainable(advisor, case)]
        self.scale = (1, 5) if judges else (0, 1)
        self._author, self._checker = author, FactChecker(advisor.playbook)
        self._writer = None
        if author:
            guard = Guard(advisor.playbook, author.verifier, author.verify_prompt)
            self._writer = Writer(advisor.playbook, author.client, author.prompt, guard)
        self._planted = self.cases[:planted]
        judging = {
            name: {"model": judge.client, "prompt": judge.prompt, "samples": judge.samples}
            for name, judge in judges.items()
        }
        self.settings = {"judges": judging, "planted": planted}
        self.settings |= author.settings if author else {}
        self.settings |= {"reason_prompt": reasoner.prompt} if reasoner else {}

    def calls(self, case: Case) -> int:
        """Count the writer's, the verifier's, the reasoner's and the judges'."""
        grades = len(CRITERIA) + (2 if case in self._planted else 0)
        asked = (2 if self._author else 0) + (1 if self.reasoner else 0)
        return asked + grades * sum(judge.samples for judge in self.judges.values())

    def attempt(self, case: Case) -> Grade:
        """Score the worst for a text that would not be delivered, and else the judges' mean."""
        prescription = explainable(self.advisor, case)
        assert prescription is not None
        variables = explain_variables(self.advisor.playbook, prescription, case.given)
        text, rejection = self._draft(prescription, case.given)
        verdict = self._checker.check(
            text, customer=case.given, action=prescription.action, figures=figures(prescription)
        )
        grades = {
            name: {
                each: vars(judge.grade(each, variables | {"explanation": text}))
                for each in CRITERIA
            }
            for name, judge in self.judges.items()
        }
        passed = verdict.ok and verdict.claims > 0
        is_delivered = rejection is None if self._author else passed
        details = {"passed": passed, "claims": verdict.claims, "problems": verdict.problems}
        details |= {"delivered": is_delivered, "grades": grades, **self._fit(case, prescription)}
        if case in self._planted:
            details["planted"] = self._plant(case, text, variables)
        scores = [grade["score"] for each in grades.values() for grade in each.values()]
        worst, best = self.scale
        return Grade(
            score=(mean(scores) if grades else best) if is_delivered else worst,
            answer=text,
            given=evidence_for(self.advisor.playbook, prescription, case.given).text,
            said=text,
            feedback=_feedback(rejection, grades),
            details=details,
        )

    def summarise(self, records: list[Attempt]) -> Findings:
        """Sum up each judge, their agreement, the fact check and the concordance."""
        return summarise_explanations([each for each in records if not each.error], [*self.judges])

    def _draft(self, prescription: Prescription, profile: Profile) -> tuple[str, Rejection | None]:
        """Give the first draft, and what the guard makes of it."""
        if self._author is None or self._writer is None:
            return prescription.explanation or "", None
        request = self._writer.request(prescription, profile)
        reply = self._author.client.ask(request, purpose="explanation")
        if reply.is_cut and not reply.text:
            raise ProviderError("the reply ran into the token cap before it said anything")
        evidence = evidence_for(self.advisor.playbook, prescription, profile)
        rejection = self._writer.review(reply, evidence)
        if rejection and rejection.failure:
            raise ProviderError(rejection.failure)
        return reply.text, rejection

    def _fit(self, case: Case, prescription: Prescription) -> dict[str, Any]:
        playbook = self.advisor.playbook
        offer, families = (
            playbook.action(prescription.action),
            playbook.reason(case.group).answered_by,
        )
        fit = {"action": offer.id, "answers_reason": offer.family in families if families else None}
        if self.reasoner:
            plan = self.reasoner.answer(case.given)[0].plan
            family = next((each.family for each in playbook.actions if each.id == plan), None)
            fit |= {"plan": plan, "same_family": None if family is None else family == offer.family}
        return fit

    def _plant(
        self, case: Case, text: str, variables: dict[str, str]
    ) -> dict[str, dict[str, float | None]]:
        """Have each judge grade two spoilt copies, each on the criterion that should fall."""
        playbook, rng = self.advisor.playbook, Random(case.id)
        spoilt = {
            "faithfulness": with_falsehood(text, playbook, case.given, rng),
            "coherence": with_wrong_reason(text, playbook, case.group, rng),
        }
        return {
            name: {
                criterion: judge.grade(criterion, variables | {"explanation": copy}).score
                for criterion, copy in spoilt.items()
                if copy
            }
            for name, judge in self.judges.items()
        }


def _feedback(rejection: Rejection | None, grades: dict[str, dict[str, Any]]) -> str:
    if rejection:
        return "\n".join([f"Not delivered: the draft {rejection.cause}.", *rejection.problems])
    return "\n".join(
        f"{criterion}: {grade['score']:.1f} of 5. {CRITERIA[criterion]['definition']}"
        for each in grades.values()
        for criterion, grade in each.items()
        if grade["score"] is not None and grade["score"] < _GOOD
    )
