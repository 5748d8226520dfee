"""How well the fact check tells false explanations from true ones."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from ...catalog import CarreError, Category, Playbook
from ...engine import FactChecker, read_table
from ...engine.tables import Directory, as_ids, require_headers
from ..harness import Attempt, Case, Findings, Grade, Plot, Series, Table, Transcript
from ..harness.statistics import mean, share_interval, word

BUILT_IN_CASES = Path(__file__).parent.parent / "cases" / "claims.jsonl"
"""Model-labelled explanations about customers of the Telco table."""

_TRUE = "true"
_TRUTH = Category(name="true", type="category", levels=("no", "yes"))


@dataclass(frozen=True)
class FactsSuite:
    """Runs the fact check on labelled explanations."""

    checker: FactChecker
    cases: list[Case]
    name = "facts"

    @classmethod
    def of(cls, path: Path, customers: pd.DataFrame, playbook: Playbook) -> Self:
        """Read a table with `customer`, `action`, `text`, `true` and, for false ones, `kind`."""
        table, directory = read_table(path), Directory(customers, playbook)
        headers = require_headers(table.columns, ["customer", "action", "text", "true"])
        table = table.rename(columns={header: name for name, header in headers.items()})
        table = table.assign(customer=as_ids(table["customer"])).fillna(
            {"text": "", "customer": ""}
        )
        cases = []
        for number, row in enumerate(table.to_dict("records"), start=1):
            if (is_true := _TRUTH.find(row["true"])) is None:
                raise CarreError(f"Case {number} of {path} is marked neither true nor false.")
            kind = row.get("kind") if isinstance(row.get("kind"), str) else "false"
            action = row["action"] if isinstance(row["action"], str) else None
            given = {
                "text": row["text"],
                "customer": directory.find(row["customer"]),
                "action": action,
            }
            cases.append(
                Case(f"{row['customer']} #{number}", _TRUE if is_true else str(kind), given)
            )
        if not cases:
            raise CarreError(f"{path} has no cases.")
        return cls(FactChecker(playbook), cases)

    @property
    def settings(self) -> dict[str, Any]:
        """The playbook."""
        return {"playbook": self.checker.playbook.name}

    def attempt(self, case: Case, transcript: Transcript) -> Grade:
        """Score 1 for passing a true text or failing a false one."""
        verdict = self.checker.check(**case.given)
        details = {"passed": verdict.ok, "problems": verdict.problems}
        is_right = verdict.ok == (case.group == _TRUE)
        return Grade(score=is_right, answer=case.given["text"], details=details)

    def summarise(self, records: list[Attempt]) -> Findings:
        """Give the share of falsehoods caught, by kind, and of true texts rejected."""
        rejected: dict[str, list[bool]] = {}
        for record in records:
            if record.score is not None:
                rejected.setdefault(record.group, []).append(not record.details["passed"])
        alarms = rejected.pop(_TRUE, [])
        caught = [each for kind in rejected.values() for each in kind]
        kinds = dict(sorted(rejected.items()))
        metrics = {
            "catch_rate": mean(caught),
            "catch_interval": share_interval(caught),
            "false_alarm_rate": mean(alarms),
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
        )
