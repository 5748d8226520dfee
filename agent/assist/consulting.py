"""Asks a model about a turn. Whatever goes wrong, staff get an answer within its patience."""

import logging
import time
from collections.abc import Callable, Sequence
from threading import Thread
from typing import Any

from langchain.agents.middleware import ModelRequest
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage, ToolMessage

from ...catalog import Playbook
from ...engine.desk import Call, word_entry
from ..guard import Evidence, Guard
from ..models.client import ModelClient
from ..models.failures import Failure, ModelSetupError, ProviderError
from ..models.replies import Reply
from .turn import Turn

LONGEST_MESSAGE = 20_000

_LOG = logging.getLogger("carre")
_MOST_RESULTS, _REMEMBERED_TURNS = 24, 12
_BETWEEN_PROBES = 20
# Kept back from the patience, for the reader and the tools.
_RESERVE = 0.05


class Consultant:
    """The assistant's model.

    Args:
        playbook: The desk's.
        client: The model that reads.
        guard: Checks its own words.
        patience: The seconds that a whole turn may wait for models. With None, nobody is
            waiting, and each request has its client's own timeout and retries.
    """

    def __init__(
        self, playbook: Playbook, client: ModelClient, guard: Guard, patience: float | None
    ) -> None:
        self._playbook, self._client, self._guard = playbook, client, guard
        self._patience = patience and patience * (1 - _RESERVE)
        self._is_slow, self._next_probe = False, 0.0

    def answer(self, turn: Turn, request: ModelRequest, handler: Callable[..., Any]) -> AIMessage:
        """Give the turn's next message: the model's steps, its checked words, or carre's own."""
        if len(turn.typed) > LONGEST_MESSAGE or not turn.typed.strip():
            return turn.read(f"a model reads from 1 to {LONGEST_MESSAGE:,} characters")
        if len(turn.results) > _MOST_RESULTS:
            return _instead(turn, "the model kept calling tools")
        try:
            reply = self._draft(turn, request, handler)
            offered = {x["name"] for x in reply.tool_calls} <= {*map(_name_of, request.tools)}
            if reply.is_malformed or reply.is_cut or not offered:
                return _instead(turn, "the model's answer was malformed or cut short")
            if reply.tool_calls:
                return turn.follow(reply.tool_calls)
            evidence = Evidence.of(turn.results, self._playbook, turn.typed)
            rejection = self._guard.review(reply.text, evidence, self._time_left(turn))
        except (ProviderError, ModelSetupError) as error:
            _LOG.warning("The model gave no answer: %s", error)
            self._note(error.failure if isinstance(error, ProviderError) else None)
            is_setup = isinstance(error, ModelSetupError)
            return _instead(
                turn, "the provider refused the key or the model" if is_setup else str(error)
            )
        if rejection is None:
            return turn.in_a_models_words(reply.text)
        self._note(rejection.failure)
        return _instead(turn, f"the model's answer {rejection.cause}")

    def _draft(self, turn: Turn, request: ModelRequest, handler: Callable[..., Any]) -> Reply:
        if self._is_slow:
            self._probe_now_and_then()
            raise ProviderError("the model has been too slow")
        instructions = request.system_message.text if request.system_message else ""
        system = SystemMessage(f"{instructions}\n\n{self._word(turn.call)}")
        asked = request.override(system_message=system, messages=repaired(request.messages))
        return self._client.ask_through(
            lambda: handler(asked).result[-1],
            [system, *asked.messages],
            asked.tools,
            self._time_left(turn),
        )

    def _time_left(self, turn: Turn) -> float | None:
        if not self._patience:
            return None
        # A host's own tool may have waited minutes for someone's approval.
        left = turn.began + self._patience - time.time()
        return left if left > 0 else self._patience

    def _note(self, failure: Failure | None) -> None:
        if failure and failure.is_slow and self._patience:
            self._is_slow, self._next_probe = True, time.monotonic() + _BETWEEN_PROBES

    def _probe_now_and_then(self) -> None:
        """See whether the model is quick again, with nobody waiting for the answer."""

        def probe() -> None:
            try:
                self._client.call(
                    lambda x: self._client.model.invoke("Say OK.", x), (self._patience or 0) / 2
                )
            except (ProviderError, ModelSetupError):
                return
            self._is_slow = False

        if time.monotonic() > self._next_probe:
            self._next_probe = time.monotonic() + _BETWEEN_PROBES
            Thread(target=probe, daemon=True).start()

    def _word(self, call: Call) -> str:
        waiting = "; ".join(word_entry(self._playbook, each) for each in call.pending)
        return "\n".join(
            [
                f"The {self._playbook.noun} in hand: {call.customer_id or 'nobody'}",
                f"The offer in hand: {call.offer or 'none'}",
                f"Already proposed: {waiting or 'nothing'}",
                *(f"Awaiting an answer to go on with: {each}" for each in call.waiting),
            ]
        )


def repaired(messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    """Give the last turns, less any call or result whose other half a stopped run lost."""
    starts = [at for at, each in enumerate(messages) if isinstance(each, HumanMessage)]
    recent = messages[min(starts[-_REMEMBERED_TURNS:], default=0) :]
    answered = {each.tool_call_id for each in recent if isinstance(each, ToolMessage)}
    kept: list[AnyMessage] = []
    asked: set[str | None] = set()
    for message in recent:
        if isinstance(message, AIMessage) and message.tool_calls:
            calls = [call for call in message.tool_calls if call["id"] in answered]
            asked = {call["id"] for call in calls}
            kept += [AIMessage("", tool_calls=calls)] if calls else []
        elif not isinstance(message, ToolMessage) or message.tool_call_id in asked:
            kept.append(message)
    return kept


def _instead(turn: Turn, why: str) -> AIMessage:
    return turn.without_a_models_words(why) if turn.results else turn.read(why)


def _name_of(tool: Any) -> str | None:
    return tool.get("name") if isinstance(tool, dict) else tool.name
