"""The reader as a LangChain chat model."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolCall
from langchain_core.outputs import ChatGeneration, ChatResult

from ...engine.desk import Desk
from ...engine.facts import read_ordinal
from .calls import arguments
from .ids import ID, take_ids
from .intents import intents_for
from .memory import Memory, before_this_turn, this_turn
from .replies import refusal, render
from .understanding import TOOLS, understand

LONGEST_REQUEST = 1_000
_OWN = "reader_"
_MOST_CUSTOMERS = 3
_ABOUT_NOBODY = {"search_offers", "list_at_risk"}


class ReaderChatModel(BaseChatModel):
    """Reads a request on this machine, calls the retention tools, and relays what they return.

    It asks when it is unsure, and never guesses an id or a write.
    """

    desk: Desk
    tool_names: frozenset[str]
    intents: Any = None

    def model_post_init(self, context: Any) -> None:
        """Train the classifier now, so that the first request does not wait for it."""
        self.intents = intents_for(self.desk.playbook)

    @property
    def _llm_type(self) -> str:
        return "carre-reader"

    def bind_tools(self, tools: Sequence[Any], **kwargs: Any) -> Self:
        """Accept the tools, which the reader already knows."""
        return self

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=self.answer(messages))])

    def answer(self, messages: Sequence[BaseMessage]) -> AIMessage:
        """Give the next message: tool calls, a question, a refusal, or the tools' results."""
        text, results = this_turn(messages)
        # A model's failed calls are nothing to show: the reader makes its own.
        shown = [each for each in results if each.tool_call_id.startswith(_OWN)] or [
            each for each in results if each.status != "error"
        ]
        if shown:
            return render(shown, messages)
        return self.plan(text, Memory.of(before_this_turn(messages)))

    def plan(self, typed: str, memory: Memory) -> AIMessage:
        """Read one message."""
        playbook = self.desk.playbook
        if len(typed) > LONGEST_REQUEST:
            return AIMessage(f"That is over {LONGEST_REQUEST:,} characters. Ask one short thing.")
        if not typed.strip():
            return AIMessage(refusal("smalltalk", playbook))
        text, ids = take_ids(_spelt_out(typed, memory), self.desk)
        if memory.waiting and re.fullmatch(rf"(?i)\W*(?:it'?s |id )?{ID}\W*", text):
            text = memory.waiting
        customers = ids[:_MOST_CUSTOMERS] or [*filter(None, [_pointed_at(text, memory)])]
        calls = []
        for request in understand(text, self.intents, memory):
            tool = TOOLS.get(request.intent)
            if tool not in self.tool_names:
                about = {"about": ids[-1]} if ids else {}
                return AIMessage(refusal(request.intent, playbook), response_metadata=about)
            if not request.may_mean_the_offer_in_hand(self.intents):
                memory = replace(memory, offer=None)
            if tool in _ABOUT_NOBODY:
                calls.append(_call(tool, arguments(request, playbook, memory, None)))
            elif tool == "record_outcome" and len(customers) > 1:
                return AIMessage("Nothing is recorded. Give me one outcome at a time.")
            elif not customers and not calls:
                question = f"Which {playbook.noun}? Give me their id."
                return AIMessage(question, response_metadata={"waiting": text})
            else:
                calls += [
                    _call(tool, {"customer_id": each} | arguments(request, playbook, memory, each))
                    for each in customers
                ]
        return AIMessage("", tool_calls=calls)


def _spelt_out(typed: str, memory: Memory) -> str:
    """Read "and 2000?" after a what-if on one number as another value, if it is near the last."""
    changes = memory.last_call["args"].get("changes") if memory.last_call else None
    again = re.fullmatch(r"(?i)(?:and|or|try) (\d{1,5})\W*", typed.strip())
    if again and isinstance(changes, dict) and len(changes) == 1:
        [(name, value)] = changes.items()
        if isinstance(value, float) and value / 2 <= int(again[1]) <= value * 2:
            return f"what if {name} was {again[1]}"
    return typed


def _pointed_at(text: str, memory: Memory) -> str | None:
    """Give the customer meant by "the second one" of a list, or else by "she"."""
    found = re.search(r"\b(\w+) (?:one|person|on the list)\b|#(\d+)", text.lower())
    rank = found and (
        int(found[2]) if found[2] else 1 if found[1] == "top" else read_ordinal(found[1])
    )
    if rank and rank <= len(memory.listed):
        return memory.listed[rank - 1]
    return memory.customer


def _call(name: str, args: dict[str, Any]) -> ToolCall:
    given = {key: value for key, value in args.items() if value}
    return ToolCall(name=name, args=given, id=f"{_OWN}{uuid4().hex[:24]}", type="tool_call")
