"""An additive risk model: one term a column, summed to log-odds.

The model is the mean probability of one or more members, since that is what calibration by
cross-validation yields. Every term gives an array with a row per member.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from ...catalog.columns import Values
from ..tables import Customers
from .model import Floats, RiskModel, Stored, impute, probability


@dataclass(frozen=True, eq=False)
class Steps:
    """A category's term: a height for each level, and a last one for a blank."""

    heights: Stored
    shape: Literal["steps"] = "steps"

    def __call__(self, values: Values) -> Floats:
        """Give the log-odds that these values add."""
        return self.heights.take(values, axis=1)


@dataclass(frozen=True, eq=False)
class Line:
    """A number's term: a straight line through `heights` at 0."""

    heights: Stored
    slopes: Stored
    fill: float
    shape: Literal["line"] = "line"

    def __call__(self, values: Values) -> Floats:
        """Give the log-odds that these values add."""
        return self.heights + self.slopes * impute(values, self.fill)


@dataclass(frozen=True, eq=False)
class Curve:
    """A number's term: straight pieces between knots, and level beyond the outer ones."""

    heights: Stored
    knots: Stored
    fill: float
    shape: Literal["curve"] = "curve"

    def __call__(self, values: Values) -> Floats:
        """Give the log-odds that these values add."""
        values = impute(values, self.fill)
        return np.array([np.interp(values, self.knots, heights) for heights in self.heights])


Term = Annotated[Steps | Line | Curve, Field(discriminator="shape")]


@dataclass(frozen=True, eq=False)
class AdditiveModel(RiskModel):
    """Terms that average zero over the training rows, and the log-odds of the average row."""

    base: Stored
    terms: dict[str, Term]
    kind: Literal["additive"] = "additive"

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

    def log_odds(self, customers: Customers) -> Floats:
        """Give each member's log-odds of leaving."""
        return sum((term(customers[name]) for name, term in self.terms.items()), start=self.base)

    def risk(self, customers: Customers) -> Floats:
        """Give each customer's risk."""
        return mean_risk(self.log_odds(customers))

    def risk_under(
        self, customers: Customers, scenarios: Sequence[Customers]
    ) -> tuple[Floats, list[Floats]]:
        """Give the risk as it is and under each scenario, by shifting only the touched terms."""
        parts = {name: term(customers[name]) for name, term in self.terms.items()}
        log_odds = sum(parts.values(), start=self.base)

        def shift(changed: Customers) -> Floats | int:
            return sum(self.terms[name](new) - parts[name] for name, new in changed.items())

        return mean_risk(log_odds), [mean_risk(log_odds + shift(changed)) for changed in scenarios]

    def drivers(
        self, customers: Customers, background: Customers
    ) -> tuple[float, dict[str, Floats]]:
        """Give a base and each column's SHAP value, which sum to the log-odds of the risk.

        A centred term is its own SHAP value. With several members, the log-odds of their mean
        risk differ a little from their mean log-odds; that gap is shared in proportion to size.
        """
        base = float(self.base.mean())
        values = np.array([term(customers[name]).mean(axis=0) for name, term in self.terms.items()])
        if len(self.base) > 1:
            risk = self.risk(customers).clip(max=1 - 1e-15)
            gap = np.log(risk / (1 - risk)) - base - values.sum(axis=0)
            values += gap * abs(values) / abs(values).sum(axis=0).clip(min=1e-300)
        return base, dict(zip(self.terms, values, strict=True))


def mean_risk(log_odds: Floats) -> Floats:
    """Turn the members' log-odds into one risk."""
    members = probability(log_odds)
    return members.sum(axis=0) / len(members)
