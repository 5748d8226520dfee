"""Lets logic that calls a model be written once, and run either sync or async.

The logic is a generator that yields each `Call` or `Pause`, and is sent the result or thrown
the error. `run` and `arun` are the only code that does the waiting.
"""

import asyncio
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from contextvars import copy_context
from dataclasses import dataclass
from threading import Thread
from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig, ensure_config
from langchain_core.runnables.config import (
    get_callback_manager_for_config,
    var_child_runnable_config,
)
from langgraph.constants import TAG_NOSTREAM

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Call:
    """A request to a model, to be abandoned after `deadline` seconds."""

    model: BaseChatModel
    messages: Sequence[BaseMessage]
    options: dict[str, Any]
    deadline: float

    def wait(self, config: RunnableConfig) -> BaseMessage:
        """Make the call on a thread of its own, since not every model can be given a timeout."""
        future: Future[BaseMessage] = Future()

        def call() -> None:
            # A bound model merges in the ambient config, which would bring the streams back.
            var_child_runnable_config.set(config)
            try:
                future.set_result(self.model.invoke(self.messages, config, **self.options))
            except BaseException as error:
                future.set_exception(error)

        Thread(target=copy_context().run, args=[call], daemon=True).start()
        return future.result(self.deadline)

    async def await_(self, config: RunnableConfig) -> BaseMessage:
        """Make the call."""
        context = copy_context()
        context.run(var_child_runnable_config.set, config)
        call = self.model.ainvoke(self.messages, config, **self.options)
        return await asyncio.wait_for(asyncio.create_task(call, context=context), self.deadline)


@dataclass(frozen=True)
class Pause:
    """A wait before the next attempt."""

    seconds: float

    def wait(self, _config: RunnableConfig) -> None:
        """Sleep."""
        time.sleep(self.seconds)

    async def await_(self, _config: RunnableConfig) -> None:
        """Sleep."""
        await asyncio.sleep(self.seconds)


Steps = Generator[Call | Pause, Any, _Result]


def run(steps: Steps[_Result], config: RunnableConfig | None = None) -> _Result:
    """Carry the steps out in this thread."""
    resume: Callable[[Any], Call | Pause] = steps.send
    outcome: Any = None
    while True:
        try:
            step = resume(outcome)
        except StopIteration as done:
            return done.value
        try:
            resume, outcome = steps.send, step.wait(unstreamed(config))
        except Exception as error:
            resume, outcome = steps.throw, error


async def arun(steps: Steps[_Result], config: RunnableConfig | None = None) -> _Result:
    """Carry the steps out on the event loop."""
    resume: Callable[[Any], Call | Pause] = steps.send
    outcome: Any = None
    while True:
        try:
            step = resume(outcome)
        except StopIteration as done:
            return done.value
        try:
            resume, outcome = steps.send, await step.await_(unstreamed(config))
        except Exception as error:
            resume, outcome = steps.throw, error


def unstreamed(config: RunnableConfig | None) -> RunnableConfig:
    """Keep a draft out of every stream, while tracing and usage callbacks still see the call.

    The tag covers LangGraph's message stream only. `astream_events` and `astream_log` are fed by
    handlers of their own, which are known by their way of tapping output.
    """
    config = ensure_config(config)
    callbacks = get_callback_manager_for_config(config).copy()
    for handler in [*callbacks.handlers]:
        if hasattr(handler, "tap_output_aiter"):
            callbacks.remove_handler(handler)
    return {**config, "callbacks": callbacks, "tags": [*config.get("tags", []), TAG_NOSTREAM]}
