"""Runs a search for recourse over a book, and words what it finds."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ...catalog import CarreError, Playbook
from ...catalog.errors import quote
from ...catalog.spelling import join_words
from ..risk import Network, RiskModel, Spread
from ..tables import Book, Customers, select
from .answers import Route
from .exact import cheapest_paths
from .options import STAY, Grid, lay_out
from .paths import Paths

Method = Literal["exact", "gradient"]

MOST_ALTERNATIVES = 10
_BLOCK_ROWS = 1_024
_NO_CHANGE = "Change nothing."


@dataclass(frozen=True)
class Finder:
    """One question about recourse, ready to be put about any customers."""

    playbook: Playbook
    model: RiskModel
    spreads: dict[str, Spread]
    target: float = 0.5
    method: Method = "exact"
    alternatives: int = 0
    top_k: int = 10
    """How many levers the gradient method may move."""
    weighs_cost: bool = True
    """False takes the cost out of the gradient method's objective, for the paper's ablation."""
    frozen: Collection[str] = ()
    """Levers that must not move."""

    def __post_init__(self) -> None:
        """Refuse a question that has no answer."""
        if not self.playbook.levers:
            raise CarreError(f"The playbook {self.playbook.name} has no lever. Give a column one.")
        if not 0 < self.target <= 1:
            raise CarreError(f"The target is a risk above 0 and up to 1, not {self.target}.")
        if not 0 <= self.alternatives <= MOST_ALTERNATIVES:
            raise CarreError(f"Ask for from 0 to {MOST_ALTERNATIVES} alternatives.")
        if self.method not in ("exact", "gradient"):
            raise CarreError(f"The method is exact or gradient, not {quote(self.method)}.")
        if self.method == "gradient" and not isinstance(self.model, Network):
            raise CarreError("The gradient method needs an advisor whose risk model is network.")
        if self.top_k < 1:
            raise CarreError("At least one lever must be free to move.")
        if self.method == "gradient" and self.alternatives:
            raise CarreError("Only the exact method gives alternatives.")

    def __call__(self, book: Book) -> Iterator[dict[str, Any]]:
        """Give the fields of each row's `Recourse`, apart from who it is."""
        trusted = book.trusted
        for start in range(0, book.size, _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            customers = select(book.customers, block)
            risks = self.model.risk(customers)
            at_risk = (risks >= self.target) & trusted[block]
            answers = self._answers(select(customers, at_risk))
            for row, (risk, needs) in enumerate(zip(risks.tolist(), at_risk, strict=True), start):
                if needs:
                    yield next(answers) | {"risk": risk}
                elif trusted[row]:
                    figures = {"risk": risk, "risk_after": risk, "cost": 0, "rule": _NO_CHANGE}
                    yield figures | {"found": True, "proven": True}
                else:
                    yield {"problem": book.problems[row]}

    def _answers(self, customers: Customers) -> Iterator[dict[str, Any]]:
        grid = lay_out(self.playbook, self.spreads, self.model, customers, self.frozen)
        paths, proven = self._search(grid)
        routes = zip(paths.who.tolist(), self._routes(grid, paths), strict=True)
        for who, own in groupby(routes, lambda pair: pair[0]):
            best, *others = (route for _, route in own)
            verdict = {"found": best["risk_after"] < self.target, "proven": bool(proven[who])}
            yield best | verdict | {"alternatives": [Route(**each) for each in others]}

    def _search(self, grid: Grid) -> tuple[Paths, NDArray[np.bool_]]:
        if self.method == "exact":
            return cheapest_paths(grid, self.target, self.alternatives + 1)
        from .gradient import descend

        assert isinstance(self.model, Network)
        paths = descend(grid, self.model, self.spreads, self.target, self.top_k, self.weighs_cost)
        return paths, np.zeros(len(paths.who), bool)

    def _routes(self, grid: Grid, paths: Paths) -> Iterator[dict[str, Any]]:
        changes: list[dict[str, Any]] = [{} for _ in paths.who]
        words: list[list[str]] = [[] for _ in paths.who]
        levers = {lever.column: (at, lever) for at, lever in enumerate(grid.levers)}
        for name, column in self.playbook.levers.items():
            (at, lever), says = levers[name], column.lever
            assert says is not None
            rows = (paths.picks[:, at] != STAY).nonzero()[0]
            before = lever.values[paths.who[rows], STAY].tolist()
            after = lever.values[paths.who[rows], paths.picks[rows, at]].tolist()
            for row, now, new in zip(rows.tolist(), before, after, strict=True):
                changes[row][name] = column.decode(new)
                words[row].append(says.word(column.title, column.show(now), column.show(new)))
        for made, said, cost, risk in zip(changes, words, paths.cost, paths.risk, strict=True):
            rule = join_words(said)
            rule = f"{rule[:1].upper()}{rule[1:]}." if rule else _NO_CHANGE
            yield {"changes": made, "cost": cost, "risk_after": risk, "rule": rule}
