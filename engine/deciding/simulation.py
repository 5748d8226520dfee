"""Works out every action's effect on every customer, and what it would cost and earn."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ...catalog import AllOf, NetValue, Playbook, RiskDrop
from ...catalog.actions import Price
from ..risk import Floats, RiskModel
from ..tables import Customers
from .measurement import Measurement, Prospects

Evidence = Literal["assumed", "modelled", "measured"]
EVIDENCE_KINDS: tuple[Evidence, ...] = get_args(Evidence)
ASSUMED, MODELLED, MEASURED = range(3)


@dataclass(frozen=True)
class Simulation(Prospects):
    """Outcomes with a row per action and a column per customer. `risk` has only the columns."""

    risk_drop: Floats
    """If the offer is accepted or, where it is measured, for each offer made."""
    evidence: NDArray[np.int8]
    """Positions in `EVIDENCE_KINDS`."""
    worthwhile: NDArray[np.bool_]
    """Where the policy would make the offer, given that the customer is eligible."""

    def effects(self, playbook: Playbook) -> Floats:
        """Give the fall in risk for each offer made, whether or not it is accepted."""
        return self.risk_drop * np.where(self.evidence == MEASURED, 1, _acceptance(playbook))


class Simulator:
    """A playbook's actions, made ready to run against a model and what campaigns have measured."""

    def __init__(
        self, playbook: Playbook, model: RiskModel, measurements: Sequence[Measurement] = ()
    ) -> None:
        self._playbook, self._model, actions = playbook, model, playbook.actions
        # Variants mostly share their conditions and their kind of price, which are then run once.
        by_conditions = _alike(action.eligible for action in actions)
        self._eligible = [(rows, AllOf(each, playbook)) for each, rows in by_conditions.items()]
        prices = [action.price or Price(amount=0) for action in actions]
        self._prices = _alike((price.column, price.recurring) for price in prices)
        self._factors = np.array([[price.factor] for price in prices])
        self._changes = [
            {change.column: change.compile(playbook.column(change.column)) for change in changes}
            for changes in (action.changes for action in actions)
        ]
        self._modelled = [at for at, action in enumerate(actions) if action.assumed_effect is None]
        self._assumed = np.array([[action.assumed_effect or 0] for action in actions], np.float64)
        self._evidence = np.full((len(actions), 1), ASSUMED, np.int8)
        self._evidence[self._modelled] = MODELLED
        self._updates = [measurement.compile(playbook) for measurement in measurements]
        self._acceptance = _acceptance(playbook)

    def changed(self, position: int, customers: Customers) -> Customers:
        """Give the columns that an action touches, as they would be once it is accepted."""
        return {name: change(customers[name]) for name, change in self._changes[position].items()}

    def __call__(self, customers: Customers) -> Simulation:
        """Simulate every action."""
        scenarios = [self.changed(position, customers) for position in self._modelled]
        risk, after = self._model.risk_under(customers, scenarios)
        drop = risk * self._assumed
        for at, lowered in zip(self._modelled, after, strict=True):
            drop[at] = risk - lowered
        eligible = np.empty(drop.shape, bool)
        for rows, test in self._eligible:
            eligible[rows] = test(customers)
        evidence = np.broadcast_to(self._evidence, drop.shape)
        if not self._updates:
            return self._priced(customers, risk, eligible, drop, evidence)

        effects = drop * self._acceptance
        cost, score = self.net_value(customers, risk, effects)
        for update in self._updates:
            measured = update(customers, Prospects(risk, eligible, cost, score), effects)
            drop, evidence = (
                np.where(measured, effects, drop),
                np.where(measured, MEASURED, evidence),
            )
            cost, score = self.net_value(customers, risk, effects)
        return Simulation(risk, eligible, cost, score, drop, evidence, score > 0)

    def at_least(self, least: float, customers: Customers, usual: Simulation) -> Simulation:
        """Simulate again for customers whose risk is assumed to be `least` or more.

        An assumed effect keeps its share of the risk, and any other keeps its odds ratio. What a
        campaign measured was not measured on such callers, so it becomes an assumption.
        """
        was, is_measured = usual.risk.clip(1e-9, 1 - 1e-9), usual.evidence == MEASURED
        risk, if_accepted = np.maximum(was, least), usual.risk_drop
        if is_measured.any():
            if_accepted = if_accepted / np.where(is_measured, self._acceptance.clip(min=1e-9), 1)
        after = (was - if_accepted).clip(1e-9, 1 - 1e-9)
        odds = _odds(risk) * _odds(after) / _odds(was)
        drop = np.where(
            usual.evidence == ASSUMED, risk * if_accepted / was, risk - odds / (1 + odds)
        )
        drop[if_accepted == 0] = 0
        return self._priced(
            customers, risk, usual.eligible, drop, np.where(is_measured, ASSUMED, usual.evidence)
        )

    def _priced(
        self, customers: Customers, risk: Floats, eligible: Any, drop: Floats, evidence: Any
    ) -> Simulation:
        policy = self._playbook.policy
        if isinstance(policy, RiskDrop):
            cost, score = self._penalised_drop(policy, drop)
            worthwhile = (drop > 0) & (risk >= policy.threshold)
            return Simulation(risk, eligible, cost, score, drop, evidence, worthwhile)
        cost, score = self.net_value(customers, risk, drop * self._acceptance)
        return Simulation(risk, eligible, cost, score, drop, evidence, score > 0)

    def net_value(
        self, customers: Customers, risk: Floats, effects: Floats
    ) -> tuple[Floats, Floats]:
        """Give the expected spend and net value of offers that have these `effects`."""
        policy, cost = self._playbook.policy, np.empty_like(effects)
        assert isinstance(policy, NetValue)
        for (column, is_recurring), rows in self._prices.items():
            paid = acceptance = self._acceptance[rows]
            if is_recurring:
                paid = (acceptance * (1 - risk) + effects[rows]).clip(0, acceptance)
            price = self._factors[rows] * (customers[column] if column else 1)
            cost[rows] = price * paid + policy.contact_cost
        score = effects * policy.customer_value.of(customers)
        score -= cost
        return cost, score

    def _penalised_drop(self, policy: RiskDrop, drop: Floats) -> tuple[Floats, Floats]:
        costs = np.array([[action.cost] for action in self._playbook.actions], np.float64)
        penalties = np.nan_to_num(policy.cost_penalty * costs / costs.max())
        return np.broadcast_to(costs, drop.shape), drop - penalties


def _odds(chance: Floats) -> Floats:
    return chance / (1 - chance)


def _acceptance(playbook: Playbook) -> Floats:
    return np.array([[action.acceptance] for action in playbook.actions], np.float64)


def _alike(keys: Iterable[Any]) -> dict[Any, NDArray[np.intp]]:
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return {key: np.array(some) for key, some in positions.items()}
