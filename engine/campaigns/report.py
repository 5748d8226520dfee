"""What a campaign, or any randomized table, showed."""

from typing import TYPE_CHECKING, Any

import pandas as pd
from pydantic import BaseModel

from ...catalog import NO_ACTION
from ..advisor import Advisor
from ..effects import (
    ArmEffect,
    Balance,
    Estimate,
    Experiment,
    arm_effect,
    check_balance,
    difference,
    uplift_curves,
)
from ..risk import Floats
from ..standing import answers_to
from ..tables import Ids
from .planning import require_money
from .results import join_plan, read_plan

if TYPE_CHECKING:
    from ..ledger import Ledger


class ArmReport(ArmEffect, frozen=True):
    """One arm's effect, and what else is known of it."""

    acceptance: float | None = None
    """The share of those assigned who are on record as having accepted."""
    net_value: Estimate | None = None
    """For each offer made: the value that was kept, less the expected spend."""
    uplift: list[float | None] | None = None
    """The effect among the tenth most likely to respond, then the two tenths, and so on."""
    value_curve: list[float | None] | None = None
    """The net value for each offer made, among the same tenths."""


class CampaignReport(BaseModel, frozen=True):
    """Effects by assignment, so that those who accepted are never set against those who did not."""

    campaign: str | None = None
    control: str
    rows: int
    dropped: int
    """Rows with no arm, or no known outcome."""
    effects: dict[str, ArmReport]
    overall: ArmEffect | None
    """The effect of any arm at all."""
    balance: Balance
    crossovers: int | None = None
    """Control customers who were made an offer. They still count as control."""
    currency: str | None = None
    illustrative: bool = False


def report_experiment(experiment: Experiment, net: Floats | None = None) -> CampaignReport:
    """Report on any experiment, unless it was plainly not randomized.

    Args:
        experiment: What was assigned, and what came of it.
        net: What each row turned out to be worth, less what was spent on it.
    """
    balance, effects = check_balance(experiment), {}
    curves = uplift_curves(experiment, [experiment.good, *([] if net is None else [net])])
    for at, arm in enumerate(experiment.arms[1:], start=1):
        more: dict[str, Any] = dict(
            zip(("uplift", "value_curve"), curves.get(at, ()), strict=False)
        )
        if net is not None:
            more["net_value"] = difference(net, *experiment.weights(at))
        effects[str(arm)] = ArmReport(**dict(arm_effect(experiment, at)), **more)
    return CampaignReport(
        control=str(experiment.arms[0]),
        rows=len(experiment.got),
        dropped=experiment.dropped,
        effects=effects,
        overall=arm_effect(experiment.pooled(), 1) if len(effects) > 1 else None,
        balance=balance,
    )


def report_campaign(
    advisor: Advisor,
    plan: pd.DataFrame,
    outcomes: pd.DataFrame,
    customers: pd.DataFrame | None = None,
    ledger: "Ledger | None" = None,
) -> CampaignReport:
    """Report each offer's effect on staying. The arguments are those of `learn_from_campaign`.

    With the ledger that the campaign was started in, it also gives acceptance and crossovers.
    """
    experiment, rows = join_plan(plan, advisor, outcomes, customers)
    policy, name = require_money(advisor.playbook), rows["campaign"].iloc[0]
    kept = experiment.good * policy.customer_value.of(experiment.customers)
    report = report_experiment(experiment, kept - rows["cost"].to_numpy())
    about: dict[str, Any] = {
        "campaign": name,
        "currency": policy.currency,
        "illustrative": policy.illustrative,
    }
    for started in ledger.campaigns.all() if ledger else ():
        if ledger and started.id == name:
            people, twins = Ids(rows["id"]), Ids(read_plan(plan)["id"]).twins
            about |= _uptake(report, rows["action"], answers_to(started, ledger, people, twins))
    return report.model_copy(update=about)


def _uptake(report: CampaignReport, assigned: pd.Series, answers: pd.DataFrame) -> dict[str, Any]:
    """Give the crossovers, and the acceptance of each offer that has an outcome on record."""
    effects, theirs = dict(report.effects), assigned.to_numpy()[answers["row"]]
    for action in effects:
        own = answers[(theirs == action) & (answers["action"] == action.casefold())]
        if len(own):
            share = float(own["accepted"].sum() / (assigned == action).sum())
            effects[action] = effects[action].model_copy(update={"acceptance": share})
    return {"effects": effects, "crossovers": answers["row"][theirs == NO_ACTION].nunique()}
