"""One chat model, with a deadline, a circuit breaker, a cache and a count of what it used."""

import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from langchain_core.callbacks import UsageMetadataCallbackHandler
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig, RunnableLambda
from langchain_core.runnables.config import get_callback_manager_for_config
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel

from .breaker import CircuitBreaker
from .failures import ModelSetupError, PassingError, ProviderError, classify
from .replies import Reply, ReplyCache, written_out
from .setup import create_model
from .transcript import Exchange, current_transcript
from .waiting import unstreamed, within

_Result = TypeVar("_Result")

_ATTEMPTS = 3
_DEFAULT_DEADLINE = 60.0


@dataclass(frozen=True)
class Usage:
    """What a client has done so far. Tokens are those paid for, so cached replies add none."""

    calls: int
    cached: int
    failed: int
    input_tokens: int
    output_tokens: int


class ModelClient:
    """One chat model, shared by the chain, the assistant and the judges, on any thread.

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
        named = (getattr(self.model, each, None) for each in ("model_name", "model"))
        self.name = next(
            (each for each in named if isinstance(each, str)), type(self.model).__name__
        )
        self._cache = None if cache is None else ReplyCache(Path(cache))
        self._breaker, self._tokens = CircuitBreaker(), UsageMetadataCallbackHandler()
        self._counts, self._lock = dict.fromkeys(["calls", "cached", "failed"], 0), Lock()

    @classmethod
    def of(cls, model: "BaseChatModel | ModelClient | str") -> "ModelClient":
        """Give a client as it is, or make one."""
        return model if isinstance(model, ModelClient) else cls(model)

    @property
    def usage(self) -> Usage:
        """The calls and tokens so far."""
        used = self._tokens.usage_metadata.values()
        tokens = {
            name: sum(each[name] for each in used) for name in ("input_tokens", "output_tokens")
        }
        return Usage(**self._counts, **tokens)

    @property
    def settings(self) -> dict[str, Any]:
        """All about the model that can change a reply, and no secret."""
        model: Any = self.model
        bound: dict[str, Any] = {}
        while inner := vars(model).get("bound") or vars(model).get("runnable"):
            model, bound = inner, vars(model).get("kwargs", {}) | bound
        urls = (
            getattr(model, x, None)
            for x in ("openai_api_base", "groq_api_base", "anthropic_api_url")
        )
        own = model.asdict() if isinstance(model, BaseChatModel) else {"type": repr(model)}
        return (
            {"base_url": next(filter(None, urls), None)}
            | own
            | getattr(model, "_default_params", {})
            | bound
        )

    def ask(
        self,
        messages: Sequence[BaseMessage],
        *,
        purpose: str = "",
        schema: type[BaseModel] | None = None,
        sample: int = 0,
        seconds: float | None = None,
        **options: Any,
    ) -> Reply:
        """Get one reply. It reaches no stream.

        Args:
            messages: The request.
            purpose: Names the request in a transcript.
            schema: Asks for structured output, which comes as JSON in the reply's text.
            sample: Tells apart repeats of one request, which would share a cached reply.
            seconds: Makes one attempt of at most this long, for someone who is waiting.
            options: Passed to the model, such as `logprobs=True`.

        Raises:
            ProviderError: If no reply could be had.
            ModelSetupError: If the key or the model's name is wrong.
        """

        def send(config: RunnableConfig) -> BaseMessage:
            return self._invoke(messages, schema, config, options)

        request = self._request(messages, sample, options)
        return self._recorded(purpose, messages, lambda: self._reply(request, send, seconds))

    def ask_through(
        self,
        send: Callable[[], BaseMessage],
        messages: Sequence[BaseMessage],
        tools: Sequence[Any],
        seconds: float | None,
    ) -> Reply:
        """Get one reply as `ask` does, where an agent does the sending."""
        described = [*map(convert_to_openai_tool, tools)] if self._cache else None
        request = self._request(messages, 0, {"tools": described})
        return self._recorded(
            "assist", messages, lambda: self._reply(request, lambda _: send(), seconds)
        )

    def recall(
        self, messages: Sequence[BaseMessage], *, sample: int = 0, **options: Any
    ) -> Reply | None:
        """Give the kept reply to a request, if there is one."""
        return self._cache and self._cache.get(self._request(messages, sample, options))

    def call(
        self, work: Callable[[RunnableConfig], _Result], seconds: float | None = None
    ) -> _Result:
        """Do some work that calls the model, with all that `ask` adds but the cache."""
        # A wrapper may retry or fall back, so it gets more time, and no second layer of retries.
        is_plain = isinstance(self.model, BaseChatModel)
        retries_itself = not is_plain or getattr(self.model, "max_retries", 0) != 0
        timeouts = (
            getattr(self.model, x, None) for x in ("request_timeout", "default_request_timeout")
        )
        own = next(
            (x for x in timeouts if is_plain and isinstance(x, int | float)), _DEFAULT_DEADLINE
        )
        config, not_before = self._config(), [0.0]

        def attempt(_: object) -> _Result:
            time.sleep(max(not_before[0] - time.monotonic(), 0))
            try:
                return within(seconds or own, lambda: work(config), config)
            except Exception as error:
                failure = classify(error, self.name)
            not_before[0] = time.monotonic() + (failure.wait or 0)
            is_ours = failure.is_generation or not retries_itself
            raise (PassingError if failure.retry and is_ours else ProviderError)(failure)

        retrying = RunnableLambda(attempt).with_retry(
            retry_if_exception_type=(PassingError,),
            stop_after_attempt=1 if seconds else _ATTEMPTS,
            exponential_jitter_params={"max": 0.5, "jitter": 0.25},
        )
        try:
            with self._breaker.guarding():
                result = retrying.invoke(None, {"callbacks": []})
        except (ProviderError, ModelSetupError):
            self._count("failed")
            raise
        self._count("calls")
        return result

    def _reply(
        self, request: Any, send: Callable[[RunnableConfig], BaseMessage], seconds: float | None
    ) -> Reply:
        if kept := self._cache and self._cache.get(request):
            self._count("cached")
            return kept
        start = time.perf_counter()
        reply = Reply.of(self.call(send, seconds), time.perf_counter() - start)
        if self._cache:
            self._cache.put(request, reply)
        return reply

    def _recorded(
        self, purpose: str, messages: Sequence[BaseMessage], get: Callable[[], Reply]
    ) -> Reply:
        if (transcript := current_transcript()) is None:
            return get()
        request = "\n\n".join(f"[{each.type}]\n{_written(each)}" for each in messages)
        sent = partial(Exchange, purpose=purpose, model=self.name, request=request)
        try:
            transcript.before_each()
            reply = get()
        except ModelSetupError as error:
            transcript.setup_error = error
            raise
        except ProviderError as error:
            transcript.exchanges.append(sent(error=str(error)))
            raise
        cost = reply.model_dump(include={"input_tokens", "output_tokens", "seconds", "cached"})
        transcript.exchanges.append(sent(reply=written_out(reply.text, reply.tool_calls), **cost))
        return reply

    def _invoke(
        self,
        messages: Sequence[BaseMessage],
        schema: type[BaseModel] | None,
        config: RunnableConfig,
        options: dict[str, Any],
    ) -> BaseMessage:
        # A model with no structured output is left to follow the prompt.
        with suppress(NotImplementedError, AttributeError):
            if schema:
                form = self.model.with_structured_output(
                    schema.model_json_schema(), include_raw=True
                )
                found: Any = form.invoke(messages, config)
                parsed, raw = found["parsed"], found["raw"]
                return raw.model_copy(update={"content": json.dumps(parsed)}) if parsed else raw
        whole: Any = {"stream": False} if getattr(self.model, "streaming", False) else {}
        return self.model.invoke(messages, config, **options, **whole)

    def _config(self) -> RunnableConfig:
        config = unstreamed()
        callbacks = get_callback_manager_for_config(config).copy()
        callbacks.add_handler(self._tokens)
        return {**config, "callbacks": callbacks}

    def _request(
        self, messages: Sequence[BaseMessage], sample: int, options: dict[str, Any]
    ) -> Any:
        return [self.settings, [(each.type, _written(each)) for each in messages], sample, options]

    def _count(self, what: str) -> None:
        with self._lock:
            self._counts[what] += 1


def _written(message: BaseMessage) -> str:
    return written_out(message.text, getattr(message, "tool_calls", ()))
