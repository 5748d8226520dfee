"""Asks a chat model, with one layer of retries, a deadline, a cache and a count of tokens."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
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
_FAILURES_BEFORE_A_REST = 8
_REST = 30.0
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

    After several failures in a row, or a spent quota, it rests: calls fail at once for a while,
    so that a provider's outage does not cost a timeout for every customer.

    Args:
        model: A chat model, or `provider:name`.
        cache: A folder in which to keep replies.
    """

    def __init__(self, model: BaseChatModel | str, *, cache: Path | None = None) -> None:
        self.model = create_model(model) if isinstance(model, str) else model
        self.name = str(getattr(self.model, "model_name", type(self.model).__name__))
        self.usage = Usage()
        self._cache = cache and ReplyCache(cache)
        self._lock = Lock()
        self._failures, self._resting_until, self._last_cause = 0, 0.0, ""
        self._broken: ModelSetupError | None = None

    @property
    def settings(self) -> dict[str, Any]:
        """All about the model that can change a reply, and no secret."""
        model = self.model
        url = getattr(model, "openai_api_base", None) or getattr(model, "groq_api_base", None)
        return (
            {"model": self.name, "base_url": url}
            | model.asdict()
            | getattr(model, "_default_params", {})
        )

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
        request = self._cache and [
            self.settings,
            [(m.type, m.text) for m in messages],
            sample,
            options,
        ]
        if self._cache and (kept := self._cache.get(request)):
            self._count(cached=1)
            return kept
        reply = yield from self._call(messages, options)
        self._count(calls=1, input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
        if self._cache:
            self._cache.put(request, reply)
        return reply

    def _call(self, messages: Sequence[BaseMessage], options: dict[str, Any]) -> Steps[Reply]:
        timeout = getattr(self.model, "request_timeout", None)
        deadline = timeout if isinstance(timeout, int | float) else _DEFAULT_DEADLINE
        # A client that retries by itself gets no second layer.
        retries_itself = getattr(self.model, "max_retries", 0) != 0
        attempt = 0
        while True:
            self._check_ready()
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

    def _check_ready(self) -> None:
        if self._broken:
            raise self._broken
        if time.monotonic() < self._resting_until:
            self._count(failed=1)
            raise ProviderError(self._last_cause)

    def _classify(self, error: Exception) -> Failure:
        try:
            return classify(error, self.name)
        except ModelSetupError as broken:
            self._broken = broken
            raise

    def _give_up(self, failure: Failure) -> ProviderError:
        with self._lock:
            self.usage.failed += 1
            self._failures += 1
            if failure.spent or self._failures >= _FAILURES_BEFORE_A_REST:
                rest = max(failure.wait or 0, LONGEST_WAIT) if failure.spent else _REST
                self._resting_until, self._last_cause = time.monotonic() + rest, failure.cause
        return ProviderError(failure.cause)

    def _count(self, **amounts: int) -> None:
        with self._lock:
            for name, amount in amounts.items():
                setattr(self.usage, name, getattr(self.usage, name) + amount)
