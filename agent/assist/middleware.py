"""Keeps the call, and decides who reads each message: code, a model or the built-in reader."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, NotRequired

from langchain.agents import AgentState
from langchain.agents.middleware import (
    AgentMiddleware,
    ExtendedModelResponse,
    ModelRequest,
    ModelResponse,
)
from langchain_core.runnables import run_in_executor
from langchain_core.runnables.config import var_child_runnable_config
from langchain_core.tools import BaseTool
from langgraph.types import Command

from ...engine.desk import Desk
from ..models.steps import unstreamed
from ..reader import Reader
from .turn import Turn


class AssistState(AgentState):
    """The messages, and the `Call` as a dict."""

    call: NotRequired[dict[str, Any]]


class KeepCall(AgentMiddleware):
    """Stands around each model call."""

    state_schema = AssistState

    def __init__(self, desk: Desk, tools: Sequence[BaseTool], *, has_model: bool) -> None:
        self._desk, self._tools = desk, {tool.name: tool for tool in tools}
        self._reader, self._has_model = Reader(desk, self._tools), has_model

    def wrap_model_call(self, request: ModelRequest, handler: Callable[..., Any]) -> Any:
        """Give the next message."""
        turn = Turn(request.state, self._desk, self._tools, self._reader)
        message = turn.reply() if turn.results else turn.command()
        if message is None and self._has_model:
            token = var_child_runnable_config.set(unstreamed(None))
            try:
                draft = handler(request).result[-1]
                message = (
                    turn.follow(draft)
                    if draft.tool_calls
                    else turn.read("the model called no tool")
                )
            except Exception:
                message = turn.read("the model failed")
            finally:
                var_child_runnable_config.reset(token)
        message = message or turn.read()
        update = Command(update={"call": turn.call.model_dump(mode="json")})
        return ExtendedModelResponse(ModelResponse([message]), update)

    async def awrap_model_call(self, request: ModelRequest, handler: Callable[..., Any]) -> Any:
        """Give the next message."""
        loop = asyncio.get_running_loop()

        def wait(request: ModelRequest) -> Any:
            return asyncio.run_coroutine_threadsafe(handler(request), loop).result()

        return await run_in_executor(None, self.wrap_model_call, request, wait)
