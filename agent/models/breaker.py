"""A circuit breaker: while it is open, calls fail at once."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from threading import Lock

from .failures import LONGEST_WAIT, ModelSetupError, ProviderError

_FAILURES_TO_OPEN, _REFUSED_KEYS_TO_OPEN = 16, 2
_OPEN_SECONDS = 30.0


class CircuitBreaker:
    """Opens at a spent quota or after failures in a row, and closes again by itself."""

    def __init__(self) -> None:
        self._lock, self._failures, self._open_until = Lock(), 0, 0.0
        self._error: Exception = Exception()

    @contextmanager
    def guarding(self) -> Iterator[None]:
        """Run a block that calls a provider, or else raise what opened the breaker."""
        if time.monotonic() < self._open_until:
            raise copy(self._error)
        try:
            yield
        except ModelSetupError as error:
            self._note(error, _REFUSED_KEYS_TO_OPEN, _OPEN_SECONDS)
            raise
        except ProviderError as error:
            if error.failure.spent:
                self._note(error, 1, max(error.failure.wait or 0, LONGEST_WAIT))
            else:
                self._note(error, _FAILURES_TO_OPEN, _OPEN_SECONDS)
            raise
        self._failures = 0

    def _note(self, error: Exception, enough: int, seconds: float) -> None:
        with self._lock:
            self._failures += 1
            if self._failures >= enough:
                self._error, self._open_until = error, time.monotonic() + seconds
