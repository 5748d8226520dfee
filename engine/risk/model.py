"""An additive risk model: one term a column, summed to log-odds.

The model is the mean probability of one or more members, since that is what calibration by
cross-validation yields. Every term gives an array with a row per member.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, GetPydanticSchema
from pydantic_core import core_schema

from ...catalog.columns import Values
from ..tables.book import Customers

Floats = NDArray[np.float64]

_Stored = Annotated[
    Floats,
    GetPydanticSchema(
        lambda _type, _handler: core_schema.no_info_plain_validator_function(
            lambda numbers: np.asarray_chkfinite(numbers, np.float64),
            serialization=core_schema.plain_serializer_function_ser_schema(np.ndarray.tolist),
        )
    ),
]

# Beyond this the probability is 0 or 1 for any purpose, and `exp` would soon overflow.
_LARGEST_LOG_ODDS = 500.0


@dataclass(frozen=True, eq=False)
class Steps:
    """A category's term: a height for each level, and a last one for a blank."""

    heights: _Stored
    shape: Literal["steps"] = "steps"

    def __call__(self, values: Values) -> Floats:
        """Give the log-odds that these values add."""
        return self.heights.take(values, axis=1)


@dataclass(frozen=True, eq=False)
class Line:
    """A number's term: a straight line through `heights` at 0."""

    heights: _Stored
    slopes: _Stored
    fill: float
    shape: Literal["line"] = "line"

    def __call__(self, values: Values) -> Floats:
        """Give the log-odds that these values add."""
        return self.heights + self.slopes * impute(values, self.fill)


@dataclass(frozen=True, eq=False)
class Curve:
    """A number's term: straight pieces between knots, and level beyond the outer ones."""

    heights: _Stored
    knots: _Stored
    fill: float
    shape: Literal["curve"] = "curve"

    def __call__(self, values: Values) -> Floats:
        """Give the log-odds that these values add."""
        values = impute(values, self.fill)
        return np.array([np.interp(values, self.knots, heights) for heights in self.heights])


Term = Annotated[Steps | Line | Curve, Field(discriminator="shape")]


@dataclass(frozen=True, eq=False)
class AdditiveModel:
    """Terms that average zero over the training rows, and the log-odds of the average row."""

    base: _Stored
    terms: dict[str, Term]

    @classmethod
    def centred(cls, intercepts: Floats, terms: dict[str, Term], training: Customers) -> Self:
        """Move each term's mean over the training rows into the base."""
        means = {name: term(training[name]).mean(axis=1)[:, None] for name, term in terms.items()}
        return cls(
            intercepts.reshape(-1, 1) + sum(means.values()),
            {
                name: replace(term, heights=term.heights - means[name])
                for name, term in terms.items()
            },
        )

    def predict(
        self, customers: Customers, scenarios: Sequence[Customers] = ()
    ) -> tuple[Floats, list[Floats]]:
        """Give the risk as it is, and the risk under each scenario of changed columns."""
        parts = {name: term(customers[name]) for name, term in self.terms.items()}
        log_odds = sum(parts.values(), start=self.base)

        def shift(changed: Customers) -> Floats | int:
            return sum(self.terms[name](new) - parts[name] for name, new in changed.items())

        return _risk(log_odds), [_risk(log_odds + shift(changed)) for changed in scenarios]

    def drivers(self, customers: Customers) -> tuple[float, dict[str, Floats]]:
        """Give a base and each column's SHAP value, which sum to the log-odds of the risk.

        A centred term is its own SHAP value. With several members, the log-odds of their mean
        risk differ a little from their mean log-odds; that gap is shared in proportion to size.
        """
        base = float(self.base.mean())
        values = np.array([term(customers[name]).mean(axis=0) for name, term in self.terms.items()])
        if len(self.base) > 1:
            risk = self.predict(customers)[0].clip(max=1 - 1e-15)
            gap = np.log(risk / (1 - risk)) - base - values.sum(axis=0)
            values += gap * abs(values) / abs(values).sum(axis=0).clip(min=1e-300)
        return base, dict(zip(self.terms, values, strict=True))


def impute(values: Values, fill: float) -> Floats:
    """Put `fill` in place of each blank number."""
    return np.where(np.isnan(values), fill, values)


def probability(log_odds: Floats) -> Floats:
    """Turn log-odds into a probability."""
    return 1 / (1 + np.exp(np.minimum(-log_odds, _LARGEST_LOG_ODDS)))


def _risk(log_odds: Floats) -> Floats:
    members = probability(log_odds)
    return members.sum(axis=0) / len(members)
