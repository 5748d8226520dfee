"""Stands between a language model and staff. What fails here is replaced by the reader's answer."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolCall, ToolMessage
from langchain_core.runnables.config import var_child_runnable_config

from ...engine import FactChecker
from ...engine.deciding import Line
from ...engine.facts import LONGEST_TEXT
from ..models.replies import Reply
from ..models.steps import unstreamed
from ..reader import ReaderChatModel
from ..reader.ids import take_ids
from ..reader.memory import Memory, before_this_turn, this_turn
from ..reader.replies import as_message

_LOG = logging.getLogger("carre")
_LISTS = {"list_at_risk", "search_offers", "find_path", "record_outcome"}
_CALLS_A_TURN = 8
_FIGURES = ("risk", "risk_after", "risk_drop", "score")
_RECEIPT = re.compile(r"(?i)\b(?:recorded|logged|noted|ledger)\b")


class CheckAnswers(AgentMiddleware):
    """Lets through only tool calls that staff asked for, and answers that pass the fact check."""

    def __init__(self, reader: ReaderChatModel) -> None:
        self._reader, self._desk = reader, reader.desk
        self._checker = FactChecker(reader.desk.playbook)

    def wrap_model_call(self, request: ModelRequest, handler: Callable[..., Any]) -> AIMessage:
        """Ask the model out of sight, and check its reply."""
        response = None
        with _out_of_sight():
            response = handler(request)
        return self.review(response, request.messages)

    async def awrap_model_call(
        self, request: ModelRequest, handler: Callable[..., Any]
    ) -> AIMessage:
        """Ask the model out of sight, and check its reply."""
        response = None
        with _out_of_sight():
            response = await handler(request)
        return self.review(response, request.messages)

    def review(self, response: ModelResponse | None, messages: Sequence[BaseMessage]) -> AIMessage:
        """Give the model's message if it is sound, and otherwise the reader's."""
        draft = response.result[-1] if response else None
        sound = None
        if isinstance(draft, AIMessage) and not draft.invalid_tool_calls:
            sound = (
                self._calls(draft, messages) if draft.tool_calls else self._words(draft, messages)
            )
        return sound or self._reader.answer(messages)

    def _calls(self, draft: AIMessage, messages: Sequence[BaseMessage]) -> AIMessage | None:
        """Pass calls about whoever staff mean, and only the write or refusal that they stated."""
        typed, results = this_turn(messages)
        own = self._reader.plan(typed, Memory.of(before_this_turn(messages))).tool_calls
        writes, asked = _writes(draft.tool_calls), _writes(own)
        if not writes <= asked or len(results) + len(draft.tool_calls) > _CALLS_A_TURN:
            return None
        if not results and (writes != asked or not _refusals(own) <= _refusals(draft.tool_calls)):
            return None
        named = {each.lower() for each in take_ids(typed[:2_000], self._desk)[1]}
        about = {
            str(call["args"].get("customer_id") or "").strip().lower() for call in draft.tool_calls
        }
        if about - {""} - (named or self._ids(messages)):
            return None
        return AIMessage("", tool_calls=draft.tool_calls, usage_metadata=draft.usage_metadata)

    def _words(self, draft: AIMessage, messages: Sequence[BaseMessage]) -> AIMessage | None:
        """Pass an answer that rests on this turn's tool results, and survives the fact check."""
        reply, results = Reply.of(draft, 0), this_turn(messages)[1]
        # Lists and receipts are rendered by code, as a model could drop or invent a line.
        is_for_code = not results or any(r.name in _LISTS or r.status == "error" for r in results)
        if is_for_code or reply.is_cut or not self._is_true(reply.text, messages):
            return None
        by_code = (Line(**line) for line in results[-1].artifact["lines"])
        lines = [Line(text=reply.text), *(line for line in by_code if line.kind == "say")]
        return as_message(lines, usage_metadata=draft.usage_metadata)

    def _ids(self, messages: Sequence[BaseMessage]) -> set[str]:
        """Give every id that staff typed or a tool listed, in lower case."""
        typed = (
            take_ids(m.text[:2_000], self._desk)[1] for m in messages if isinstance(m, HumanMessage)
        )
        results = (each.artifact or {} for each in messages if isinstance(each, ToolMessage))
        listed = ([row["customer_id"] for row in found.get("customers", ())] for found in results)
        return {each.lower() for ids in (*typed, *listed) for each in ids}

    def _is_true(self, text: str, messages: Sequence[BaseMessage]) -> bool:
        """Check a text against the customer and the offer in hand. It must claim something."""
        memory, found = Memory.of(messages), [each.artifact for each in this_turn(messages)[1]]
        text, ids = take_ids(text[: LONGEST_TEXT + 1], self._desk)
        if not memory.customer or {*ids} - {memory.customer} or _RECEIPT.search(text):
            return False
        for action in self._desk.playbook.actions:
            text = text.replace(action.id, action.label)
        offers = [
            o for each in found for o in each.get("offers", ()) if o["action"] == memory.offer
        ]
        figures = {key: each[key] for each in (*found, *offers) for key in _FIGURES if key in each}
        record = self._desk.find(memory.customer)[1]
        verdict = self._checker.check(text, customer=record, action=memory.offer, figures=figures)
        return verdict.ok and verdict.claims > 0


def _writes(calls: Sequence[ToolCall]) -> set[tuple[object, ...]]:
    written = (call["args"] for call in calls if call["name"] == "record_outcome")
    keys = ("customer_id", "action", "outcome")
    return {
        (*(str(w.get(key)).lower() for key in keys), bool(w.get("whole_family"))) for w in written
    }


def _refusals(calls: Sequence[ToolCall]) -> set[str]:
    lists = (call["args"].get("declined") for call in calls)
    return {
        str(each).upper() for declined in lists if isinstance(declined, list) for each in declined
    }


@contextmanager
def _out_of_sight() -> Iterator[None]:
    """Keep the block's model call out of every stream, and let it fail without ending the turn."""
    token = var_child_runnable_config.set(unstreamed(None))
    try:
        yield
    except Exception as error:
        _LOG.warning(
            "The model failed (%s), so the built-in reader answered.", type(error).__name__
        )
    finally:
        var_child_runnable_config.reset(token)
