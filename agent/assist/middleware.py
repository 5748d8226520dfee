"""Keeps the call, and decides who reads each message: code, a model or the built-in reader."""

from collections.abc import Callable, Sequence
from typing import Any, NotRequired

from langchain.agents import AgentState
from langchain.agents.middleware import ExtendedModelResponse, ModelRequest, ModelResponse
from langchain_core.tools import BaseTool
from langgraph.types import Command

from ...engine.desk import Desk, asking_once
from ..messages import BlockingMiddleware
from ..reader import Reader
from .consulting import Consultant
from .turn import Turn


class AssistState(AgentState):
    """The messages, and the `Call` as a dict."""

    call: NotRequired[dict[str, Any]]


class KeepCall(BlockingMiddleware):
    """Stands around each model call, and makes it only if code cannot answer."""

    state_schema = AssistState

    def __init__(self, desk: Desk, tools: Sequence[BaseTool], model: Consultant | None) -> None:
        self._desk, self._tools = desk, {tool.name: tool for tool in tools}
        self._reader, self._model = Reader(desk, self._tools), model

    def wrap_model_call(self, request: ModelRequest, handler: Callable[..., Any]) -> Any:
        """Give the next message, and the call as it then is."""
        turn = Turn(request.state, self._desk, self._tools, self._reader)
        with asking_once():
            message = turn.reply() if turn.is_for_code else turn.command()
            if message is None:
                message = self._model.answer(turn, request, handler) if self._model else turn.read()
        update = Command(update={"call": turn.call.model_dump(mode="json")})
        return ExtendedModelResponse(ModelResponse([message]), update)
