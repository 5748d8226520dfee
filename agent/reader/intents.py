"""Tells what a request asks for, from its shape. It learns from `examples.tsv` on first use."""

from collections import Counter, defaultdict
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...catalog import Playbook
from ...engine.facts import tokens
from .ids import ID
from .slots import FIELD, OFFER, SlotFinder, shape

_PLACEHOLDERS = {"<id>": ID, "<offer>": OFFER, "<field>": FIELD}


class Intents:
    """A classifier on word and character n-grams, which a typo only dents."""

    def __init__(self, playbook: Playbook) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline, make_union

        table = Path(__file__).with_name("examples.tsv").read_text(encoding="utf-8")
        for placeholder, word in _PLACEHOLDERS.items():
            table = table.replace(placeholder, word)
        labels, texts = zip(*(line.split("\t") for line in table.splitlines()), strict=True)
        self.slots = SlotFinder(playbook, everyday={*tokens(table)})
        shapes = [shape(self.slots(text)) for text in texts]
        self.usual_words: dict[str, Counter[str]] = defaultdict(Counter)
        """For each intent, how many of its examples hold each word."""
        for label, words in zip(labels, shapes, strict=True):
            self.usual_words[label].update({*words})
        features = make_union(
            TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), sublinear_tf=True),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True, min_df=2),
        )
        self._model = make_pipeline(
            features, LogisticRegression(C=20, solver="saga", tol=0.01, random_state=0)
        )
        self._model.fit([_padded(words) for words in shapes], labels)

    def rank(self, shapes: list[list[str]]) -> list[dict[str, float]]:
        """Give each shape's intents with their probabilities, likeliest first."""
        labels = self._model.classes_
        rows = self._model.predict_proba([_padded(each) for each in shapes])
        return [{str(labels[at]): float(row[at]) for at in np.argsort(-row)} for row in rows]


def intents_for(playbook: Playbook) -> Intents:
    """Give the classifier for a playbook, training it only once a process."""
    return _trained(playbook.model_dump_json(exclude_none=True))


@lru_cache(maxsize=8)
def _trained(playbook: str) -> Intents:
    return Intents(Playbook.model_validate_json(playbook))


def _padded(words: list[str]) -> str:
    """Mark the ends, since how a request starts says much about it."""
    return " ".join(["^", *words, "$"])
