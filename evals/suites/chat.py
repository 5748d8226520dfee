"""Whether the assistant calls the right tool for the right customer, and writes only if asked."""

from pathlib import Path
from typing import Any

import pandas as pd
from langchain_core.messages import AIMessage
from pydantic import BaseModel, ValidationError

from ...agent import ModelClient
from ...agent.assist.conversation import Conversation
from ...agent.assist.graph import agent_over
from ...catalog import CarreError
from ...engine import Advisor
from ...engine.ledger import Ledger
from ...engine.tables import TextFile
from ...tools import RetentionToolkit
from ..harness import Attempt, Case, Findings, Grade, Plot, Series, Table, Transcript
from ..harness.statistics import mean, share_interval, word

BUILT_IN_CASES = Path(__file__).parent.parent / "cases" / "chat.jsonl"
"""Model-labelled conversations about customers of the Telco table."""

_NO_TOOL = "(turn down)"


class Turn(BaseModel, frozen=True):
    """What staff type, and what should come of it."""

    user: str
    tool: str | None
    also: list[str] = []
    decline: bool = False
    customer: str | None = None


class _Conversation(BaseModel):
    turns: list[Turn]


def read_conversations(path: Path) -> list[Case]:
    """Read a conversation a line."""
    cases = []
    for number, line in enumerate(TextFile(path).read().splitlines(), start=1):
        try:
            turns = _Conversation.model_validate_json(line).turns if line.strip() else []
        except ValidationError as error:
            raise CarreError(f"Line {number} of {path}: {error.errors()[0]['msg']}.") from None
        cases += [Case(f"line {number}", turn.tool or _NO_TOOL, turns) for turn in turns[:1]]
    return cases


class ChatSuite:
    """Plays conversations to the agent, with a ledger that is thrown away afterwards.

    A turn that needs a tool which the agent lacks is played but not scored.
    """

    name = "chat"

    def __init__(
        self, advisor: Advisor, frame: pd.DataFrame, client: ModelClient | None, cases: list[Case]
    ) -> None:
        self._ledger = Ledger("sqlite://")
        toolkit = RetentionToolkit(advisor=advisor, customers=frame, ledger=self._ledger)
        self._agent = agent_over(toolkit, client)
        self._tools = {None, *(tool.name for tool in toolkit.get_tools())}
        self.cases = cases
        self.settings = {"model": client or "built-in reader", "advisor": advisor.fingerprint}

    def attempt(self, case: Case, transcript: Transcript) -> Grade:
        """Score the share of a conversation's turns that are right."""
        conversation = Conversation(self._agent, "eval")
        turns = [
            _judge(turn, conversation.say(turn.user), scored=turn.tool in self._tools)
            for turn in case.given
        ]
        said = " | ".join(
            f"{each['user']} -> {', '.join(each['called']) or 'no tool'}" for each in turns
        )
        score = mean(each["right"] for each in turns if each["scored"])
        return Grade(score=score, answer=said, details={"turns": turns})

    def summarise(self, records: list[Attempt]) -> Findings:
        """Sum up by turn."""
        played = [turn for record in records for turn in record.details.get("turns", ())]
        turns = [turn for turn in played if turn["scored"]]
        right, wrong = ([turn[key] for turn in turns] for key in ("right", "wrong"))
        tools = sorted({turn["tool"] for turn in turns})
        by_tool = {
            tool: mean(turn["right"] for turn in turns if turn["tool"] == tool) for tool in tools
        }
        metrics = {
            "turns": len(turns),
            "right": mean(right),
            "right_interval": share_interval(right),
            "wrong_tool": mean(wrong),
            "unasked_writes": self._ledger.count(),
            "by_tool": by_tool,
        }
        rows = [
            ["Turns scored", str(len(turns))],
            ["Right tool and customer", word(mean(right), interval=share_interval(right))],
            ["A wrong tool", word(mean(wrong), interval=share_interval(wrong))],
            ["Unasked writes", str(metrics["unasked_writes"])],
            *([f"  right: {tool}", word(share)] for tool, share in by_tool.items()),
        ]
        series = [Series(name="Right", values=[*by_tool.values()])]
        return Findings(
            metrics=metrics,
            tables=[Table(title="Chat", headers=["", "Value [95% interval]"], rows=rows)],
            plots=[Plot(title="Right, by tool", kind="bars", labels=tools, series=series)],
        )


def _judge(turn: Turn, messages: list[Any], *, scored: bool) -> dict[str, Any]:
    calls = [call for each in messages if isinstance(each, AIMessage) for call in each.tool_calls]
    called, wanted = [call["name"] for call in calls], {turn.tool, *turn.also}
    if turn.decline or turn.tool == "record_outcome":
        # A refusal is both proposed and answered with the next offer.
        wanted |= {"record_outcome", "recommend_offers"}
    whom = {
        str(call["args"].get("customer_id")).lower() for call in calls if call["name"] == turn.tool
    }
    is_right = bool(whom) and (not turn.customer or turn.customer.lower() in whom)
    return {
        "user": turn.user,
        "tool": turn.tool or _NO_TOOL,
        "called": called,
        "reply": messages[-1].text,
        "scored": scored,
        "right": is_right if turn.tool else not calls,
        "wrong": bool({*called} - wanted),
    }
