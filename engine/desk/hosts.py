"""Finds customers through a host's own look-up, which may be slow, async or broken."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from inspect import isawaitable
from threading import Thread
from typing import Any

from ...catalog import CarreError
from ..tables import Record

LookUp = Callable[[str], Record | Awaitable[Record | None] | None]
"""A host's way from an id to a record. For no such id it gives None, or raises `KeyError(id)`."""

CALLERS_LOOP: ContextVar[asyncio.AbstractEventLoop | None] = ContextVar("loop", default=None)
"""The loop of an async caller, whose clients an async look-up may depend on."""

_FOUND: ContextVar[dict[Any, Record | None] | None] = ContextVar("found", default=None)
_LONGEST_WAIT = 30


class LookUpError(CarreError):
    """A host's look-up that failed, as against one that found nobody."""


@contextmanager
def asking_once() -> Iterator[None]:
    """Ask a host about each id only once inside the block."""
    token = _FOUND.set({})
    try:
        yield
    finally:
        _FOUND.reset(token)


def ask_host(look_up: LookUp, customer_id: str) -> Record | None:
    """Give the record with an id, or None if there is none."""
    found, key = _FOUND.get(), (id(look_up), customer_id)
    found = {} if found is None else found
    if key not in found:
        try:
            record = look_up(customer_id)
            found[key] = _result_of(record) if isawaitable(record) else record
        except Exception as error:
            missing = [str(each).casefold() for each in error.args[:1]]
            if not isinstance(error, KeyError) or missing not in ([], [customer_id.casefold()]):
                raise LookUpError(f"The look-up failed, with {error!r}.") from error
            found[key] = None
    return found[key]


def _result_of(awaited: Awaitable[Record | None]) -> Record | None:
    waiting = asyncio.wait_for(awaited, _LONGEST_WAIT)
    return asyncio.run_coroutine_threadsafe(waiting, CALLERS_LOOP.get() or _own_loop()).result()


@cache
def _own_loop() -> asyncio.AbstractEventLoop:
    """Keep one loop for callers that have none, since a client stays bound to its first."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop
