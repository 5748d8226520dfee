"""Serves the toolkit's own tools over the Model Context Protocol."""

from collections.abc import Callable
from typing import Any

import fastmcp
from fastmcp.tools import Tool, ToolResult
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from mcp.types import ToolAnnotations
from pydantic import Field

from ..tools import RetentionToolkit


class _Bridge(Tool):
    """A LangChain tool, with its text as content and its artifact as structured content."""

    tool: BaseTool = Field(exclude=True)
    before: Callable[[], object] = Field(exclude=True)

    async def run(self, arguments: dict[str, Any]) -> ToolResult:
        self.before()
        call = {"type": "tool_call", "id": "mcp", "name": self.name, "args": arguments}
        message = await self.tool.ainvoke(call)
        return ToolResult(message.text, message.artifact, is_error=message.status == "error")


def create_server(
    toolkit: RetentionToolkit, before: Callable[[], object] = dict
) -> fastmcp.FastMCP:
    """Build a server that makes no request of its own. It calls `before` ahead of each tool."""
    fastmcp.settings.check_for_updates = "off"
    noun = toolkit.advisor.playbook.noun
    server = fastmcp.FastMCP(
        "carre",
        instructions=f"Says which {noun}s are likely to leave, why, what to offer and what to say. "
        "Make only the offers that these tools give, on their own terms.",
    )
    for tool in toolkit.get_tools():
        described = convert_to_openai_tool(tool)["function"]
        hints = ToolAnnotations(read_only_hint=tool.name != "record_outcome", open_world_hint=False)
        server.add_tool(_Bridge(**described, annotations=hints, tool=tool, before=before))
    return server
