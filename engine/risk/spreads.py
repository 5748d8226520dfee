"""How each column was spread over the training rows. It keeps no row."""

from typing import Self

import numpy as np
from pydantic import BaseModel

from ...catalog import Category, Column, Playbook
from ...catalog.columns import Values
from ..tables import Customers, dtype

_POINTS = 32
_MIDDLES = (np.arange(_POINTS) + 0.5) / _POINTS


class Spread(BaseModel, frozen=True, allow_inf_nan=False):
    """A column's known values, as ascending coded points with the share of rows that each has."""

    points: list[float]
    shares: list[float]
    blank: float
    """The share of rows with no value."""

    @classmethod
    def of(cls, column: Column, values: Values) -> Self:
        """Sum a coded column up: a category by its levels, and a number by its quantiles."""
        known = values[column.known(values)]
        blank = 1 - known.size / values.size
        if isinstance(column, Category) or not known.size:
            points, counts = np.unique(known if known.size else [0], return_counts=True)
            return cls(points=points.tolist(), shares=(counts / counts.sum()).tolist(), blank=blank)
        points = np.quantile(known, [0, *_MIDDLES, 1], method="nearest")
        return cls(points=points.tolist(), shares=[0, *[1 / _POINTS] * _POINTS, 0], blank=blank)

    @property
    def range(self) -> float:
        """The greatest value less the least."""
        return self.points[-1] - self.points[0]


def spreads_of(playbook: Playbook, customers: Customers) -> dict[str, Spread]:
    """Sum every input up."""
    return {name: Spread.of(column, customers[name]) for name, column in playbook.inputs.items()}


def background_of(playbook: Playbook, spreads: dict[str, Spread]) -> Customers:
    """Make a few rows in which each column is spread as it was in training, on its own."""
    rng, rows = np.random.default_rng(0), {}
    for name, column in playbook.inputs.items():
        spread = spreads[name]
        positions = np.cumsum(spread.shares).searchsorted(rng.permutation(_MIDDLES))
        rows[name] = np.array(spread.points, dtype(column))[positions]
    return rows
