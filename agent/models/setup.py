"""Builds a chat model from `provider:name`, with the settings that each provider needs."""

import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel
from pydantic import ValidationError

from ...catalog.errors import quote
from .failures import ModelSetupError

TIMEOUT = 30.0
_TOKENS, _TOKENS_WITH_REASONING = 400, 1_500
_AZURE = (".openai.azure.com", ".services.ai.azure.com")
_PLACEHOLDER_KEY = "not-needed"


@dataclass(frozen=True)
class _Provider:
    url: str
    redirects: tuple[str, ...]
    """Variables with which the client would send requests, and the real key, elsewhere."""


_PROVIDERS = {
    "openai": _Provider("https://api.openai.com/v1", ("OPENAI_BASE_URL", "OPENAI_API_BASE")),
    "groq": _Provider("https://api.groq.com", ("GROQ_API_BASE", "GROQ_BASE_URL")),
    "anthropic": _Provider(
        "https://api.anthropic.com", ("ANTHROPIC_API_URL", "ANTHROPIC_BASE_URL")
    ),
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
    """Set up a model of any provider that LangChain's `init_chat_model` knows.

    Args:
        spec: `provider:name`, such as `openai:NAME`. Use `openai:` for any compatible server.
        base_url: A server of your own. It is sent `CARRE_API_KEY` or a placeholder, and never
            the provider's own key.
        api_key: A key to send, in place of the one from the environment.
        timeout: Seconds to wait for a reply.
        temperature: 0 gives the most repeatable replies.
        max_tokens: The cap on a reply: 400, or 1,500 for a model that must reason first.
    """
    provider, _, name = spec.partition(":")
    if not provider or not name:
        raise ModelSetupError(
            f"Name the model as provider:name, as in openai:NAME or groq:NAME, not {quote(spec)}. "
            "For any OpenAI-compatible server, use openai:NAME with its base URL."
        )
    settings = {"timeout": timeout, "max_retries": 0} | _address(provider, base_url, api_key)
    profile = _init(provider, name, settings).profile or {}
    efforts: Any = profile.get("reasoning_effort_levels") or ()
    must_reason = bool(profile.get("reasoning_output")) and "none" not in efforts
    if provider in {"openai", "groq"} and (must_reason or "none" in efforts):
        settings["reasoning_effort"] = "low" if must_reason else "none"
    if profile.get("temperature", True):
        settings["temperature"] = temperature
    cap = max_tokens or (_TOKENS_WITH_REASONING if must_reason else _TOKENS)
    if provider == "openai":
        return _init(provider, name, settings | _for_openai(settings["base_url"], cap, name))
    return _init(provider, name, settings | {"max_tokens": cap})


def _init(provider: str, name: str, settings: dict[str, Any]) -> BaseChatModel:
    from langchain.chat_models import init_chat_model

    try:
        return init_chat_model(name, model_provider=provider, **settings)
    except AttributeError:
        # With langchain-community installed, LangChain looks there for a missing provider.
        raise ModelSetupError(f"Install langchain-{provider} to use {provider}:{name}.") from None
    except (ImportError, ValueError) as error:
        # LangChain's own words name the package to install, or the providers that there are.
        first = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
        raise ModelSetupError(f"Cannot set up {provider}:{name}. {first}") from None


def _address(name: str, base_url: str | None, api_key: str | None) -> dict[str, Any]:
    """Say where requests go and with which key. Only a provider's own server gets its key."""
    if name not in _PROVIDERS:
        if base_url:
            _origin(base_url)
            return {"base_url": base_url, "api_key": api_key or _key(name, is_custom=True)}
        return {"api_key": api_key} if api_key else {}
    provider = _PROVIDERS[name]
    url = base_url or next(filter(None, map(os.environ.get, provider.redirects)), provider.url)
    is_custom = not _is_of(url, provider.url)
    key = api_key or _key(name, is_custom)
    if name != "openai":
        # These clients append the path themselves.
        url = url.rstrip("/").removesuffix("/v1").removesuffix("/openai")
    headers = {"default_headers": _blanked_headers(name, key)} if is_custom else {}
    return {"base_url": url, "api_key": key, **headers}


def _for_openai(url: str, cap: int, name: str) -> dict[str, Any]:
    settings: dict[str, Any] = {"use_responses_api": False}
    if _is_of(url, _PROVIDERS["openai"].url) or _origin(url)[1].endswith(_AZURE):
        return settings | {"max_completion_tokens": cap}
    # Some servers know only the cap's older name. Open models have no profile, and a server that
    # does not know the switch which stops these two thinking would refuse it.
    thinks = re.search("(?i)qwen3|smollm3", name)
    quiet = {"chat_template_kwargs": {"enable_thinking": False}} if thinks else {}
    return settings | {"extra_body": {"max_tokens": cap, **quiet}, "openai_proxy": None}


def _is_of(url: str, own: str) -> bool:
    """Tell whether a URL is a provider's own, or one of its regional hosts."""
    (scheme, host), (own_scheme, own_host) = _origin(url), _origin(own)
    return scheme == own_scheme and f".{host}".endswith(f".{own_host}")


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
    if provider == "anthropic":
        blanks["Authorization"] = ""
    bearer = {name: f"Bearer {key}" for name in blanks if name.lower() == "authorization"}
    return blanks | bearer
