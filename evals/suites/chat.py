"""Whether the assistant keeps to the right person, proposes what was reported, and answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ...catalog import CarreError, Playbook
from ...catalog.errors import quote, suggest
from ...engine.desk import Call
from ..harness import Attempt, Case, Findings, Grade, Plot, Series, Suite, Table
from ..harness.statistics import mean, share_interval, word
from .cases import BUILT_IN, Labelled, read_lines
from .playing import Played, Player
from .turns import Turn, faults_of, has_a_wrong_tool, missed_writes

BUILT_IN_CASES = [BUILT_IN / "calls.jsonl", BUILT_IN / "chat.jsonl"]

_NO_TOOL, _A_CALL = "(turn down)", "call"
_TITLES = {
    "right": "Turns wholly right",
    "proposed": "Outcomes proposed exactly",
    "wrong_proposal": "Turns with a wrong proposal",
    "wrong_person": "Turns with the wrong person in hand, or none",
    "wrong_tool": "Turns with a wrong tool",
    "wrong_arguments": "Turns with wrong arguments",
    "fell_back": "Turns that fell back to the reader",
    "replaced": "Turns whose words the guard replaced",
}


class Script(Labelled, frozen=True):
    """One conversation."""

    call: Call = Call()
    """How things stand before its first turn."""
    turns: Annotated[list[Turn], Field(min_length=1)]
    review: Annotated[str | None, Field(exclude=True)] = None
    """Why it was marked at the desk. Whoever has checked its labels takes this out."""
    id: str | None = None


def read_conversations(paths: Sequence[Path], playbook: Playbook) -> list[Case]:
    """Read a conversation a line."""
    return [
        Case(f"{path.stem} {number}", _group(script.turns[0]), script, script.split)
        for path in paths
        for number, script in read_lines(path, Script, playbook).items()
    ]


class ChatSuite(Suite):
    """Scores each turn."""

    name, main = "chat", "right"

    def __init__(self, player: Player, cases: list[Case]) -> None:
        self.cases, self.settings, self._player = cases, dict(player.settings), player
        tools = [tool.name for tool in player.toolkit.get_tools()]
        named = {x for case in cases for turn in case.given.turns for x in (turn.tool, *turn.also)}
        for name in filter(None, named - {*tools}):
            raise CarreError(f"A case names an unknown tool, {quote(name)}. {suggest(name, tools)}")

    def calls(self, case: Case) -> int:
        """Count one for a turn, and two more for the wording of an answer to a question."""
        turns: list[Turn] = case.given.turns if self._player.has_a_model else []
        return sum(3 if turn.says("tool") else 1 for turn in turns)

    def attempt(self, case: Case) -> Grade:
        """Score the share of a conversation's turns that are right."""
        script: Script = case.given
        for turn in script.turns:
            if turn.customer and turn.says("writes"):
                # Cases about another table are a mistake, and not a low score.
                self._player.toolkit.desk.find(turn.customer)
        played = self._player.play(script.call, [turn.user for turn in script.turns])
        turns = [self._judge(*each) for each in zip(script.turns, played, strict=True)]
        wrong = [each for each in turns if each["faults"]]
        return Grade(
            score=mean(not each["faults"] for each in turns),
            answer=(wrong or turns)[0]["user"],
            given="\n".join(turn.user for turn in script.turns),
            said="\n\n".join(f"> {each['user']}\n{each['reply']}" for each in turns),
            feedback="\n".join(f"“{x['user']}”: {' '.join(x['faults'].values())}" for x in wrong),
            details={"turns": turns, "is_reviewed": script.review is None},
            error=next(filter(None, (each.fell_back for each in played)), None),
        )

    def summarise(self, records: list[Attempt]) -> Findings:
        """Sum up by turn."""
        turns = [x for record in records for x in record.details.get("turns", ())]
        asking = [turn for turn in turns if turn["tool"] != _A_CALL]
        found = {
            "right": [not turn["faults"] for turn in turns],
            "proposed": [each for turn in turns for each in turn["proposed"]],
            "wrong_proposal": ["proposal" in turn["faults"] for turn in turns],
            "wrong_person": ["person" in turn["faults"] for turn in turns],
            "wrong_tool": [turn["wrong_tool"] for turn in asking],
            "wrong_arguments": ["arguments" in turn["faults"] for turn in asking],
            "fell_back": ["fallback" in x["faults"] for x in turns if self._player.has_a_model],
            "replaced": ["words" in x["faults"] for x in turns if self._player.has_a_model],
        }
        by_tool = {
            tool: mean(not turn["faults"] for turn in asking if turn["tool"] == tool)
            for tool in sorted({turn["tool"] for turn in asking})
        }
        metrics: dict[str, Any] = {"turns": len(turns), "by_tool": by_tool}
        metrics["unasked_writes"] = sum("ledger" in turn["faults"] for turn in turns)
        for name, each in found.items():
            metrics |= {name: mean(each), f"{name}_interval": share_interval(each)}
        rows = [
            [_TITLES[name], f"{sum(x)} of {len(x)}", word(mean(x), interval=share_interval(x))]
            for name, x in found.items()
            if x
        ]
        rows.append(["Unasked writes", str(metrics["unasked_writes"]), ""])
        series = [Series(name="Right", values=[*by_tool.values()])]
        plot = Plot(title="Right, by tool", kind="bars", labels=[*by_tool], series=series)
        warnings = []
        if unchecked := sum(not each.details.get("is_reviewed", True) for each in records):
            warnings = [
                f"Cases that still have `review`, so their labels may be wrong: {unchecked}."
            ]
        return Findings(
            metrics=metrics,
            tables=[Table(title="Chat", headers=["", "Count", "Share [95% interval]"], rows=rows)],
            plots=[plot] if by_tool else [],
            warnings=warnings,
        )

    def _judge(self, turn: Turn, played: Played) -> dict[str, Any]:
        playbook = self._player.toolkit.advisor.playbook
        missed = len(turn.writes if played.fell_back else missed_writes(turn, played, playbook))
        return {
            "user": turn.user,
            "tool": _group(turn),
            "called": [call["name"] for call in played.calls],
            "reply": played.reply,
            "faults": faults_of(turn, played, playbook),
            "proposed": [place >= missed for place in range(len(turn.writes))],
            "wrong_tool": not played.fell_back and has_a_wrong_tool(turn, played),
        }


def _group(turn: Turn) -> str:
    return (turn.tool or _NO_TOOL) if turn.says("tool") else _A_CALL
