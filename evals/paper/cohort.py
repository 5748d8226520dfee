"""The paper's high-risk test customers, with every action simulated for them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import Playbook
from ...engine.deciding import NO_OFFER, Decision
from ...engine.tables import Book, Customers, code_frame
from ..harness.statistics import Interval, mean_interval
from ..suites.splits import Study

THRESHOLD = 0.5
DEPTH = 5

Choices = NDArray[np.integer]
"""An action's position for each customer, or `NO_OFFER`."""


@dataclass(frozen=True)
class Result:
    """What a way of choosing achieves over the cohort."""

    risk_drop: float
    interval: Interval | None
    helped: float
    cost: float
    efficiency: float | None


@dataclass(frozen=True)
class Cohort:
    """The test customers at or above the threshold."""

    study: Study

    @property
    def playbook(self) -> Playbook:
        """The paper's playbook."""
        return self.study.advisor.playbook

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Their rows."""
        return self.study.test[self.study.advisor.risk(self.study.test) >= THRESHOLD]

    @cached_property
    def customers(self) -> Customers:
        """Their coded columns."""
        return code_frame(self.frame, self.playbook).customers

    @cached_property
    def oracle(self) -> Decision:
        """The choice among all eligible actions."""
        return Decision.among(self.study.advisor.simulation(Book.of(self.customers)), True)

    def shortlist(self, k: int) -> NDArray[np.bool_]:
        """Tell, with a row per action, which are retrieved for whom."""
        return self.study.advisor.index.shortlist(
            self.customers, k, self.oracle.simulation.eligible
        )

    def result(self, choices: Choices) -> Result:
        """Measure some choices. A customer with no offer counts as no drop at no cost."""
        simulation = self.oracle.simulation
        decision = replace(self.oracle, action=choices.astype(np.int16))
        drop, cost = decision.chosen(simulation.risk_drop), decision.chosen(simulation.cost)
        efficiency = drop.mean() / cost.mean() if cost.any() else None
        return Result(drop.mean(), mean_interval(drop), (drop > 0).mean(), cost.mean(), efficiency)


def highest(scores: NDArray[np.float64], allowed: NDArray[np.bool_]) -> Choices:
    """Choose each customer's allowed action with the highest score."""
    return np.where(
        allowed.any(axis=0), np.where(allowed, scores, -np.inf).argmax(axis=0), NO_OFFER
    )
