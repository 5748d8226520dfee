"""The `campaign` suite: rounds of plan, learn and refit, on simulated customers."""

from typing import Any

import numpy as np
import pandas as pd

from ...catalog import NO_ACTION, sample_customers
from ...engine import Advisor, learn_from_campaign, plan_campaign
from ...engine.campaigns import join_plan, pick
from ...engine.effects import arm_effect
from ..harness import Attempt, Case, Findings, Grade, Plot, Series, Suite, Table
from ..harness.statistics import mean, word
from .markets import BUDGET_A_CUSTOMER, WORLDS, Market

ROUNDS = 4

_POLICIES = ("paper's policy", "riskiest first", "unlearned plan", "carre", "oracle")


class CampaignSuite(Suite):
    """Runs default campaigns one after another in each world, each on new customers."""

    name = "campaign"
    is_synthetic = stops_at_an_error = True

    def __init__(self, seeds: int, rows: int, seed: int) -> None:
        training = sample_customers(7_000, seed=seed)
        self._true, self._paper = (Advisor.fit(training, name) for name in ("telco", "telco-paper"))
        self._rows = rows
        self.settings = {"seeds": seeds, "rows": rows, "seed": seed, "rounds": ROUNDS}
        self.cases = [
            Case(f"run {number + 1}", name, (rows, seed + 100 * (1 + number * len(WORLDS) + place)))
            for place, name in enumerate(WORLDS)
            for number in range(seeds)
        ]

    def attempt(self, case: Case) -> Grade:
        """Score what the rounds earn, control groups and all, as a share of the oracle's value."""
        advisor, (rows, seed), rounds, covered = self._true, case.given, [], []
        for draw in range(seed, seed + 3 * ROUNDS, 3):
            market = Market.of(self._true, WORLDS[case.group], rows, draw)
            plan = plan_campaign(advisor, market.frame, market.budget, seed=draw).table
            rounds.append(self._values(market, advisor, plan))
            outcomes = market.outcomes(plan, draw + 1)
            covered += _covers(market, plan, outcomes)
            advisor = learn_from_campaign(advisor, plan, outcomes)
            history = market.outcomes(plan.assign(action=NO_ACTION), draw + 2)
            advisor = Advisor.fit(history, "telco", evidence_from=advisor)
        share = sum(each["carre"] for each in rounds) / sum(each["oracle"] for each in rounds)
        details = {"rounds": rounds, "covered": covered}
        return Grade(score=share, answer=f"{share:.0%} of the oracle's value", details=details)

    def _values(self, market: Market, advisor: Advisor, plan: pd.DataFrame) -> dict[str, float]:
        unlearned = Advisor(advisor.playbook, advisor.model, advisor.training)
        trusting = plan_campaign(unlearned, market.frame, market.budget, holdout=0, explore=0)
        return {
            "paper's policy": market.riskiest_first(self._paper),
            "riskiest first": market.riskiest_first(unlearned),
            "unlearned plan": market.truth.value(market.choices(trusting.table)),
            "carre": market.truth.value(market.choices(plan)),
            "oracle": market.oracle(),
        }

    def summarise(self, records: list[Attempt]) -> Findings:
        """Set carre against the policies that learn nothing, in each world."""
        found = {}
        for name in WORLDS:
            runs = [each.details for each in records if each.group == name]
            values = (
                pd.concat(pd.DataFrame(each["rounds"]) for each in runs).groupby(level=0).mean()
            )
            found[name] = values.sum().to_dict() | {
                "by_round": (values["carre"] / values["oracle"]).tolist(),
                "coverage": mean(holds for each in runs for holds in each["covered"]),
            }
        return _findings(found, self._rows)


def _covers(market: Market, plan: pd.DataFrame, outcomes: pd.DataFrame) -> list[bool]:
    """Tell, for each arm, whether its interval holds the true effect on those who got it."""
    experiment = join_plan(plan, market.advisor, outcomes)[0]
    true = pick(market.effects, market.choices(plan))
    estimates = {arm: arm_effect(experiment, at) for at, arm in enumerate(experiment.arms) if at}
    return [
        bool(each.low <= np.mean(true[plan["action"] == arm]) <= each.high)
        for arm, each in estimates.items()
        if each.low is not None and each.high is not None and not each.is_thin
    ]


def _findings(found: dict[str, dict[str, Any]], rows: int) -> Findings:
    worlds = found.values()
    lines = [[policy, *(word(x[policy], ",.0f") for x in worlds)] for policy in _POLICIES]
    lines += [
        [f"share of the oracle, round {at + 1}", *(word(x["by_round"][at]) for x in worlds)]
        for at in range(ROUNDS)
    ]
    lines.append(["95% intervals that hold the truth", *(word(x["coverage"]) for x in worlds)])
    table = Table(
        title=f"True net value of {ROUNDS} rounds of {BUDGET_A_CUSTOMER * rows:,.0f}, simulated",
        headers=["", *found],
        rows=lines,
        note="Means over the runs. Only carre holds anyone out or explores, and it bears the cost.",
    )
    series = [
        Series(name=world, values=[x[each] for each in _POLICIES]) for world, x in found.items()
    ]
    plot = Plot(title="True net value", kind="bars", labels=[*_POLICIES], series=series)
    return Findings(metrics={"worlds": found}, tables=[table], plots=[plot])
