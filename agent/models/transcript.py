"""A record of every request that models get inside a block, on whichever thread."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from pydantic import BaseModel

from .failures import ModelSetupError


class Exchange(BaseModel, frozen=True):
    """One request to a model, and what came back."""

    purpose: str
    model: str
    request: str
    reply: str | None = None
    error: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0
    cached: bool = False


@dataclass
class Transcript:
    """What was said. It shows failures that the caller hid behind a fallback."""

    before_each: Callable[[], object] = dict
    """May raise `ProviderError` to keep a request from being made."""
    exchanges: list[Exchange] = field(default_factory=list)
    setup_error: ModelSetupError | None = None

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Take down what any client is asked inside the block."""
        token = _CURRENT.set(self)
        try:
            yield
        finally:
            _CURRENT.reset(token)


_CURRENT: ContextVar[Transcript | None] = ContextVar("transcript", default=None)


def current_transcript() -> Transcript | None:
    """Give the transcript that is being recorded, if one is."""
    return _CURRENT.get()
