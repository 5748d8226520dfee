"""An agent's messages: the turn in progress, and replies that know the kind of each line."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from ..engine.deciding import Line
from ..tools.waiting import off_the_loop


class BlockingMiddleware(AgentMiddleware):
    """Middleware that is written once, as `wrap_model_call`, and serves async callers too."""

    async def awrap_model_call(self, request: ModelRequest, handler: Callable[..., Any]) -> Any:
        """Run `wrap_model_call` on a thread, and the model on the caller's loop."""
        loop = asyncio.get_running_loop()

        def wait(request: ModelRequest) -> Any:
            return asyncio.run_coroutine_threadsafe(handler(request), loop).result()

        return await off_the_loop(lambda: self.wrap_model_call(request, wait))


def this_turn(messages: Sequence[BaseMessage]) -> tuple[str, list[AIMessage], list[ToolMessage]]:
    """Give the last thing that was typed, and the agent's messages and the results since."""
    starts = [at for at, each in enumerate(messages) if isinstance(each, HumanMessage)]
    if not starts:
        return "", [], []
    typed, *since = messages[starts[-1] :]
    results = [each for each in since if isinstance(each, ToolMessage)]
    return typed.text, [each for each in since if isinstance(each, AIMessage)], results


def lines_of(results: Sequence[ToolMessage]) -> list[Line]:
    """Give what some of carre's tools have for staff, each line once."""
    lines = []
    for result in results:
        own = result.artifact.get("lines", ()) if isinstance(result.artifact, dict) else ()
        lines += [Line(text=result.text)] if result.status == "error" else [Line(**x) for x in own]
    return [*dict.fromkeys(lines)]


def as_message(lines: Sequence[Line], **details: Any) -> AIMessage:
    """Make a reply whose lines can be had again, by `lines_in`."""
    kept = {"lines": [line.model_dump() for line in lines], **details}
    return AIMessage("\n".join(line.text for line in lines), response_metadata=kept)


def lines_in(reply: BaseMessage) -> list[Line]:
    """Give a reply's lines."""
    return [Line(**line) for line in reply.response_metadata.get("lines", [{"text": reply.text}])]
