"""Builds a chat model from `provider:name`, with the settings that each provider needs."""

import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel

from ...catalog.errors import quote
from .failures import ModelSetupError

TIMEOUT = 30.0
_TOKENS, _TOKENS_WITH_REASONING = 400, 1_500
_PLACEHOLDER_KEY = "not-needed"


@dataclass(frozen=True)
class _Provider:
    url: str
    redirects: tuple[str, ...]
    """Variables with which the client would send requests, and the real key, elsewhere."""


_PROVIDERS = {
    "openai": _Provider("https://api.openai.com/v1", ("OPENAI_BASE_URL", "OPENAI_API_BASE")),
    "groq": _Provider("https://api.groq.com", ("GROQ_API_BASE", "GROQ_BASE_URL")),
}


def create_model(
    spec: str,
    *,
    base_url: str | None = None,
    api_key: str | None = None,
    timeout: float = TIMEOUT,
    temperature: float = 0,
    max_tokens: int | None = None,
) -> BaseChatModel:
    """Set up an OpenAI, Groq or OpenAI-compatible model.

    Args:
        spec: `openai:NAME` or `groq:NAME`. Use `openai:` for any compatible server.
        base_url: A server of your own. It is sent `CARRE_API_KEY` or a placeholder, and never
            `OPENAI_API_KEY` or `GROQ_API_KEY`.
        api_key: A key to send, in place of the one from the environment.
        timeout: Seconds to wait for a reply.
        temperature: 0 gives the most repeatable replies.
        max_tokens: The cap on a reply: 400, or 1,500 for a model that must reason first.
    """
    provider_name, _, name = spec.partition(":")
    if provider_name not in _PROVIDERS or not name:
        raise ModelSetupError(
            f"Name the model as openai:NAME or groq:NAME, not {quote(spec)}. For any "
            "OpenAI-compatible server, use openai:NAME with its base URL."
        )
    provider = _PROVIDERS[provider_name]
    url = base_url or next(filter(None, map(os.environ.get, provider.redirects)), provider.url)
    is_custom = _origin(url) != _origin(provider.url)
    key = api_key or _key(provider_name, is_custom)
    must_reason = re.search(r"gpt-oss|^gpt-5|^o\d", name)
    cap = max_tokens or (_TOKENS_WITH_REASONING if must_reason else _TOKENS)
    settings: dict[str, Any] = {
        "model": name,
        "api_key": key,
        "timeout": timeout,
        "temperature": temperature,
        "max_retries": 0,
        "reasoning_effort": "low"
        if must_reason
        else "none"
        if re.search("(?i)gpt-6|qwen3", name)
        else None,
        "default_headers": _blanked_headers(provider_name, key) if is_custom else None,
    }
    if provider_name == "groq":
        from langchain_groq import ChatGroq

        # The client appends this path itself.
        root = url.rstrip("/").removesuffix("/v1").removesuffix("/openai")
        return ChatGroq(base_url=root, max_tokens=cap, **settings)

    from langchain_openai import ChatOpenAI

    if is_custom:
        # Some servers know only the cap's older name, and need a switch to stop Qwen thinking.
        quiet = (
            {"chat_template_kwargs": {"enable_thinking": False}} if "qwen3" in name.lower() else {}
        )
        settings |= {"extra_body": {"max_tokens": cap, **quiet}, "openai_proxy": None}
    else:
        settings["max_completion_tokens"] = cap
    return ChatOpenAI(base_url=url, use_responses_api=False, **settings)


def _origin(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url)
        if parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0:
            return parts.scheme, parts.netloc
    except ValueError:
        pass
    raise ModelSetupError(f"A base URL looks like http://localhost:8000/v1, not {quote(url)}.")


def _key(provider: str, is_custom: bool) -> str:
    if is_custom:
        return os.environ.get("CARRE_API_KEY") or _PLACEHOLDER_KEY
    variable = f"{provider.upper()}_API_KEY"
    if not os.environ.get(variable):
        raise ModelSetupError(f"Set {variable}, or give the base URL of a server of your own.")
    return os.environ[variable]


def _blanked_headers(provider: str, key: str) -> dict[str, str]:
    """Override each header that the client would fill in from the environment."""
    extra = os.environ.get(f"{provider.upper()}_CUSTOM_HEADERS", "").splitlines()
    names = [line.partition(":")[0].strip() for line in extra if ":" in line]
    blanks = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *names], "")
    bearer = {name: f"Bearer {key}" for name in blanks if name.lower() == "authorization"}
    return blanks | bearer
