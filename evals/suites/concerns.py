"""Whether the assistant hears why a caller is leaving, and abstains when they give no reason."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ...catalog import CarreError, Playbook
from ...engine.desk import Call
from ..harness import Attempt, Case, Findings, Grade, Plot, Series, Suite, Table
from ..harness.statistics import mean, share_interval, word
from .cases import BUILT_IN, Labelled, read_rows
from .playing import Player

BUILT_IN_CASES = [BUILT_IN / "concerns.jsonl"]

_NONE, _FELL_BACK = "(none)", "(fell back)"


class _Statement(Labelled, frozen=True):
    text: str
    concern: str | None
    language: str | None = "en"


def read_statements(paths: Sequence[Path], playbook: Playbook) -> list[Case]:
    """Read tables of what callers said."""
    if not playbook.concerns:
        raise CarreError(f"The playbook {playbook.name} declares no concerns.")
    return [
        Case(
            f"{path.stem} {number}",
            playbook.concern(each.concern).id if each.concern else _NONE,
            each.model_dump(include={"text", "language"}),
            each.split,
        )
        for path in paths
        for number, each in read_rows(path, _Statement, playbook).items()
    ]


class ConcernsSuite(Suite):
    """Types each statement with a caller in hand, and looks at the call's concern."""

    name, main = "concerns", "right"

    def __init__(self, player: Player, cases: list[Case]) -> None:
        self.cases, self.settings, self._player = cases, dict(player.settings), player
        first = player.toolkit.desk.call_list(1)[0]
        if not first:
            raise CarreError("No customer of this table can be called.")
        self._start = Call(customer_id=first[0]["customer_id"])

    def calls(self, case: Case) -> int:
        """Count the model's."""
        return 1 if self._player.has_a_model else 0

    def attempt(self, case: Case) -> Grade:
        """Score 1 for the right concern, or for none where none was given."""
        [played] = self._player.play(self._start, [case.given["text"]])
        heard = _FELL_BACK if played.fell_back else played.after.concern or _NONE
        called = ", ".join(each["name"] for each in played.calls) or "no tool"
        fault = f"The concern is {case.group}, and was read as {heard}. It called {called}."
        return Grade(
            score=heard == case.group,
            answer=heard,
            given=case.given["text"],
            said=played.reply,
            feedback="" if heard == case.group else played.fell_back or fault,
            details={"language": case.given["language"] or "en"},
            error=played.fell_back,
        )

    def summarise(self, records: list[Attempt]) -> Findings:
        """Give the shares right and wrongly labelled, in all, by concern and by language."""
        scored = [each for each in records if each.score is not None]
        right = [bool(each.score) for each in scored]
        wrong = [not x.score and x.answer not in {_NONE, _FELL_BACK} for x in scored]
        by_concern = _right_by(scored, [each.group for each in scored])
        by_language = _right_by(scored, [each.details["language"] for each in scored])
        pairs = Counter((each.group, each.answer) for each in scored)
        labels = sorted({label for pair in pairs for label in pair})
        confusion = {truth: {said: pairs[truth, said] for said in labels} for truth in by_concern}
        metrics = {
            "right": mean(right),
            "right_interval": share_interval(right),
            "wrong_label": mean(wrong),
            "wrong_label_interval": share_interval(wrong),
            "by_concern": {name: mean(each) for name, each in by_concern.items()},
            "by_language": {name: mean(each) for name, each in by_language.items()},
            "confusion": confusion,
        }
        groups = {"Right": right, "A wrong label": wrong}
        for found in (by_concern, by_language if len(by_language) > 1 else {}):
            groups |= {f"  right: {name}": each for name, each in found.items()}
        rows = [
            [name, f"{sum(x)} of {len(x)}", word(mean(x), interval=share_interval(x))]
            for name, x in groups.items()
        ]
        series = [Series(name=truth, values=[*said.values()]) for truth, said in confusion.items()]
        titles = {"x_title": "Read as", "y_title": "The concern"}
        plot = Plot(title="Confusion matrix", kind="grid", labels=labels, series=series, **titles)
        table = Table(title="Concerns", headers=["", "Cases", "Share [95% interval]"], rows=rows)
        return Findings(metrics=metrics, tables=[table], plots=[plot] if scored else [])


def _right_by(records: list[Attempt], names: list[str]) -> dict[str, list[bool]]:
    found: dict[str, list[bool]] = {name: [] for name in sorted({*names})}
    for name, record in zip(names, records, strict=True):
        found[name].append(bool(record.score))
    return found
