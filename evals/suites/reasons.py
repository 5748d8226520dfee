"""How faithfully a model applies the reason rules: the paper's weak-label agreement."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from ...agent import ModelClient
from ...agent.chain.reasoning import read_reason, reason_request
from ...agent.models.failures import ProviderError
from ...agent.variables import Profile, profile_by_header
from ...engine import Advisor
from ...engine.deciding import ModelReason
from ...prompts import Prompt
from ..harness import Attempt, Case, Findings, Grade, Plot, Series, Suite, Table
from ..harness.statistics import mean, share_interval, word

Depth = Literal["all"] | int

_NO_LABEL = "(no label)"


@dataclass(frozen=True)
class Reasoner:
    """The paper's stage 3-a, with one prompt, one model and one depth of retrieval."""

    advisor: Advisor
    client: ModelClient
    prompt: Prompt
    k: Depth = 5

    def answer(self, profile: Profile) -> tuple[ModelReason, str]:
        """Ask for a label and a plan. Give the model's own answer, and its whole reply."""
        advisor, playbook = self.advisor, self.advisor.playbook
        actions = playbook.actions
        if self.k != "all":
            actions = [each for each, _ in advisor.index.nearest(advisor.query(profile), self.k)]
        documents = {action.id: action.document for action in actions}
        truth = advisor.diagnose(profile)
        request = reason_request(self.prompt, playbook, profile, truth.risk, documents)
        reply = self.client.ask(request, purpose="reason")
        answer = read_reason(reply, playbook, documents, truth.reason)
        if reply.is_cut and answer.label is None:
            raise ProviderError("the reply ran into the token cap before it gave a label")
        return answer, reply.text


class ReasonsSuite(Suite):
    """Scores a model's label against the rules. That measures obedience, not insight."""

    name, main = "reasons", "agreement"

    def __init__(self, reasoner: Reasoner, cases: list[Case]) -> None:
        self.reasoner, self.cases = reasoner, cases
        self.settings = {"prompt": reasoner.prompt, "model": reasoner.client, "k": reasoner.k}

    def calls(self, case: Case) -> int:
        """Count one."""
        return 1

    def attempt(self, case: Case) -> Grade:
        """Score 1 for the rules' label, and 0 for any other or none."""
        answer, said = self.reasoner.answer(case.given)
        held = "; ".join(self.reasoner.advisor.diagnose(case.given).conditions) or "no rule holds"
        faults = [f"The rules give {case.group}: {held}.", *answer.violations]
        return Grade(
            score=answer.agrees,
            answer=answer.label or _NO_LABEL,
            given=profile_by_header(case.given),
            said=said,
            feedback="" if answer.agrees else "\n".join(faults),
            details=answer.model_dump(include={"label", "plan", "violations"}),
        )

    def summarise(self, records: list[Attempt]) -> Findings:
        """Give agreement, macro F1, violations and confusions, over the answered cases."""
        scored = [record for record in records if record.score is not None]
        labels = [reason.id for reason in self.reasoner.advisor.playbook.reasons]
        present = [label for label in labels if any(record.group == label for record in records)]
        columns = [*labels, _NO_LABEL]
        pairs = Counter((r.group, r.answer if r.answer in labels else _NO_LABEL) for r in scored)
        confusion = {truth: {said: pairs[truth, said] for said in columns} for truth in present}
        by_reason = {
            label: _agreement([record for record in scored if record.group == label])
            | {"f1": _f1(pairs, label)}
            for label in present
        }
        overall = _agreement(scored)
        metrics = {
            "scored": len(scored),
            "agreement": overall["agreement"],
            "agreement_interval": overall["interval"],
            "macro_f1": mean(_f1(pairs, label) for label in labels),
            "violation_rate": mean(bool(record.details["violations"]) for record in scored),
            "violations": Counter(each for r in scored for each in r.details["violations"]),
            "by_reason": by_reason,
            "confusion": confusion,
        }
        return Findings(
            metrics=metrics, tables=_tables(metrics, len(records)), plots=_plots(metrics)
        )


def _agreement(records: list[Attempt]) -> dict[str, Any]:
    scores = [record.score or 0 for record in records]
    return {"n": len(scores), "agreement": mean(scores), "interval": share_interval(scores)}


def _f1(pairs: Counter[tuple[str, str]], label: str) -> float | None:
    """Give a label's F1, or None if it was neither true of any case nor given to one."""
    involved = sum(count * pair.count(label) for pair, count in pairs.items())
    return 2 * pairs[label, label] / involved if involved else None


def _tables(metrics: dict[str, Any], cases: int) -> list[Table]:
    overall = [
        ["Agreement", word(metrics["agreement"], interval=metrics["agreement_interval"])],
        ["Macro F1", word(metrics["macro_f1"], ".3f")],
        ["Replies with a violation", word(metrics["violation_rate"])],
        *([f"  {name}", str(count)] for name, count in metrics["violations"].items()),
        ["Cases answered", f"{metrics['scored']} of {cases}"],
    ]
    reasons = [
        [
            label,
            str(each["n"]),
            word(each["agreement"], ".0%", each["interval"]),
            word(each["f1"], ".2f"),
            _commonest_mistake(label, metrics["confusion"][label]),
        ]
        for label, each in metrics["by_reason"].items()
    ]
    return [
        Table(title="Overall", headers=["", "Value [95% interval]"], rows=overall),
        Table(
            title="By reason",
            headers=["Reason", "Cases", "Agreement", "F1", "Most often mistaken for"],
            rows=reasons,
        ),
    ]


def _commonest_mistake(label: str, answers: dict[str, int]) -> str:
    said, count = max(((k, n) for k, n in answers.items() if k != label), key=lambda pair: pair[1])
    return f"{said} ({count})" if count else ""


def _plots(metrics: dict[str, Any]) -> list[Plot]:
    by_reason, confusion = metrics["by_reason"], metrics["confusion"]
    agreement = Series(
        name="Agreement",
        values=[each["agreement"] for each in by_reason.values()],
        intervals=[each["interval"] for each in by_reason.values()],
    )
    rows = [Series(name=truth, values=[*said.values()]) for truth, said in confusion.items()]
    return [
        Plot(title="Agreement by reason", kind="bars", labels=[*by_reason], series=[agreement]),
        Plot(
            title="Confusion matrix",
            kind="grid",
            labels=[*next(iter(confusion.values()))],
            series=rows,
            x_title="The model's label",
            y_title="The rules' label",
        ),
    ]
