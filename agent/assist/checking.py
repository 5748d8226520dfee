"""Stands between a language model and staff. What fails here is replaced by the reader's answer."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolCall, ToolMessage
from langchain_core.runnables.config import var_child_runnable_config

from ...catalog import CarreError
from ...engine import FactChecker
from ..models.replies import Reply
from ..models.steps import unstreamed
from ..reader import ReaderChatModel
from ..reader.ids import take_ids
from ..reader.memory import Memory, this_turn

_LOG = logging.getLogger("carre")
_LISTS = {"list_at_risk", "search_offers", "record_outcome"}
_CALLS_A_TURN = 8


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
        if not isinstance(draft, AIMessage) or draft.invalid_tool_calls:
            return self._reader.answer(messages)
        results, usage = this_turn(messages)[1], draft.usage_metadata
        if draft.tool_calls:
            allowed = all(self._was_asked_for(call, messages) for call in draft.tool_calls)
            if allowed and len(results) + len(draft.tool_calls) <= _CALLS_A_TURN:
                return AIMessage("", tool_calls=draft.tool_calls, usage_metadata=usage)
            return self._reader.answer(messages)
        reply = Reply.of(draft, 0)
        # Lists and receipts are rendered by code, as a model could drop or invent a line.
        by_code = any(each.name in _LISTS or each.status == "error" for each in results)
        if by_code or reply.is_cut or not reply.text or not self._is_true(reply.text, messages):
            return self._reader.answer(messages)
        scripts = [each.artifact.get("script") for each in results]
        said = [f"Say: {script}" for script in scripts[-1:] if script]
        return AIMessage("\n".join([reply.text, *said]), usage_metadata=usage)

    def _was_asked_for(self, call: ToolCall, messages: Sequence[BaseMessage]) -> bool:
        """Refuse an id that nobody gave, and a write that the reader does not also read."""
        if call["name"] == "record_outcome":
            start = max(at for at, each in enumerate(messages) if isinstance(each, HumanMessage))
            own = self._reader.plan(messages[start].text, Memory.of(messages[:start])).tool_calls
            return any(each["name"] == call["name"] and _gist(each) == _gist(call) for each in own)
        customer = str(call["args"].get("customer_id") or "").strip().lower()
        return not customer or customer in self._ids(messages)

    def _ids(self, messages: Sequence[BaseMessage]) -> set[str]:
        """Give every id that staff typed or a tool listed, in lower case."""
        typed = (
            take_ids(m.text[:2_000], self._desk)[1] for m in messages if isinstance(m, HumanMessage)
        )
        results = (each.artifact or {} for each in messages if isinstance(each, ToolMessage))
        listed = ([row["customer_id"] for row in found.get("customers", ())] for found in results)
        return {each.lower() for ids in (*typed, *listed) for each in ids}

    def _is_true(self, text: str, messages: Sequence[BaseMessage]) -> bool:
        """Check each sentence against the customer in hand, and any one offer that is open."""
        memory, results, playbook = Memory.of(messages), this_turn(messages)[1], self._desk.playbook
        text, ids = take_ids(text, self._desk)
        about = {*ids, *(each.artifact["customer_id"] for each in results)}
        if about - {memory.customer} or re.search(r"(?i)\b(?:recorded|logged|saved it)\b", text):
            return False
        record, actions, figures = dict.fromkeys(playbook.inputs), [], []
        if memory.customer:
            try:
                record = self._desk.find(memory.customer)[1]
            except CarreError:
                return False
            advice = self._desk.advise(memory.customer, memory.declined[memory.customer.lower()])
            actions = [offer.action for offer in advice.offers]
            after = [
                each.artifact[key]
                for each in results
                for key in ("risk_after",)
                if key in each.artifact
            ]
            figures = [
                (advice.risk or 0, offer.risk_drop, offer.score, *after) for offer in advice.offers
            ]
            actions, figures = [*actions, None], [*figures, (advice.risk or 0, *after)]
        for action in playbook.actions:
            text = text.replace(action.id, action.label)
        cases = [*zip(actions, figures, strict=True)] or [(None, ())]
        return (
            all(
                any(
                    self._checker.check(sentence, customer=record, action=a, figures=f).ok
                    for a, f in cases
                )
                for sentence in re.split(r"(?<=[.!?])\s+(?=\D)|\n", text[:8_000])
            )
            and len(text) <= 8_000
        )


def _gist(call: ToolCall) -> tuple[object, ...]:
    args = call["args"]
    return (
        *(str(args.get(key)).lower() for key in ("customer_id", "action", "outcome")),
        bool(args.get("whole_family")),
    )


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
