"""Works out every action's effect on every customer, and what it would cost and earn."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ...catalog import Action, AllOf, NetValue, Playbook, RiskDrop
from ..risk import Floats, RiskModel
from ..tables import Customers
from .combining import drop_together
from .measurement import Measurement, Prospects
from .rates import Rates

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

    def effects(self, acceptance: Floats) -> Floats:
        """Give the fall in risk for each offer made, whether or not it is accepted."""
        return self.risk_drop * np.where(self.evidence == MEASURED, 1, acceptance)


@dataclass(frozen=True)
class Caller:
    """Someone who has given a concern, or has asked to leave."""

    concern: str | None
    least_risk: float


class Simulator:
    """A playbook's actions, made ready to run against a model and what has been learned."""

    def __init__(
        self,
        playbook: Playbook,
        model: RiskModel,
        measurements: Sequence[Measurement] = (),
        rates: Rates | None = None,
    ) -> None:
        self._playbook, self._model, actions = playbook, model, playbook.actions
        self._rates = rates or Rates()
        # Variants mostly share their conditions and their kind of price, which are then run once.
        by_conditions = _alike(action.eligible for action in actions)
        self._eligible = [(rows, AllOf(each, playbook)) for each, rows in by_conditions.items()]
        self._prices = _price_factors(playbook)
        self._changes = [
            {change.column: change.compile(playbook.column(change.column)) for change in changes}
            for changes in (action.changes for action in actions)
        ]
        self._assumed = [_assumed_shares(playbook, action) for action in actions]
        self._modelled = {
            at: [x.column for part in parts for x in part.changes]
            for at, action in enumerate(actions)
            if (parts := [x for x in playbook.parts(action) if x.assumed_effect is None])
        }
        self._shares = np.array([[shares[0] if shares else 0] for shares in self._assumed], float)
        self._worked_out = sorted(
            {*self._modelled, *(at for at, x in enumerate(actions) if x.combines)}
        )
        kinds = [[ASSUMED if shares else MODELLED] for shares in self._assumed]
        self._evidence = np.array(kinds, np.int8)
        self._updates = [measurement.compile(playbook) for measurement in measurements]
        self._guessed = _column(action.acceptance for action in actions)
        self.acceptance = _column(map(self._rates.acceptance, actions))

    def changed(self, position: int, customers: Customers) -> Customers:
        """Give the columns that an action touches, as they would be once it is accepted."""
        return {name: change(customers[name]) for name, change in self._changes[position].items()}

    def __call__(self, customers: Customers) -> Simulation:
        """Simulate every action."""
        scenarios = [
            {name: self._changes[at][name](customers[name]) for name in names}
            for at, names in self._modelled.items()
        ]
        risk, after = self._model.risk_under(customers, scenarios)
        drop, lowered = risk * self._shares, dict(zip(self._modelled, after, strict=True))
        for at in self._worked_out:
            shares = self._assumed[at]
            drop[at] = (
                drop_together(risk, lowered.get(at, risk), shares) if shares else risk - lowered[at]
            )
        eligible = np.empty(drop.shape, bool)
        for rows, test in self._eligible:
            eligible[rows] = test(customers)
        evidence = np.broadcast_to(self._evidence, drop.shape)
        if not self._updates:
            return self._priced(customers, risk, eligible, drop, evidence, self.acceptance)

        # What a campaign measured already holds who accepted, so it builds on the guess.
        effects = drop * self._guessed
        for update in self._updates:
            cost, score = self.net_value(customers, risk, effects, self._guessed)
            measured = update(customers, Prospects(risk, eligible, cost, score), effects)
            drop = np.where(measured, effects, drop)
            evidence = np.where(measured, MEASURED, evidence)
        effects = np.where(evidence == MEASURED, drop, drop * self.acceptance)
        cost, score = self.net_value(customers, risk, effects)
        return Simulation(risk, eligible, cost, score, drop, evidence, score > 0)

    def for_a_caller(self, caller: Caller, customers: Customers, usual: Simulation) -> Simulation:
        """Simulate again with callers' own acceptance, and a risk of `least_risk` or more.

        An assumed effect keeps its share of the risk, and any other keeps its odds ratio. What a
        campaign measured was not measured on such callers, so it becomes an assumption.
        """
        if not self._rates.inbound and (usual.risk >= caller.least_risk).all():
            return usual
        was, is_measured = usual.risk.clip(1e-9, 1 - 1e-9), usual.evidence == MEASURED
        risk, if_accepted = np.maximum(was, caller.least_risk), usual.risk_drop
        if is_measured.any():
            if_accepted = if_accepted / np.where(is_measured, self.acceptance.clip(min=1e-9), 1)
        after = (was - if_accepted).clip(1e-9, 1 - 1e-9)
        odds = _odds(risk) * _odds(after) / _odds(was)
        drop = np.where(
            usual.evidence == ASSUMED, risk * if_accepted / was, risk - odds / (1 + odds)
        )
        drop[if_accepted == 0] = 0
        rates, evidence = self._rates, np.where(is_measured, ASSUMED, usual.evidence)
        accepting = _column(
            rates.acceptance_on_a_call(x, caller.concern) for x in self._playbook.actions
        )
        return self._priced(customers, risk, usual.eligible, drop, evidence, accepting)

    def _priced(
        self,
        customers: Customers,
        risk: Floats,
        eligible: Any,
        drop: Floats,
        evidence: Any,
        acceptance: Floats,
    ) -> Simulation:
        policy = self._playbook.policy
        if isinstance(policy, RiskDrop):
            cost, score = self._penalised_drop(policy, drop)
            worthwhile = (drop > 0) & (risk >= policy.threshold)
            return Simulation(risk, eligible, cost, score, drop, evidence, worthwhile)
        cost, score = self.net_value(customers, risk, drop * acceptance, acceptance)
        return Simulation(risk, eligible, cost, score, drop, evidence, score > 0)

    def net_value(
        self, customers: Customers, risk: Floats, effects: Floats, acceptance: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """Give the expected spend and net value of offers that have these `effects`."""
        policy = self._playbook.policy
        assert isinstance(policy, NetValue)
        acceptance = self.acceptance if acceptance is None else acceptance
        cost = np.full_like(effects, policy.contact_cost)
        for (column, is_recurring), (rows, factors) in self._prices.items():
            paid = accepted = acceptance[rows]
            if is_recurring:
                paid = (accepted * (1 - risk) + effects[rows]).clip(0, accepted)
            cost[rows] += factors * (customers[column] if column else 1) * paid
        score = effects * policy.customer_value.of(customers)
        score -= cost
        return cost, score

    def _penalised_drop(self, policy: RiskDrop, drop: Floats) -> tuple[Floats, Floats]:
        costs = _column(action.cost for action in self._playbook.actions)
        penalties = np.nan_to_num(policy.cost_penalty * costs / costs.max())
        return np.broadcast_to(costs, drop.shape), drop - penalties


def _assumed_shares(playbook: Playbook, action: Action) -> list[float]:
    return [x.assumed_effect for x in playbook.parts(action) if x.assumed_effect is not None]


def _price_factors(playbook: Playbook) -> dict[Any, tuple[NDArray[np.intp], Floats]]:
    """Give, for each kind of price, the actions that have it and what it comes to for each."""
    factors: dict[Any, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for position, action in enumerate(playbook.actions):
        for price in playbook.prices(action):
            factors[price.column, price.recurring][position] += price.factor
    return {kind: (np.array([*x]), _column(x.values())) for kind, x in factors.items()}


def _odds(chance: Floats) -> Floats:
    return chance / (1 - chance)


def _column(values: Iterable[float | None]) -> Floats:
    return np.array([*values], np.float64)[:, None]


def _alike(keys: Iterable[Any]) -> dict[Any, NDArray[np.intp]]:
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return {key: np.array(some) for key, some in positions.items()}
