"""The fitted network: plain arrays, so that it is saved as JSON and scores without PyTorch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ....catalog.columns import BLANK
from ...tables import Customers, select, size_of
from ..model import Floats, RiskModel, Stored, impute, probability
from ..shapley import estimate_drivers
from .features import Features

# Rows whose layers fit in the processor's cache.
_BLOCK_ROWS = 1_024


@dataclass(frozen=True)
class Layout:
    """Which columns the network reads, and what stands in for a blank."""

    means: dict[str, float]
    modes: dict[str, int]
    offsets: list[int]
    """Where each category's levels start in the one table of embeddings."""

    def numbers(self, customers: Customers) -> Floats:
        """Give the numbers, with a row per customer."""
        return impute(_side_by_side(customers, self.means), np.array([*self.means.values()]))

    def levels(self, customers: Customers) -> NDArray[np.intp]:
        """Give the positions of each customer's levels in the table of embeddings."""
        codes = _side_by_side(customers, self.modes)
        return (np.where(codes == BLANK, [*self.modes.values()], codes) + self.offsets).astype(int)


@dataclass(frozen=True, eq=False)
class Network(RiskModel):
    """Embeddings and numeric features, through ReLU layers, to the log-odds of leaving."""

    layout: Layout
    features: Features
    embeddings: Stored
    layers: list[tuple[Stored, Stored]]
    importance: dict[str, float] = field(default_factory=dict)
    """Each column's mean absolute SHAP value over the validation rows."""
    kind: Literal["network"] = "network"

    def risk(self, customers: Customers) -> Floats:
        """Give each customer's risk."""
        return probability(self.log_odds(customers))

    def drivers(
        self, customers: Customers, background: Customers
    ) -> tuple[float, dict[str, Floats]]:
        """Estimate SHAP values by original column."""
        return estimate_drivers(self.log_odds, customers, background)

    def log_odds(self, customers: Customers) -> Floats:
        """Give each customer's log-odds of leaving."""
        log_odds = np.empty(size_of(customers))
        for start in range(0, len(log_odds), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            block = select(customers, rows)
            embedded = self.embeddings.take(self.layout.levels(block), axis=0)
            inputs = join(self.features(self.layout.numbers(block)), embedded)
            log_odds[rows] = forward(self.layers, inputs)
        return log_odds


def join(features: Any, embedded: Any, xp: Any = np) -> Any:
    """Put each customer's numeric features and embeddings in one row."""
    rows, categories, width = embedded.shape
    return xp.concat([features, embedded.reshape(rows, categories * width)], axis=1)


def forward(
    layers: Sequence[tuple[Any, Any]], inputs: Any, dropout: Callable[[Any], Any] = lambda x: x
) -> Any:
    """Run the paper's Algorithm 1 up to the sigmoid, on arrays or on tensors."""
    *hidden, (weights, bias) = layers
    for matrix, offsets in hidden:
        inputs = dropout((inputs @ matrix + offsets).clip(min=0))
    return (inputs @ weights + bias)[:, 0]


def _side_by_side(customers: Customers, names: dict[str, Any]) -> NDArray[Any]:
    columns = np.array([customers[name] for name in names])
    return columns.reshape(len(names), size_of(customers)).T
