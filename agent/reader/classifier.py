"""A linear classifier on the words of a text. It learns in a second, and answers at once."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

Features = list[str]

_ENDS_A_CLAUSE = frozenset(", ; : . ? but though tho however instead so then except".split())
_JOINS = frozenset("and + or plus the n both also".split())


class Classifier:
    """Gives each label its own probability, by logistic regression on which features are there.

    `by_rarity` makes rare features count for more, which suits topics and not yes or no.
    """

    def __init__(
        self,
        examples: Sequence[Features],
        labels: Sequence[Collection[str]],
        *,
        by_rarity: bool = False,
    ) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression

        weigher = TfidfVectorizer(analyzer=list, binary=True, use_idf=by_rarity)  # pyright: ignore[reportArgumentType]
        table = weigher.fit_transform(examples)
        self._columns = weigher.vocabulary_
        self._rarity = weigher.idf_ if by_rarity else np.ones(len(self._columns))
        self._labels = sorted({label for some in labels for label in some})
        options = {"C": 60, "solver": "liblinear", "dual": True, "tol": 0.1, "random_state": 0}
        models = [
            LogisticRegression(**options).fit(table, [label in some for some in labels])
            for label in self._labels
        ]
        self._weights = np.column_stack([model.coef_[0] for model in models])
        self._intercepts = np.ravel([model.intercept_ for model in models])

    def __call__(self, features: Features) -> dict[str, float]:
        """Give each label's probability."""
        columns = [self._columns[each] for each in {*features} if each in self._columns]
        values = self._rarity[columns]
        logits = values @ self._weights[columns] / (np.linalg.norm(values) or 1) + self._intercepts
        return dict(zip(self._labels, (1 / (1 + np.exp(-logits))).tolist(), strict=True))


def examples(name: str) -> list[tuple[list[str], list[str]]]:
    """Read a file of examples: on each line some labels, a tab, and some words."""
    lines = (Path(__file__).with_name("examples") / name).read_text("utf-8").splitlines()
    return [(labels.split(), text.split()) for labels, text in (x.split("\t") for x in lines)]


def of_a_text(words: Sequence[str]) -> Features:
    """Describe a whole text: its words, their pairs and triples, and their parts."""
    marked = ["^", *words, "$"]
    triples = map(" ".join, zip(marked, marked[1:], marked[2:], strict=False))
    skips = map(" _ ".join, zip(marked, marked[2:], strict=False))
    return [*_grams(marked), *triples, *skips, *(part for word in words for part in _parts(word))]


def of_a_place(words: Sequence[str], at: int, peers: Collection[str]) -> Features:
    """Describe one word by those around it.

    `peers` are words of its own kind. Those that it is listed with share its context, as in "took
    A and B", and any other ends that context, as in "no to A, yes to B".
    """
    before, after = ["^", *words[:at]][::-1], [*words[at + 1 :], "$"]
    features = [words[at], f"{before[0]} @ {after[0]}", f"{before[0]} {words[at]}"]
    near = []
    for side, others in (("<", before), (">", after)):
        others = _past_a_list(others, peers)
        features += [f"{side}{' '.join(others[:length])}" for length in (1, 2, 3, 4)]
        end = next(
            n for n, word in enumerate([*others, "."]) if word in peers or word in _ENDS_A_CLAUSE
        )
        reach = next(n for n, word in enumerate([*others, *peers]) if word in peers)
        features += _tagged(f"{side}near ", _grams(others[:end]))
        features += _tagged(f"{side}far ", _grams(others[end:reach]))
        features += _tagged("elsewhere ", others[reach:])
        near.append(others[: end + 1])
    clause = [*near[0][::-1], "@", *near[1]]
    return features + _tagged("clause ", of_a_text(clause))


def _past_a_list(others: list[str], peers: Collection[str]) -> list[str]:
    joins = next(n for n, word in enumerate(others) if word not in _JOINS)
    return _past_a_list(others[joins + 1 :], peers) if others[joins] in peers else others


def _grams(words: Sequence[str]) -> Features:
    return [*words, *map(" ".join, pairwise(words))]


def _tagged(tag: str, features: Iterable[str]) -> Features:
    return [tag + each for each in features]


@lru_cache(maxsize=1 << 15)
def _parts(word: str) -> Features:
    """Give a word's runs of four letters, most of which a typo or another ending leaves alone."""
    padded = f"({word})"
    return [padded[at : at + 4] for at in range(len(padded) - 3)] if word.isalpha() else []
