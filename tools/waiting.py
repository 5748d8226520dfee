"""Lets code that blocks serve an async caller, and wait for that caller's coroutines."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from ..engine.desk import CALLERS_LOOP

_Result = TypeVar("_Result")

# These threads mostly wait for a provider or a host, so there are far more of them than cores.
_POOL = ThreadPoolExecutor(256, "carre-waiting")


async def off_the_loop(work: Callable[[], _Result]) -> _Result:
    """Do blocking work on a thread. An async look-up that it makes runs on this loop."""
    loop, context = asyncio.get_running_loop(), copy_context()
    context.run(CALLERS_LOOP.set, loop)
    return await loop.run_in_executor(_POOL, context.run, work)
