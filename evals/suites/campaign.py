"""The `campaign` suite: pilot, report, learn and plan, on simulated customers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...catalog import NO_ACTION, sample_customers
from ...engine import Advisor, learn_from_campaign, plan_campaign
from ...engine.campaigns import Choices, Problem, allocate, join_plan, pick, riskiest_first
from ...engine.deciding import Simulator
from ...engine.effects import arm_effect
from ...engine.risk import Floats
from ...engine.tables import Customers, code_frame
from ..harness import Attempt, Case, Findings, Grade, Plot, Series, Suite, Table
from ..harness.statistics import mean, word

PILOT = {"holdout": 0.3, "explore": 0.35}
"""A pilot is there to learn, so it has no budget and holds out far more than a campaign would."""

_BUDGET_A_CUSTOMER = 3.0
# One draw of each pilot's outcomes gives too few intervals to tell 95% from 97%.
_FUTURES = 10
_POLICIES = ("paper's policy", "riskiest first", "unlearned plan", "learned plan", "oracle")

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


WORLDS: dict[str, World] = {
    "playbook is true": lambda _effects, _customers: None,
    "add-ons and autopay do nothing": _useless_add_ons,
    "offers wake settled customers": _sleeping_dogs,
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
        simulator = Simulator(playbook, advisor.model)
        frame = sample_customers(rows, seed=seed).drop(columns=playbook.target.column)
        customers = code_frame(frame, playbook).customers
        believed = simulator(customers)
        effects, risk = believed.effects(playbook), believed.risk
        world(
            {action.id: row for action, row in zip(playbook.actions, effects, strict=True)},
            customers,
        )
        effects = effects.clip(risk - 1, risk)
        cost, score = simulator.net_value(customers, risk, effects)
        limits = np.array([_BUDGET_A_CUSTOMER * rows, np.inf])
        truth = Problem(
            _padded(np.where(believed.eligible, score, -np.inf)), _padded(cost), limits, []
        )
        return cls(advisor, frame, risk, _padded(effects), truth)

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

    def worth(self, advisor: Advisor) -> float:
        """Give the true net value of an advisor's plan, with nobody held out."""
        plan = plan_campaign(advisor, self.frame, self.truth.limits[0], holdout=0, explore=0)
        return self.truth.value(self.choices(plan.table))

    def fixed_policies(self, paper: Advisor) -> dict[str, float]:
        """Give the true net value of each policy that learns nothing."""
        by_paper = paper.prescribe(self.frame, explain=False, candidates="all")
        by_risk = self.advisor.prescribe(self.frame, explain=False)
        simple = [
            riskiest_first(self.truth, each["risk"].to_numpy(), self.choices(each))
            for each in (by_paper, by_risk)
        ]
        return {
            "paper's policy": self.truth.value(simple[0]),
            "riskiest first": self.truth.value(simple[1]),
            "unlearned plan": self.worth(self.advisor),
            "oracle": self.truth.value(allocate(self.truth).choices),
        }


class CampaignSuite(Suite):
    """Runs pilots in each world, and judges what is learned from each on other customers."""

    name = "campaign"
    is_synthetic = stops_at_an_error = True

    def __init__(self, pilots: int, rows: int, seed: int) -> None:
        training = sample_customers(7_000, seed=seed)
        self._advisor, paper = (Advisor.fit(training, name) for name in ("telco", "telco-paper"))
        self._markets = {
            name: Market.of(self._advisor, world, rows, seed + 1) for name, world in WORLDS.items()
        }
        self._fixed = {name: each.fixed_policies(paper) for name, each in self._markets.items()}
        self._rows = rows
        self.settings = {"pilots": pilots, "rows": rows, "seed": seed, **PILOT}
        self.cases = [
            Case(f"pilot {number + 1}", name, (rows, seed + 2 + 3 * (place * pilots + number)))
            for place, name in enumerate(WORLDS)
            for number in range(pilots)
        ]

    def attempt(self, case: Case) -> Grade:
        """Score what the learned plan earns, as a share of what the oracle does."""
        advisor, (rows, draw) = self._advisor, case.given
        pilot = Market.of(advisor, WORLDS[case.group], rows, draw)
        plan = plan_campaign(advisor, pilot.frame, **PILOT, seed=draw + 1).table  # pyright: ignore[reportArgumentType]
        rng = np.random.default_rng(draw + 2)
        futures = [pilot.outcomes(plan, rng) for _ in range(_FUTURES)]
        covered = [bool(x) for outcomes in futures for x in _covers(pilot, plan, outcomes)]
        worth = self._markets[case.group].worth(learn_from_campaign(advisor, plan, futures[0]))
        share = worth / self._fixed[case.group]["oracle"]
        details = {"worth": worth, "covered": covered}
        return Grade(score=share, answer=f"{share:.0%} of the oracle's value", details=details)

    def summarise(self, records: list[Attempt]) -> Findings:
        """Set the learned plans against the fixed policies, in each world."""
        found = {}
        for name, fixed in self._fixed.items():
            pilots = [each.details for each in records if each.group == name]
            learned = float(np.mean([each["worth"] for each in pilots]))
            unlearned, gap = fixed["unlearned plan"], fixed["oracle"] - fixed["unlearned plan"]
            found[name] = fixed | {
                "learned plan": learned,
                "kept": learned / unlearned if unlearned > 0 else None,
                "gap_closed": (learned - unlearned) / gap if gap > 1e-3 * abs(unlearned) else None,
                "coverage": mean(holds for each in pilots for holds in each["covered"]),
            }
        return _findings(found, self._rows)


def _covers(pilot: Market, plan: pd.DataFrame, outcomes: pd.DataFrame) -> list[bool]:
    """Tell, for each arm, whether its interval holds the true effect on those who got it."""
    experiment, true = (
        join_plan(plan, pilot.advisor, outcomes)[0],
        pick(pilot.effects, pilot.choices(plan)),
    )
    estimates = {arm: arm_effect(experiment, at) for at, arm in enumerate(experiment.arms) if at}
    return [
        each.low <= true[plan["action"] == arm].mean() <= each.high
        for arm, each in estimates.items()
        if each.low is not None and each.high is not None
    ]


def _findings(found: dict[str, dict[str, float | None]], rows: int) -> Findings:
    lines = {policy: (policy, ",.0f") for policy in _POLICIES}
    lines |= {
        "learned, as a share of unlearned": ("kept", ".1%"),
        "gap to the oracle that is closed": ("gap_closed", ".1%"),
        "95% intervals that hold the truth": ("coverage", ".1%"),
    }
    table = Table(
        title=f"True net value of {_BUDGET_A_CUSTOMER * rows:,.0f} on {rows:,} simulated people",
        headers=["", *found],
        rows=[
            [line, *(word(x[key], form) for x in found.values())]
            for line, (key, form) in lines.items()
        ],
        note="The learned plan is the pilots' mean. The paper's policy scores all six actions.",
    )
    series = [
        Series(name=world, values=[x[each] for each in _POLICIES]) for world, x in found.items()
    ]
    plot = Plot(title="True net value", kind="bars", labels=[*_POLICIES], series=series)
    return Findings(metrics={"worlds": found}, tables=[table], plots=[plot])


def _padded(by_action: Floats) -> Floats:
    return np.column_stack([np.zeros(by_action.shape[1]), by_action.T])
