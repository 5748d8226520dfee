"""Sorts a provider's errors into those to retry, to give up on, and to stop everything for.

Groq's errors lie outside LangChain's family, so errors are read by their status and code.
"""

from dataclasses import dataclass
from typing import Any

from langchain_core.exceptions import (
    ModelAuthenticationError,
    ModelNotFoundError,
    ModelPermissionDeniedError,
)

from ...catalog import CarreError

_BAD_GENERATIONS = {"tool_use_failed", "json_validate_failed"}
_BAD_MODELS = {"model_not_found", "model_decommissioned"}
LONGEST_WAIT = 60.0


class ModelSetupError(CarreError):
    """A wrong key, model name or URL. No later call could succeed, so a batch stops at once."""


class ProviderError(Exception):
    """A call that gave no usable reply. Its message is carre's own, and quotes no draft."""

    def __init__(self, cause: str, *, refused: bool = False) -> None:
        super().__init__(cause)
        self.refused = refused


@dataclass(frozen=True)
class Failure:
    """What went wrong with one call."""

    cause: str
    retry: bool = False
    wait: float | None = None
    """How long the provider asked to be left alone."""
    spent: bool = False
    """The quota is used up, so further calls are pointless for now."""
    refused: bool = False
    """The provider found fault with the request itself."""
    is_generation: bool = False
    """The model wrote something malformed, which the clients never retry."""


def classify(error: BaseException, model_name: str) -> Failure:
    """Name a failure, or raise `ModelSetupError` if it is one of set-up."""
    status, code = getattr(error, "status_code", None), _code(error)
    if code and "content" in code:
        return Failure(f"the provider's content filter refused the request (HTTP {status})")
    if status in {401, 403} or isinstance(
        error, ModelAuthenticationError | ModelPermissionDeniedError
    ):
        raise ModelSetupError(
            f"The provider refused the key for {model_name} (HTTP {status or 401}). Check "
            "OPENAI_API_KEY or GROQ_API_KEY or, for a server of your own, CARRE_API_KEY."
        ) from None
    if status == 404 or code in _BAD_MODELS or isinstance(error, ModelNotFoundError):
        raise ModelSetupError(
            f"The provider has no model {model_name} ({code or 'HTTP 404'}). Check the name, and "
            "the base URL if you gave one."
        ) from None
    if code in _BAD_GENERATIONS:
        return Failure(f"the model's output was malformed ({code})", True, 0, is_generation=True)
    if status == 429:
        wait = _retry_after(error)
        spent = code == "insufficient_quota" or (wait or 0) > LONGEST_WAIT
        cause = "the quota is spent" if spent else "the provider limited the rate"
        return Failure(f"{cause} (HTTP 429)", not spent, wait, spent)
    if isinstance(status, int):
        cause = f"the provider answered HTTP {status}"
        return Failure(cause, status >= 500 or status == 408, refused=status in {400, 422})
    kind = type(error).__name__
    if "Timeout" in kind:
        return Failure("the provider did not answer in time")
    if "Connect" in kind:
        return Failure("the provider could not be reached", retry=True)
    return Failure(f"the call failed ({kind})")


def _code(error: BaseException) -> str | None:
    body: Any = getattr(error, "body", None)
    details = body.get("error", body) if isinstance(body, dict) else None
    code = details.get("code") if isinstance(details, dict) else None
    return code if isinstance(code, str) else None


def _retry_after(error: BaseException) -> float | None:
    headers = getattr(getattr(error, "response", None), "headers", {})
    seconds = headers.get("retry-after", "")
    return float(seconds) if seconds.replace(".", "", 1).isdecimal() else None
