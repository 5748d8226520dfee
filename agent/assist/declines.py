"""Keeps a refused offer out of the rest of the conversation, whatever a model recalls."""

from collections.abc import Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ToolCallRequest

from ..reader.memory import Memory


def with_declines(request: ToolCallRequest) -> ToolCallRequest:
    """Add the conversation's earlier refusals to a call that ranks offers."""
    call = request.tool_call
    given = call["args"].get("declined") or []
    if call["name"] not in {"recommend_offers", "explain_offer"} or not isinstance(given, list):
        return request
    customer = str(call["args"].get("customer_id")).strip().lower()
    declined = [*Memory.of(request.state["messages"]).declined[customer], *given]
    return request.override(tool_call={**call, "args": call["args"] | {"declined": declined}})


class RememberDeclines(AgentMiddleware):
    """Applies `with_declines` to every tool call."""

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        """Call the tool."""
        return handler(with_declines(request))

    async def awrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        """Call the tool."""
        return await handler(with_declines(request))
