"""Spreads array work over the cores. NumPy and Arrow release the interpreter lock as they run."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_MOST_THREADS = 8
_FEWEST_ROWS = 20_000


def spread(
    work: Callable[[_Item], _Result], items: Sequence[_Item], *, rows: int
) -> Iterator[_Result]:
    """Map `work` over `items` in order, on threads once there are enough rows to repay them."""
    if rows < _FEWEST_ROWS:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        yield from pool.map(work, items)
