"""Works out every action's effect on every customer, and what it would cost and earn."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...catalog import Action, NetValue, Playbook, RiskDrop
from ..reasons import AllOf
from ..risk.model import Floats, RiskModel
from ..tables.book import Customers

Evidence = Literal["assumed", "modelled", "measured"]


@dataclass(frozen=True)
class Simulation:
    """Outcomes with a row per action and a column per customer. `risk` has only the columns."""

    risk: Floats
    eligible: NDArray[np.bool_]
    risk_drop: Floats
    cost: Floats
    score: Floats
    worthwhile: NDArray[np.bool_]
    """Where the policy would make the offer, given that the customer is eligible."""


class Simulator:
    """A playbook's actions, made ready to run against a model."""

    def __init__(self, playbook: Playbook, model: RiskModel) -> None:
        self._playbook, self._model = playbook, model
        self._eligible = [AllOf(action.eligible, playbook) for action in playbook.actions]
        self._changes = [
            {change.column: change.compile(playbook.column(change.column)) for change in changes}
            for changes in (action.changes for action in playbook.actions)
        ]
        self.evidence: list[Evidence] = [
            "modelled" if action.assumed_effect is None else "assumed"
            for action in playbook.actions
        ]
        self._modelled = [at for at, kind in enumerate(self.evidence) if kind == "modelled"]

    def changed(self, position: int, customers: Customers) -> Customers:
        """Give the columns that an action touches, as they would be once it is accepted."""
        return {name: change(customers[name]) for name, change in self._changes[position].items()}

    def __call__(self, customers: Customers) -> Simulation:
        """Simulate every action."""
        scenarios = [self.changed(position, customers) for position in self._modelled]
        risk, after = self._model.risk_under(customers, scenarios)
        modelled = dict(zip(self._modelled, after, strict=True))
        actions, policy = self._playbook.actions, self._playbook.policy
        eligible = np.empty((len(actions), len(risk)), bool)
        drop = np.empty(eligible.shape)
        for at, action in enumerate(actions):
            eligible[at] = self._eligible[at](customers)
            assumed = action.assumed_effect
            drop[at] = risk - modelled[at] if assumed is None else risk * assumed
        if isinstance(policy, NetValue):
            cost, score = _net_value(policy, actions, customers, risk, drop)
            return Simulation(risk, eligible, drop, cost, score, score > 0)
        cost, score = _penalised_drop(policy, actions, drop)
        return Simulation(
            risk, eligible, drop, cost, score, (drop > 0) & (risk >= policy.threshold)
        )


def _net_value(
    policy: NetValue, actions: tuple[Action, ...], customers: Customers, risk: Floats, drop: Floats
) -> tuple[Floats, Floats]:
    acceptance = np.array([[action.acceptance] for action in actions], np.float64)
    cost = np.empty_like(drop)
    for at, action in enumerate(actions):
        assert action.price is not None
        staying = 1 - risk + drop[at] if action.price.recurring else 1
        cost[at] = action.price.of(customers) * staying * acceptance[at] + policy.contact_cost
    score = drop * policy.customer_value.of(customers)
    score *= acceptance
    score -= cost
    return cost, score


def _penalised_drop(
    policy: RiskDrop, actions: tuple[Action, ...], drop: Floats
) -> tuple[Floats, Floats]:
    costs = np.array([[action.cost] for action in actions], np.float64)
    penalties = np.nan_to_num(policy.cost_penalty * costs / costs.max())
    return np.broadcast_to(costs, drop.shape), drop - penalties
