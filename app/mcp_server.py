"""Serves the toolkit's own tools over the Model Context Protocol."""

from collections.abc import Callable
from typing import Any

import fastmcp
from fastmcp.server.auth import AccessToken, TokenVerifier
from fastmcp.server.dependencies import get_access_token
from fastmcp.tools import Tool, ToolResult
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from mcp.types import ToolAnnotations
from pydantic import Field

from ..tools import RetentionToolkit
from ..tools.results import result_schema
from ..tools.waiting import off_the_loop

Identify = Callable[[str], str | None]
"""Gives the name that a token stands for."""


class _Bridge(Tool):
    """A LangChain tool, with its text as content and its artifact as structured content."""

    tool: BaseTool = Field(exclude=True)
    before: Callable[[], object] = Field(exclude=True)
    staff: str = Field(exclude=True)

    async def run(self, arguments: dict[str, Any]) -> ToolResult:
        self.before()
        staff = token.client_id if (token := get_access_token()) else self.staff
        call = {"type": "tool_call", "id": "mcp", "name": self.name, "args": arguments}
        message = await self.tool.ainvoke(call, {"configurable": {"staff": staff}})
        return ToolResult(message.text, message.artifact, is_error=message.status == "error")


class _Tokens(TokenVerifier):
    def __init__(self, identify: Identify) -> None:
        super().__init__()
        self._identify = identify

    async def verify_token(self, token: str) -> AccessToken | None:
        name = await off_the_loop(lambda: self._identify(token))
        return AccessToken(token=token, client_id=name, scopes=[]) if name else None


def create_server(
    toolkit: RetentionToolkit,
    before: Callable[[], object] = dict,
    *,
    staff: str = "unknown",
    identify: Identify | None = None,
) -> fastmcp.FastMCP:
    """Build a server that makes no request of its own.

    Args:
        toolkit: Gives the tools.
        before: Is called ahead of each tool.
        staff: The name that outcomes are recorded under, if no token gives one.
        identify: Has requests over HTTP need a token.
    """
    fastmcp.settings.check_for_updates = "off"
    noun = toolkit.advisor.playbook.noun
    server = fastmcp.FastMCP(
        "carre",
        instructions=f"Says which {noun}s are likely to leave, why, what to offer and what to say. "
        "Make only the offers that these tools give, on their own terms.",
        auth=identify and _Tokens(identify),
    )
    for tool in toolkit.get_tools():
        described = convert_to_openai_tool(tool)["function"] | {
            "output_schema": result_schema(tool.name)
        }
        hints = ToolAnnotations(read_only_hint=tool.name != "record_outcome", open_world_hint=False)
        server.add_tool(
            _Bridge(**described, annotations=hints, tool=tool, before=before, staff=staff)
        )
    return server
