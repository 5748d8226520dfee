"""What every kind of risk model has in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import GetPydanticSchema
from pydantic_core import core_schema

from ...catalog.columns import Values
from ..tables import Customers, size_of

Floats = NDArray[np.float64]

Stored = Annotated[
    Floats,
    GetPydanticSchema(
        lambda _type, _handler: core_schema.no_info_plain_validator_function(
            lambda numbers: np.asarray_chkfinite(numbers, np.float64),
            serialization=core_schema.plain_serializer_function_ser_schema(np.ndarray.tolist),
        )
    ),
]
"""An array that is saved as lists of numbers."""

# Beyond this the probability is 0 or 1 for any purpose, and `exp` would soon overflow.
_LARGEST_LOG_ODDS = 500.0
_STACKED_ROWS = 250_000
_SUREST = 1e-6


class RiskModel(ABC):
    """Gives coded customers their probability of leaving."""

    @abstractmethod
    def risk(self, customers: Customers) -> Floats:
        """Give each customer's risk."""

    @abstractmethod
    def drivers(
        self, customers: Customers, background: Customers
    ) -> tuple[float, dict[str, Floats]]:
        """Give a base and each column's SHAP value, which sum to the log-odds of the risk.

        Args:
            customers: Whom to explain.
            background: Stands for the training rows, in a model that keeps no trace of them.
        """

    def risk_under(
        self, customers: Customers, scenarios: Sequence[Customers]
    ) -> tuple[Floats, list[Floats]]:
        """Give the risk as it is, and the risk under each scenario of changed columns.

        A row that a scenario leaves as it was is not scored again, and the rest go in few calls.
        """
        everyone = np.arange(size_of(customers))
        versions = [
            ({}, everyone),
            *((each, everyone[_differs(customers, each)]) for each in scenarios),
        ]
        step, scored = max(_STACKED_ROWS // max(len(everyone), 1), 1), []
        for some in (versions[start : start + step] for start in range(0, len(versions), step)):
            stacked = {
                name: np.concatenate([changed.get(name, values)[rows] for changed, rows in some])
                for name, values in customers.items()
            }
            scored += np.split(self.risk(stacked), np.cumsum([len(rows) for _, rows in some])[:-1])
        after = [scored[0].copy() for _ in scenarios]
        for whole, (_, rows), part in zip(after, versions[1:], scored[1:], strict=True):
            whole[rows] = part
        return scored[0], after


def impute(values: Values, fill: float | Floats) -> Floats:
    """Put `fill` in place of each blank number."""
    return np.where(np.isnan(values), fill, values)


def probability(log_odds: Floats) -> Floats:
    """Turn log-odds into a probability."""
    return 1 / (1 + np.exp(np.minimum(-log_odds, _LARGEST_LOG_ODDS)))


def log_odds_of(risk: Floats) -> Floats:
    """Turn a probability into log-odds, which stay finite at 0 and 1."""
    risk = risk.clip(_SUREST, 1 - _SUREST)
    return np.log(risk / (1 - risk))


def _differs(customers: Customers, changed: Customers) -> NDArray[np.bool_]:
    differs = np.zeros(size_of(customers), bool)
    for name, values in changed.items():
        differs |= values != customers[name]
    return differs
