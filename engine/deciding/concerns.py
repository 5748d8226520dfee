"""Tells which of a playbook's concerns some words speak of, and abstains when unsure.

It is kernel ridge regression on the playbook's examples. Two texts are alike if their embeddings
are, and a little more if they share spellings, which catches names that an embedding blurs.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock

import numpy as np

from ...catalog import Concern, Playbook
from ..risk import Floats
from .embedding import embed

_SHARPNESS, _SPELLING_WEIGHT, _RIDGE = 1.5, 0.3, 0.3
_LEAST_SCORE, _PLAIN_SCORE = 0.35, 0.5
_LEAVING = ("wants to cancel", "wants to leave", "wants to resign", "wants to quit")
_LONGEST_TEXT = 1_000
_TRAINING = Lock()


def read_concern(playbook: Playbook, text: str, *, only_if_plain: bool = False) -> Concern | None:
    """Give the concern in a text, or None if it gives none or that is in doubt.

    `only_if_plain` asks for more certainty, of a text that is likely to be about something else.
    """
    if not playbook.concerns or not text.strip():
        return None
    examples = tuple(concern.examples for concern in playbook.concerns)
    with _TRAINING:
        classifier = _trained(examples, playbook.retrieval.model)
    scores = classifier.scores(text[:_LONGEST_TEXT])
    best = int(scores.argmax())
    is_sure = best < len(examples) and scores[best] >= (
        _PLAIN_SCORE if only_if_plain else _LEAST_SCORE
    )
    return playbook.concerns[best] if is_sure else None


class _Classifier:
    """Scores a text for each group of examples, and last for giving no reason at all."""

    def __init__(self, groups: Sequence[Sequence[str]], model: str) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer

        no_reason = Path(__file__).with_name("no_reason.txt").read_text("utf-8").splitlines()
        groups = [*groups, [*no_reason, *_LEAVING]]
        texts = [text for group in groups for text in group]
        labels = np.eye(len(groups)).repeat([*map(len, groups)], axis=0)
        self._model, vectors = model, embed(texts, model)
        self._speller = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
        self._spellings = self._speller.fit_transform(texts).T.tocsr()  # pyright: ignore

        # Callers say that they are leaving in the same breath, so each example is also learned so.
        blended = vectors + np.resize(vectors[-len(_LEAVING) :], vectors.shape)
        self._vectors = np.vstack([vectors, blended / np.linalg.norm(blended, axis=1)[:, None]])
        likeness = self._likeness(self._vectors, texts * 2)
        ridge = _RIDGE * np.eye(len(likeness))
        self._weights = np.linalg.solve(likeness + ridge, np.vstack([labels, labels]))

    def scores(self, text: str) -> Floats:
        return (self._likeness(embed([text], self._model), [text]) @ self._weights)[0]

    def _likeness(self, vectors: np.ndarray, texts: list[str]) -> Floats:
        in_meaning = np.exp(_SHARPNESS * (vectors @ self._vectors.T - 1))
        in_spelling = (self._speller.transform(texts) @ self._spellings).toarray()  # pyright: ignore
        return in_meaning + _SPELLING_WEIGHT * np.tile(in_spelling, 2)


_trained = lru_cache(maxsize=8)(_Classifier)
