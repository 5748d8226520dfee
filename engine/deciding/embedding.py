"""Turns texts into vectors, with a sentence-transformers model on this machine."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...catalog import CarreError

_LOCK = Lock()
_BATCH = 64


def embed(texts: Sequence[str], model: str) -> NDArray[np.float32]:
    """Give each text's vector, of length one."""
    with _LOCK:
        encoder = _encoder(model)
        import torch

        # On a busy machine, threads that wait for one another make a short text ten times slower.
        threads = torch.get_num_threads()
        torch.set_num_threads(threads if len(texts) > _BATCH else 1)
        try:
            return encoder.encode(
                list(texts), batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False
            )
        finally:
            torch.set_num_threads(threads)


@cache
def _encoder(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

    # Left to itself, the library asks the Hub at every load, and waits minutes if it is silent.
    with suppress(OSError, ValueError):
        return SentenceTransformer(name, device="cpu", local_files_only=True)
    try:
        return SentenceTransformer(name, device="cpu")
    except OSError as error:
        raise CarreError(
            f"Could not load the embedding model {name}, which is downloaded on first use: {error}"
        ) from error
