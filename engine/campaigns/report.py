"""What a campaign, or any randomized table, showed."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from pydantic import BaseModel

from ...catalog import NetValue
from ..advisor import Advisor
from ..effects.balance import Balance, check_balance
from ..effects.estimates import ArmEffect, Estimate, arm_effect, difference
from ..effects.experiment import Experiment
from ..effects.uplift import uplift_curves
from .results import join_plan

if TYPE_CHECKING:
    from ..ledger.ledger import Ledger


class ArmReport(ArmEffect, frozen=True):
    """One arm's effect, and what else is known of it."""

    acceptance: float | None = None
    """The share of those assigned who are on record as having accepted."""
    net_value: Estimate | None = None
    """For each offer made: the value that was kept, less the expected spend."""
    uplift: list[float | None] | None = None
    """The effect among the tenth most likely to respond, then the two tenths, and so on."""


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


def report_experiment(experiment: Experiment) -> CampaignReport:
    """Report on any experiment, unless it was plainly not randomized."""
    balance, curves = check_balance(experiment), uplift_curves(experiment)
    effects = {
        str(arm): ArmReport(**dict(arm_effect(experiment, at)), uplift=curves.get(at))
        for at, arm in enumerate(experiment.arms)
        if at
    }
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
    report, policy, name = (
        report_experiment(experiment),
        advisor.playbook.policy,
        rows["campaign"].iloc[0],
    )
    assert isinstance(policy, NetValue)
    net = experiment.good * policy.customer_value.of(experiment.customers) - rows["cost"].to_numpy()
    started = (
        next((each for each in ledger.campaigns.all() if each.id == name), None) if ledger else None
    )
    entries = ledger.standing(ledger.since(started.at)) if ledger and started else []
    entries = [each for each in entries if started and each.at < started.ends]

    effects = {}
    for at, (action, found) in enumerate(report.effects.items(), start=1):
        took = {e.customer_id for e in entries if (e.action, e.outcome) == (action, "accepted")}
        assigned = rows["id"][experiment.got == at]
        more = {
            "net_value": difference(np.asarray(net), *experiment.weights(at)),
            "acceptance": float(assigned.isin(took).mean()) if started and len(assigned) else None,
        }
        effects[action] = found.model_copy(update=more)
    crossed = rows["id"][experiment.got == 0].isin({each.customer_id for each in entries})
    about = {"campaign": name, "currency": policy.currency, "illustrative": policy.illustrative}
    return report.model_copy(
        update=about | {"effects": effects, "crossovers": int(crossed.sum()) if started else None}
    )
