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
_LONGEST_MESSAGE = 300


class ModelSetupError(CarreError):
    """A wrong key, model name or URL. No later call could succeed, so a batch stops at once."""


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
    is_slow: bool = False


class ProviderError(Exception):
    """A call that gave no usable reply. Its message quotes no draft."""

    def __init__(self, failure: Failure | str) -> None:
        super().__init__(failure)
        self.failure = Failure(failure) if isinstance(failure, str) else failure

    def __str__(self) -> str:
        """Give the cause."""
        return self.failure.cause


class PassingError(ProviderError):
    """One that is worth another attempt."""


def classify(error: BaseException, model_name: str) -> Failure:
    """Name a failure, or raise `ModelSetupError` if it is one of set-up."""
    status, code = getattr(error, "status_code", None), _detail(error, "code")
    if code and "content" in code:
        return Failure(f"the provider's content filter refused the request (HTTP {status})")
    if status in {401, 403} or isinstance(
        error, ModelAuthenticationError | ModelPermissionDeniedError
    ):
        raise ModelSetupError(
            f"The provider refused the key for {model_name} (HTTP {status or 401}). Check "
            "its variable, such as OPENAI_API_KEY or, for a server of your own, CARRE_API_KEY."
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
        spent = _is_spent(code) or (wait or 0) > LONGEST_WAIT
        cause = "the quota is spent" if spent else "the provider limited the rate"
        return Failure(f"{cause} (HTTP 429)", not spent, wait, spent)
    if isinstance(status, int):
        is_refusal = status in {400, 422}
        # What is wrong with a request can be mended only by someone who is told.
        said = f": {message}" if is_refusal and (message := _detail(error, "message")) else ""
        cause = f"the provider answered HTTP {status}{said[:_LONGEST_MESSAGE].rstrip('.')}"
        is_passing = status >= 500 or status == 408
        wait = min(_retry_after(error) or 0, LONGEST_WAIT)
        return Failure(cause, is_passing, wait, spent=_is_spent(code), refused=is_refusal)
    kind = type(error).__name__
    if "Timeout" in kind:
        return Failure("the provider did not answer in time", is_slow=True)
    if "Connect" in kind:
        return Failure("the provider could not be reached", retry=True)
    return Failure(f"the call failed ({kind})")


def _is_spent(code: str | None) -> bool:
    named = code in {"insufficient_quota", "credit_balance_exhausted"}
    return named or (code or "").endswith("_spend_limit_exceeded")


def _detail(error: BaseException, name: str) -> str | None:
    body: Any = getattr(error, "body", None)
    details = body.get("error", body) if isinstance(body, dict) else None
    value = details.get(name) if isinstance(details, dict) else None
    return " ".join(value.split()) if isinstance(value, str) else None


def _retry_after(error: BaseException) -> float | None:
    headers = getattr(getattr(error, "response", None), "headers", {})
    for name, per_second in (("retry-after-ms", 1_000), ("retry-after", 1)):
        if (given := headers.get(name, "")).replace(".", "", 1).isdecimal():
            return float(given) / per_second
    return None
