"""Sums up the records of the `explanations` suite."""

from collections import Counter
from typing import Any

from ..harness import Attempt, Findings, Plot, Series, Table
from ..harness.statistics import krippendorff_alpha, mean, mean_interval, word
from .judging import CRITERIA

_TOP = 4.95
_SATURATED = 0.95
_SELDOM = 0.5
# A weighted score seldom falls by exactly a point, so half of one counts as noticing.
_NOTICED = 0.5
_PLANTS = {"falsehoods_noticed": "faithfulness", "wrong_reasons_noticed": "coherence"}


def summarise_explanations(records: list[Attempt], judges: list[str]) -> Findings:
    """Give the findings for the records that have no error."""
    cases = [record.details for record in records]
    planned = [case for case in cases if "plan" in case]
    metrics = {
        "score": mean(record.score for record in records),
        "delivered": mean(case["delivered"] for case in cases),
        "judges": {judge: _judge(cases, judge) for judge in judges},
        "agreement": {each: _agreement(cases, each) for each in CRITERIA if len(judges) > 1},
        "facts": {
            "claims": sum(case["claims"] for case in cases),
            "contradictions": sum(len(case["problems"]) for case in cases),
            "coverage": mean(case["claims"] > 0 for case in cases),
            "passed": mean(case["passed"] for case in cases),
        },
        "concordance": {
            "answers_reason": mean(case["answers_reason"] for case in cases),
            "plan_exact": mean(case["plan"] == case["action"] for case in planned),
            "plan_family": mean(case["same_family"] for case in planned),
        },
    }
    means = [
        Series(
            name=judge,
            values=[found[criterion]["mean"] for criterion in CRITERIA],
            intervals=[found[criterion]["interval"] for criterion in CRITERIA],
        )
        for judge, found in metrics["judges"].items()
    ]
    plot = Plot(title="Mean grades", kind="bars", labels=[*CRITERIA], series=means)
    return Findings(
        metrics=metrics,
        tables=[table for table in _tables(metrics) if table.rows],
        plots=[plot] if judges else [],
        warnings=_warnings(metrics),
    )


def _judge(cases: list[dict[str, Any]], judge: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for criterion in CRITERIA:
        scores = [case["grades"][judge][criterion]["score"] for case in cases]
        scores = [score for score in scores if score is not None]
        found[criterion] = {
            "mean": mean(scores),
            "interval": mean_interval(scores),
            "saturation": mean(score >= _TOP for score in scores),
        }
    grades = [grade for case in cases for grade in case["grades"][judge].values()]
    found["methods"] = Counter(grade["method"] for grade in grades if grade["score"] is not None)
    found["unreadable"] = sum(grade["unreadable"] for grade in grades)
    for name, criterion in _PLANTS.items():
        pairs = (
            (case["grades"][judge][criterion]["score"], case["planted"][judge].get(criterion))
            for case in cases
            if "planted" in case
        )
        found[name] = mean(
            clean - spoilt >= _NOTICED for clean, spoilt in pairs if clean and spoilt
        )
    return found


def _agreement(cases: list[dict[str, Any]], criterion: str) -> dict[str, float | None]:
    units = [[each[criterion]["score"] for each in case["grades"].values()] for case in cases]
    return {
        "within_one": mean(max(unit) - min(unit) <= 1 for unit in units if None not in unit),
        "alpha": krippendorff_alpha(units),
    }


def _warnings(metrics: dict[str, Any]) -> list[str]:
    warnings = [
        f"{judge} gives nearly everything 5 for {criterion}, so that tells nothing apart."
        for judge, found in metrics["judges"].items()
        for criterion in CRITERIA
        if (found[criterion]["saturation"] or 0) >= _SATURATED
    ]
    share = metrics["concordance"]["answers_reason"]
    if share is not None and share < _SELDOM:
        warnings.append(
            f"Only {share:.0%} of offers answer the reason. One may be winning on cost alone: "
            "recalibrate the playbook's costs, or its cost penalty."
        )
    return warnings


def _tables(metrics: dict[str, Any]) -> list[Table]:
    judges, facts, fit = metrics["judges"], metrics["facts"], metrics["concordance"]
    grades = [
        [
            judge,
            criterion,
            word(each["mean"], ".2f", each["interval"]),
            word(each["saturation"], ".0%"),
        ]
        for judge, found in judges.items()
        for criterion in CRITERIA
        for each in [found[criterion]]
    ]
    trust = [
        [
            judge,
            ", ".join(found["methods"]),
            str(found["unreadable"]),
            *(word(found[name], ".0%") for name in _PLANTS),
        ]
        for judge, found in judges.items()
    ]
    agreement = [
        [criterion, word(each["within_one"], ".0%"), word(each["alpha"], ".2f")]
        for criterion, each in metrics["agreement"].items()
    ]
    checks = [
        ["Score", word(metrics["score"], ".2f")],
        ["Would be delivered", word(metrics["delivered"])],
        ["Claims checked", str(facts["claims"])],
        ["Contradictions", str(facts["contradictions"])],
        ["Explanations with a claim", word(facts["coverage"])],
        ["Explanations that pass", word(facts["passed"])],
        ["Offers that answer the reason", word(fit["answers_reason"])],
    ]
    if fit["plan_exact"] is not None:
        checks.append(["The model's plan is the offer", word(fit["plan_exact"])])
        checks.append(["Its plan is of the offer's family", word(fit["plan_family"])])
    noticing = ["Falsehoods noticed", "Wrong reasons noticed"]
    return [
        Table(title="Grades", headers=["Judge", "Criterion", "Mean", "At 5"], rows=grades),
        Table(
            title="The judges", headers=["Judge", "Scored by", "Unreadable", *noticing], rows=trust
        ),
        Table(title="Agreement", headers=["Criterion", "Within a point", "Alpha"], rows=agreement),
        Table(title="Facts and fit", headers=["", ""], rows=checks),
    ]
