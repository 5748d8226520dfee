"""Finds the actions whose documents are nearest in meaning to a query."""

import math
from collections.abc import Callable, Collection, Sequence
from functools import cached_property, partial
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...catalog import Action, CarreError, Category, Column, Playbook
from ...catalog.templates import fill, places
from ..tables import Customers, Mask, distinct_rows, size_of
from .embedding import embed

Embed = Callable[[list[str]], Any]
"""Gives a vector for each text."""

_MOST_REMEMBERED = 50_000
# More than two similarities can differ by.
_AHEAD = 3


class ActionIndex:
    """A playbook's action documents in a FAISS inner-product index, built on first use."""

    def __init__(
        self, playbook: Playbook, of_documents: Embed | None = None, of_queries: Embed | None = None
    ) -> None:
        self.playbook = playbook
        local = partial(embed, model=playbook.retrieval.model)
        self._of_documents, self._of_queries = of_documents or local, of_queries or local
        self._vectors: dict[str, NDArray[np.float32]] = {}
        self._lock = Lock()

    def search(
        self, queries: Sequence[str], k: int, *, among: Collection[int] | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """Give the cosine similarities and positions of each query's nearest actions.

        Args:
            queries: Texts. Each distinct one is embedded once, and remembered.
            k: How many actions, at most.
            among: Positions of the only actions to consider. They are filtered within the
                search, so one that is far from the query is still found.
        """
        import faiss

        allowed = np.arange(len(self.playbook.actions)) if among is None else np.array([*among])
        if not (count := min(k, len(allowed))) or not queries:
            return np.empty((len(queries), 0), np.float32), np.empty((len(queries), 0), np.int64)
        only = faiss.SearchParameters(sel=faiss.IDSelectorBatch(allowed))  # pyright: ignore
        with self._lock:
            return self._index.search(self._embed(queries), count, params=only)

    def nearest(
        self, query: str, k: int, *, among: Collection[str] | None = None
    ) -> list[tuple[Action, float]]:
        """Give the actions nearest to a text with their similarities, from all or some ids."""
        actions = self.playbook.actions
        named = {self.playbook.position(each) for each in among or ()}
        [scores], [positions] = self.search([query], k, among=None if among is None else named)
        return [(actions[at], score) for at, score in zip(positions, scores.tolist(), strict=True)]

    def queries(self, customers: Customers) -> tuple[list[str], NDArray[np.intp]]:
        """Give the distinct queries that describe these customers, and which is whose."""
        template = self.playbook.retrieval.query
        if template is None:
            raise CarreError(f"The playbook {self.playbook.name} has no retrieval query. Add one.")
        columns = self.playbook.inputs
        rounded = {name: _coarsen(columns[name], customers[name]) for name in places(template)}
        whose, examples = distinct_rows([*rounded.values()] or [np.zeros(size_of(customers))])

        def query(row: int) -> str:
            return fill(template, lambda name: _word(columns[name], rounded[name][row]))

        return [query(row) for row in examples.tolist()], whose

    def shortlist(self, customers: Customers, k: int, is_open: Mask) -> Mask:
        """Tell, with a row per action, which are candidates for each customer.

        An action and its variants are one candidate, so that near twins cannot crowd the rest
        out. The nearest open one of each family comes before any second. A `flat` playbook
        takes the `k` nearest documents, open or not.
        """
        queries, whose = self.queries(customers)
        if self.playbook.retrieval.flat:
            chosen = np.zeros((len(self.playbook.actions), len(queries)), bool)
            np.put_along_axis(chosen, self.search(queries, k)[1].T, True, axis=0)
            return chosen.take(whose, axis=1)

        sizes = [1 + len(action.variants) for action in self.playbook.main_actions]
        starts = np.cumsum([0, *sizes[:-1]], dtype=np.intp)
        nearness = np.maximum.reduceat(self._similarities(queries), starts).take(whose, axis=1)
        nearness[~np.logical_or.reduceat(is_open, starts)] = -np.inf
        for members in self._families:
            leaders = members[nearness[members].argmax(axis=0)]
            nearness[leaders, np.arange(len(whose))] += _AHEAD
        chosen = np.zeros(nearness.shape, bool)
        np.put_along_axis(chosen, np.argsort(-nearness, axis=0, kind="stable")[:k], True, axis=0)
        return chosen.repeat(sizes, axis=0)

    def _similarities(self, queries: Sequence[str]) -> NDArray[np.float32]:
        """Give every action's similarity to each query. The index would have to sort them all."""
        with self._lock:
            vectors = self._embed(queries).reshape(len(queries), self._documents.shape[1])
            return self._documents @ vectors.T

    @cached_property
    def _families(self) -> list[NDArray[np.intp]]:
        """The positions of each family's main actions."""
        families = np.array([action.family for action in self.playbook.main_actions])
        return [np.flatnonzero(families == family) for family in np.unique(families)]

    @cached_property
    def _documents(self) -> NDArray[np.float32]:
        """A vector for each action."""
        documents = [action.document for action in self.playbook.actions]
        return _unit(self._of_documents(documents))

    @cached_property
    def _index(self) -> Any:
        import faiss

        index: Any = faiss.IndexFlatIP(self._documents.shape[1])
        index.add(self._documents)
        return index

    def _embed(self, queries: Sequence[str]) -> NDArray[np.float32]:
        if len(self._vectors) > _MOST_REMEMBERED:
            self._vectors.clear()
        if new := [query for query in dict.fromkeys(queries) if query not in self._vectors]:
            self._vectors.update(zip(new, _unit(self._of_queries(new)), strict=True))
        return np.array([self._vectors[query] for query in queries])


def _unit(vectors: Any) -> NDArray[np.float32]:
    rows = np.asarray(vectors, np.float32)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12)


def _coarsen(column: Column, values: NDArray[Any]) -> NDArray[Any]:
    """Keep two digits of a number. An embedding reads no more, and queries then repeat."""
    if isinstance(column, Category):
        return values
    step = 10 ** (np.floor(np.log10(np.maximum(abs(values), math.ulp(1)))) - 1)
    return (values / step).round() * step


def _word(column: Column, value: float) -> str:
    return column.show(value) if column.known(value) else "unknown"
