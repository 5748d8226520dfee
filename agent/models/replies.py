"""A model's reply, and the folder in which replies are kept between runs."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from langchain_core.messages import BaseMessage
from pydantic import BaseModel, ValidationError

from ...engine.system import replacing

# Some servers leave out the opening tag, and a cut reply lacks the closing one.
_THINKING = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Reply(BaseModel, frozen=True):
    """What a model said, without its thinking."""

    text: str
    is_cut: bool = False
    """It ran into the token cap or a filter. The clients report that as success."""
    tool_calls: list[dict[str, Any]] = []
    is_malformed: bool = False
    """It has a tool call that cannot be read."""
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0
    logprobs: list[dict[str, Any]] | None = None
    cached: bool = False

    @classmethod
    def of(cls, message: BaseMessage | str, seconds: float) -> Self:
        """Read a LangChain message."""
        details = getattr(message, "response_metadata", {})
        ending = details.get("finish_reason") or details.get("stop_reason")
        usage = getattr(message, "usage_metadata", None) or {}
        text = _UNPRINTABLE.sub("", message if isinstance(message, str) else message.text)
        return cls(
            text=_THINKING.sub("", text).strip(),
            is_cut=ending in {"length", "max_tokens", "content_filter"},
            tool_calls=getattr(message, "tool_calls", []),
            is_malformed=bool(getattr(message, "invalid_tool_calls", None)),
            input_tokens=usage.get("input_tokens", 0),
            output_tokens=usage.get("output_tokens", 0),
            seconds=seconds,
            logprobs=(details.get("logprobs") or {}).get("content"),
        )


def written_out(text: str, tool_calls: Sequence[Mapping[str, Any]]) -> str:
    """Give a message's text and its tool calls, without their ids, which differ each time."""
    calls = (f"{x['name']}({json.dumps(x['args'], ensure_ascii=False)})" for x in tool_calls)
    return "\n".join(filter(None, [text, *calls]))


class ReplyCache:
    """Replies on disk, a file each, so that a run killed at any moment loses none that arrived."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, request: Any) -> Reply | None:
        """Give the reply to a request, if a sound copy is kept."""
        try:
            reply = Reply.model_validate_json(self._path(request).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        return reply.model_copy(update={"cached": True})

    def put(self, request: Any, reply: Reply) -> None:
        """Keep a reply, unless it is cut, malformed or empty: it may be better next time."""
        if (reply.text or reply.tool_calls) and not (reply.is_cut or reply.is_malformed):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(self._path(request)) as scratch:
                scratch.write_text(reply.model_dump_json(), encoding="utf-8")

    def _path(self, request: Any) -> Path:
        key = hashlib.sha256(json.dumps(request, sort_keys=True, default=str).encode()).hexdigest()
        return self._folder / key[:2] / f"{key}.json"
