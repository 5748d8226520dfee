"""What a plan is expected to spend, earn and be able to show."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import BaseModel

from ...catalog import NetValue
from ..advisor import Advisor
from ..deciding import Evidence, Worth, stakes_of, worth_of
from ..risk import Floats
from ..tables import Customers, select
from .allocation import allocate, prices_of, priority
from .assignment import ARMS, CONTROL, Assignment
from .problem import BUDGET, Choices, Problem, only

# A two-sided test at 5% finds an effect of this many standard errors four times in five.
_DETECTABLE = 2.8
_CURVE_ROWS = 20_000
_CURVE_SHARES = (0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1)


class PlannedOffer(BaseModel, frozen=True):
    """The customers who get one offer."""

    action: str
    customers: int
    spend: float
    value: float


class PlanSummary(BaseModel, frozen=True):
    """A plan at a glance. Money is expected, unless it says otherwise."""

    campaign: str
    seed: int
    rows: int
    budget: float | None
    arms: dict[str, int]
    offers: list[PlannedOffer]
    spend: float
    worst_case_spend: float
    """If every offer is accepted, and every recurring price is paid in full."""
    value: float
    worth: Worth
    """The same value with its interval, and the part of it that is measured."""
    value_by_evidence: dict[Evidence, float]
    upper_bound: float
    """No plan within the limits can earn more, even with nobody held out."""
    gap: float
    """The share of the upper bound that the plan falls short by."""
    expected_effect: float | None
    """The fall in the leaving rate among those who get an offer."""
    detectable_effect: float | None
    """The least such fall that the control group would show, four times in five."""
    left_out: dict[str, int]
    unknown_do_not_contact: int
    illustrative: bool


class BudgetPoint(BaseModel, frozen=True):
    """The expected net value of two ways to spend one budget."""

    budget: float
    planned: float
    riskiest_first: float


def summarise_plan(
    table: pd.DataFrame,
    advisor: Advisor,
    customers: Customers,
    problem: Problem,
    drawn: Assignment,
    strangers: int,
) -> PlanSummary:
    """Total a plan's table."""
    playbook, policy, choices = advisor.playbook, advisor.playbook.policy, drawn.choices
    assert isinstance(policy, NetValue)
    offers, worst = [], 0.0
    cost, score = table["cost"].to_numpy(), table["score"].to_numpy()
    for option in np.unique(choices[choices > 0]):
        action, rows = playbook.actions[option - 1], choices == option
        own = select({name: customers[name] for name in playbook.money_columns}, rows)
        price = sum(each.of(own) for each in playbook.prices(action))
        worst += np.broadcast_to(price + policy.contact_cost, rows.sum()).sum()
        totals = {"customers": rows.sum(), "spend": cost[rows].sum(), "value": score[rows].sum()}
        offers.append(PlannedOffer(action=action.id, **totals))

    arms, offered = np.bincount(drawn.arms, minlength=len(ARMS)), choices > 0
    expected = detectable = None
    worth = np.broadcast_to(policy.customer_value.of(customers), len(table))[offered]
    made = table[["action", "evidence", "score"]][offered].assign(
        worth=worth, gross=(score + cost)[offered]
    )
    stakes = stakes_of(pa.Table.from_pandas(made, preserve_index=False))
    total = worth_of(stakes, playbook, advisor.learned)
    if offered.any():
        expected = np.mean((score + cost)[offered] / np.where(worth == 0, np.inf, worth))
    if offered.any() and arms[CONTROL]:
        rate = table["risk"].to_numpy()[drawn.rows].mean()
        detectable = _DETECTABLE * np.sqrt(
            rate * (1 - rate) * (1 / offered.sum() + 1 / arms[CONTROL])
        )
    bound = problem.bound(prices_of(problem))
    return PlanSummary.model_validate(
        {
            **table[["campaign", "seed"]].iloc[0],
            "rows": len(table),
            "arms": dict(zip(ARMS, arms, strict=True)),
            "offers": sorted(offers, key=lambda offer: -offer.customers),
            "spend": cost.sum(),
            "worst_case_spend": worst,
            "value": score.sum(),
            "value_by_evidence": total.by_evidence,
            "worth": total,
            "budget": round(budget, 2) if np.isfinite(budget := problem.limits[BUDGET]) else None,
            "upper_bound": bound,
            "gap": max(1 - score.sum() / bound, 0) if bound > 1e-6 else 0,
            "expected_effect": expected,
            "detectable_effect": detectable,
            "left_out": table["left_out"].value_counts().to_dict(),
            "unknown_do_not_contact": strangers,
            "illustrative": policy.illustrative,
        }
    )


def riskiest_first(problem: Problem, risk: Floats, choices: Choices) -> Choices:
    """Work down from the highest risk with these offers, until a limit is reached."""
    taken = problem.admit(priority(risk, choices), choices)
    return only(choices, taken)


def budget_curve(problem: Problem, risk: Floats) -> list[BudgetPoint]:
    """Plan with nobody held out, at budgets up to the most that is worth spending.

    A large table is judged on a sample, scaled up.
    """
    rows = np.random.default_rng(0).permutation(len(risk))[:_CURVE_ROWS]
    scale = len(risk) / len(rows)
    sample, points = problem.part(rows, problem.limits / scale), []

    def at(budget: float) -> Problem:
        return replace(sample, limits=np.r_[budget, sample.limits[BUDGET + 1 :]])

    most = sample.use(allocate(at(np.inf)).choices)[BUDGET]
    for budget in np.multiply(most, _CURVE_SHARES) if most else ():
        best, simple = (
            allocate(at(budget)).choices,
            riskiest_first(at(budget), risk[rows], sample.score.argmax(axis=1)),
        )
        planned, by_risk = (sample.value(choices) * scale for choices in (best, simple))
        points.append(BudgetPoint(budget=budget * scale, planned=planned, riskiest_first=by_risk))
    return points
