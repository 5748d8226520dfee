"""Waiting for a model: for no longer than a deadline, and with its draft out of sight."""

from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from threading import Thread
from typing import TypeVar

from langchain_core.runnables import RunnableConfig, ensure_config
from langchain_core.runnables.config import (
    get_callback_manager_for_config,
    var_child_runnable_config,
)
from langgraph.constants import TAG_NOSTREAM

_Result = TypeVar("_Result")


def within(seconds: float, work: Callable[[], _Result], config: RunnableConfig) -> _Result:
    """Do some work on a thread of its own, since not every model can be given a timeout."""
    future: Future[_Result] = Future()

    def run() -> None:
        # A bound model merges in the ambient config, which would bring the streams back.
        var_child_runnable_config.set(config)
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=copy_context().run, args=[run], daemon=True).start()
    return future.result(seconds)


def unstreamed() -> RunnableConfig:
    """Keep a draft out of every stream, while tracing and usage callbacks still see the call.

    The tag covers LangGraph's message stream only. `astream_events` and `astream_log` are fed by
    handlers of their own, which are known by their way of tapping output.
    """
    config = ensure_config()
    callbacks = get_callback_manager_for_config(config).copy()
    for handler in [*callbacks.handlers]:
        if hasattr(handler, "tap_output_aiter"):
            callbacks.remove_handler(handler)
    return {**config, "callbacks": callbacks, "tags": [*config.get("tags", []), TAG_NOSTREAM]}
