"""Simulated customers whose true response to each offer is known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...catalog import NO_ACTION, sample_customers
from ...engine import Advisor
from ...engine.campaigns import Choices, Problem, allocate, pick, riskiest_first, with_nothing
from ...engine.risk import Floats
from ...engine.tables import Customers, code_frame

BUDGET_A_CUSTOMER = 3.0

World = Callable[[dict[str, Floats], Customers], None]
"""Changes the playbook's effects per offer, by action, into the true ones."""


def _useless_add_ons(effects: dict[str, Floats], _: Customers) -> None:
    for action in ("A_PAYMENT_AUTOPAY", "A_TECH_SUPPORT", "A_ONLINE_SECURITY"):
        effects[action] *= 0


def _sleeping_dogs(effects: dict[str, Floats], customers: Customers) -> None:
    settled = customers["tenure"] > 24
    effects["A_PRICE_DISCOUNT"] *= np.where(settled, 1, 2)
    for effect in effects.values():
        effect -= 0.05 * settled


def _contracts_only_sort(effects: dict[str, Floats], customers: Customers) -> None:
    """The planner was fixed before this world was written."""
    for action in ("A_CONTRACT_12M", "A_CONTRACT_24M"):
        effects[action] *= 0.2
    effects["A_PRICE_DISCOUNT"] *= 0.5
    effects["A_TECH_SUPPORT"] *= np.where(customers["MonthlyCharges"] > 70, 2, 1)


WORLDS: dict[str, World] = {
    "playbook is true": lambda _effects, _customers: None,
    "add-ons and autopay do nothing": _useless_add_ons,
    "offers wake settled customers": _sleeping_dogs,
    "support works, price and contracts little": _contracts_only_sort,
}


@dataclass(frozen=True)
class Market:
    """Generated customers in one world. Tables have a first column for no offer."""

    advisor: Advisor
    frame: pd.DataFrame
    risk: Floats
    effects: Floats
    truth: Problem

    @classmethod
    def of(cls, advisor: Advisor, world: World, rows: int, seed: int) -> "Market":
        """Generate customers, whose true risk with no offer is the one that the advisor gives."""
        playbook = advisor.playbook
        simulator = advisor.simulator
        frame = sample_customers(rows, seed=seed).drop(columns=playbook.target.column)
        customers = code_frame(frame, playbook).customers
        believed = simulator(customers)
        effects, risk = believed.effects(simulator.acceptance), believed.risk
        world(
            {action.id: row for action, row in zip(playbook.actions, effects, strict=True)},
            customers,
        )
        effects = effects.clip(risk - 1, risk)
        cost, score = simulator.net_value(customers, risk, effects)
        limits = np.array([BUDGET_A_CUSTOMER * rows, np.inf])
        truth = Problem(
            with_nothing(np.where(believed.eligible, score, -np.inf).T),
            with_nothing(cost.T),
            limits,
            [],
        )
        return cls(advisor, frame, risk, with_nothing(effects.T), truth)

    def choices(self, table: pd.DataFrame) -> Choices:
        """Give the options that a plan or a prescription table has chosen."""
        ids = [NO_ACTION, *(action.id for action in self.advisor.playbook.actions)]
        return pd.Index(ids).get_indexer(pd.Index(table["action"]))

    def outcomes(self, plan: pd.DataFrame, seed: int | np.random.Generator) -> pd.DataFrame:
        """Let the customers leave or stay."""
        chance, target = (
            self.risk - pick(self.effects, self.choices(plan)),
            self.advisor.playbook.target,
        )
        left = np.random.default_rng(seed).random(len(chance)) < chance
        return self.frame.assign(
            **{target.column: np.where(left, target.left[0], target.stayed[0])}
        )

    @property
    def budget(self) -> float:
        """What there is to spend on them."""
        return self.truth.limits[0]

    def oracle(self) -> float:
        """Give the net value of the best plan for the true effects."""
        return self.truth.value(allocate(self.truth).choices)

    def riskiest_first(self, advisor: Advisor) -> float:
        """Give the true net value of making an advisor's offers from the highest risk down."""
        offers = advisor.prescribe(self.frame, explain=False, candidates="all")
        return self.truth.value(
            riskiest_first(self.truth, offers["risk"].to_numpy(), self.choices(offers))
        )
