"""Spreads array work over the cores. NumPy and Arrow release the interpreter lock as they run."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import current_thread
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Work that is already on one of these threads is not spread again.
_NAME = "carre-worker"
_MOST_THREADS = 8
_FEWEST_ROWS = 20_000


def spread(
    work: Callable[[_Item], _Result], items: Sequence[_Item], *, rows: int
) -> Iterator[_Result]:
    """Map `work` over `items` in order, on threads once there are enough rows to repay them."""
    return (map if rows < _FEWEST_ROWS else in_order)(work, items)


def ahead(items: Iterator[_Item]) -> Iterator[_Item]:
    """Make each next item on another thread, while the caller works on the last."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def in_order(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
    """Map on threads, taking items only as there is room, so that memory stays bounded."""
    if current_thread().name.startswith(_NAME):
        yield from map(work, items)
        return
    threads, pending = min(os.cpu_count() or 1, _MOST_THREADS), deque()
    with ThreadPoolExecutor(threads, _NAME) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
