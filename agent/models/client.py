"""Asks a chat model, with one layer of retries, a deadline, a cache and a count of tokens."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from random import uniform
from threading import Lock
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage

from .failures import LONGEST_WAIT, Failure, ModelSetupError, ProviderError, classify
from .replies import Reply, ReplyCache
from .setup import create_model
from .steps import Call, Pause, Steps

_ATTEMPTS = 3
_FIRST_WAIT = 0.5
_FAILURES_TO_OPEN = 16
_OPEN_SECONDS = 30.0
_DEFAULT_DEADLINE = 60.0


@dataclass
class Usage:
    """What a client has done so far. Tokens are those paid for, so cached replies add none."""

    calls: int = 0
    cached: int = 0
    failed: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class ModelClient:
    """One chat model, shared by many threads or tasks.

    After a refused key, a spent quota or many failures in a row, its circuit breaker opens:
    calls fail at once for a while, so that an outage does not cost a timeout for every customer.

    Args:
        model: A chat model, or `provider:name`.
        cache: A folder in which to keep replies.
    """

    def __init__(
        self, model: BaseChatModel | str, *, cache: str | PathLike[str] | None = None
    ) -> None:
        self.model = create_model(model) if isinstance(model, str) else model
        self.name = str(getattr(self.model, "model_name", type(self.model).__name__))
        self.usage = Usage()
        self._cache = None if cache is None else ReplyCache(Path(cache))
        self._lock = Lock()
        self._failures, self._open_until = 0, 0.0
        self._circuit_error: Callable[[], Exception] = Exception

    @property
    def settings(self) -> dict[str, Any]:
        """All about the model that can change a reply, and no secret."""
        model: Any = self.model
        bound: dict[str, Any] = {}
        while inner := vars(model).get("bound") or vars(model).get("runnable"):
            model, bound = inner, vars(model).get("kwargs", {}) | bound
        url = getattr(model, "openai_api_base", None) or getattr(model, "groq_api_base", None)
        own = model.asdict() if isinstance(model, BaseChatModel) else {"type": repr(model)}
        return {"base_url": url} | own | getattr(model, "_default_params", {}) | bound

    def ask(
        self, messages: Sequence[BaseMessage], *, sample: int = 0, **options: Any
    ) -> Steps[Reply]:
        """Get one reply.

        Args:
            messages: The request.
            sample: Tells apart repeats of one request, which would share a cached reply.
            options: Passed to the model, such as `logprobs=True`.

        Raises:
            ProviderError: If no reply could be had.
            ModelSetupError: If the key or the model's name is wrong.
        """
        if kept := self.recall(messages, sample=sample, **options):
            self._count(cached=1)
            return kept
        reply = yield from self._call(messages, options)
        self._count(calls=1, input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
        if self._cache:
            self._cache.put(self._request(messages, sample, options), reply)
        return reply

    def recall(
        self, messages: Sequence[BaseMessage], *, sample: int = 0, **options: Any
    ) -> Reply | None:
        """Give the kept reply to a request, if there is one."""
        return self._cache and self._cache.get(self._request(messages, sample, options))

    def _request(
        self, messages: Sequence[BaseMessage], sample: int, options: dict[str, Any]
    ) -> Any:
        return [self.settings, [(each.type, each.text) for each in messages], sample, options]

    def _call(self, messages: Sequence[BaseMessage], options: dict[str, Any]) -> Steps[Reply]:
        # A wrapper may retry or fall back, so it gets more time, and no second layer of retries.
        is_plain = isinstance(self.model, BaseChatModel)
        timeout = getattr(self.model, "request_timeout", None) if is_plain else None
        deadline = timeout if isinstance(timeout, int | float) else _DEFAULT_DEADLINE
        retries_itself = not is_plain or getattr(self.model, "max_retries", 0) != 0
        options = options | ({"stream": False} if getattr(self.model, "streaming", False) else {})
        attempt = 0
        while True:
            self._check_circuit()
            start, attempt = time.perf_counter(), attempt + 1
            try:
                message = yield Call(self.model, messages, options, deadline)
                reply = Reply.of(message, time.perf_counter() - start)
            except Exception as error:
                failure = self._classify(error)
            else:
                self._failures = 0
                return reply
            is_ours = failure.is_generation or not retries_itself
            if not (failure.retry and is_ours and attempt < _ATTEMPTS):
                raise self._give_up(failure)
            backoff = _FIRST_WAIT * 2 ** (attempt - 1) * uniform(0.75, 1.25)
            yield Pause(backoff if failure.wait is None else failure.wait)

    def _check_circuit(self) -> None:
        if time.monotonic() < self._open_until:
            self._count(failed=1)
            raise self._circuit_error()

    def _open_circuit(self, seconds: float, error: Callable[[], Exception]) -> None:
        self._circuit_error, self._open_until = error, time.monotonic() + seconds

    def _classify(self, error: Exception) -> Failure:
        try:
            return classify(error, self.name)
        except ModelSetupError as broken:
            self._open_circuit(_OPEN_SECONDS, partial(ModelSetupError, str(broken)))
            raise

    def _give_up(self, failure: Failure) -> ProviderError:
        with self._lock:
            self.usage.failed += 1
            self._failures += 1
            if failure.spent or self._failures >= _FAILURES_TO_OPEN:
                seconds = max(failure.wait or 0, LONGEST_WAIT) if failure.spent else _OPEN_SECONDS
                self._open_circuit(seconds, partial(ProviderError, failure.cause))
        return ProviderError(failure.cause, refused=failure.refused)

    def _count(self, **amounts: int) -> None:
        with self._lock:
            for name, amount in amounts.items():
                setattr(self.usage, name, getattr(self.usage, name) + amount)
