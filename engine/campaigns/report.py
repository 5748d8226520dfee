"""What a campaign, or any randomized table, showed."""

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel

from ...catalog import NO_ACTION, Playbook
from ..advisor import Advisor
from ..effects import (
    ArmEffect,
    Balance,
    Estimate,
    Experiment,
    arm_effect,
    check_balance,
    gain,
    uplift_curves,
)
from ..risk import Floats
from ..standing import answers_to
from ..tables import Ids
from .planning import require_money
from .results import join_plan, read_plan, share_of_the_period

if TYPE_CHECKING:
    from ..ledger import Ledger

NextStep = Literal["scale", "stop", "keep testing"]


class ArmReport(ArmEffect, frozen=True):
    """One arm's effect and, for a plan, what it cost and earned."""

    label: str | None = None
    acceptance: float | None = None
    """The share of those assigned who are on record as having accepted."""
    spend: float | None = None
    """Real where acceptance is known, and else expected."""
    saved: Estimate | None = None
    """How many customers stayed who would have left."""
    net_value: Estimate | None = None
    """For each offer made: the value that was kept, less the spend."""
    total_net_value: Estimate | None = None
    return_on_spend: Estimate | None = None
    """The value that was kept, for each unit that was spent."""
    next_step: NextStep | None = None
    """None if the arm is too thin to judge."""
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
    overall: ArmReport | None
    """The effect of any arm at all."""
    balance: Balance
    elapsed: float | None = None
    """The share of the expected leaving that has happened, or 1 if about all of it has."""
    crossovers: int | None = None
    """Control customers who were made an offer. They still count as control."""
    currency: str | None = None
    illustrative: bool = False


def report_experiment(experiment: Experiment) -> CampaignReport:
    """Report on an outside table, unless it was plainly not randomized."""
    balance, curves = check_balance(experiment), uplift_curves(experiment, [experiment.good])
    effects = {
        str(arm): ArmReport(**dict(arm_effect(experiment, at)), uplift=curves.get(at, [None])[0])
        for at, arm in enumerate(experiment.arms[1:], start=1)
    }
    return CampaignReport(
        control=str(experiment.arms[0]),
        rows=len(experiment.got),
        dropped=experiment.dropped,
        effects=effects,
        overall=ArmReport(**dict(arm_effect(experiment.pooled(), 1))) if len(effects) > 1 else None,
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

    With the ledger that the campaign was started in, spend follows from who really accepted.
    """
    playbook, policy = advisor.playbook, require_money(advisor.playbook)
    experiment, rows = join_plan(plan, advisor, outcomes, customers)
    name, elapsed = rows["campaign"].iloc[0], share_of_the_period(experiment)
    worth = np.nan_to_num(
        np.broadcast_to(policy.customer_value.of(experiment.customers), len(rows))
    )
    accepted, crossovers = _answers(rows, plan, ledger)
    spend = _spend(experiment, rows, accepted, playbook)
    curves = uplift_curves(experiment, [experiment.good, experiment.good * worth - spend])
    labels, effects = {action.id: action.label for action in playbook.actions}, {}
    for at, arm in enumerate(experiment.arms[1:], start=1):
        answers = accepted[experiment.got == at]
        more: dict[str, Any] = dict(
            zip(("uplift", "value_curve"), curves.get(at, ()), strict=False)
        )
        more["acceptance"] = None if np.isnan(answers).all() else answers.mean()
        found = _in_money(experiment, at, worth, spend, is_over=elapsed == 1)
        effects[arm] = found.model_copy(update=more | {"label": labels.get(arm, arm)})
    return CampaignReport(
        campaign=name,
        control=NO_ACTION,
        rows=len(rows),
        dropped=experiment.dropped,
        effects=effects,
        overall=_in_money(experiment.pooled(), 1, worth, spend, is_over=elapsed == 1),
        balance=Balance(checked=[], worst=None, by_draw=True),
        elapsed=elapsed,
        crossovers=crossovers,
        currency=policy.currency,
        illustrative=policy.illustrative,
    )


def _in_money(
    experiment: Experiment, arm: int, worth: Floats, spend: Floats, *, is_over: bool
) -> ArmReport:
    effect, kept = arm_effect(experiment, arm), gain(experiment, arm, worth)
    spent = float(spend[experiment.got == arm].sum())
    net, step = kept.scaled(effect.n, -spent), None
    if net.low is not None and net.high is not None and not net.is_thin:
        # Early on, all of the spend has been made and only part of the gain can show.
        is_lost = net.high < 0 if is_over else net.high < -spent
        step = "scale" if net.low > 0 else "stop" if is_lost else "keep testing"
    return ArmReport(
        **dict(effect),
        spend=spent,
        saved=effect.scaled(effect.n),
        net_value=net.scaled(1 / max(effect.n, 1)),
        total_net_value=net,
        return_on_spend=kept.scaled(effect.n / spent) if spent else None,
        next_step=step,
    )


def _answers(
    rows: pd.DataFrame, plan: pd.DataFrame, ledger: "Ledger | None"
) -> tuple[Floats, int | None]:
    """Give 1 or 0 for who accepted, with NaN for an offer of which no answer is on record."""
    name, assigned = rows["campaign"].iloc[0], rows["action"].str.casefold().to_numpy()
    started = next((x for x in ledger.campaigns.all() if x.id == name), None) if ledger else None
    if not ledger or not started:
        return np.full(len(rows), np.nan), None
    answers = answers_to(started, ledger, Ids(rows["id"]), Ids(read_plan(plan)["id"]).twins)
    theirs = assigned[answers["row"]]
    own = answers[answers["action"] == theirs]
    accepted = np.where(pd.Series(assigned).isin(own["action"]), 0.0, np.nan)
    accepted[own["row"][own["accepted"]]] = 1
    return accepted, answers["row"][theirs == NO_ACTION.casefold()].nunique()


def _spend(
    experiment: Experiment, rows: pd.DataFrame, accepted: Floats, playbook: Playbook
) -> Floats:
    """Give what each member cost: really, where that is known, and else as it was planned."""
    spend, contact = rows["cost"].to_numpy().copy(), require_money(playbook).contact_cost
    for action in playbook.actions:
        is_same = rows["terms"].isna() | (rows["terms"] == playbook.terms(action))
        is_known = (is_same & (rows["action"] == action.id)).to_numpy() & ~np.isnan(accepted)
        if is_known.any():
            customers, stayed = experiment.customers, experiment.good
            price = sum(
                x.of(customers) * (stayed if x.recurring else 1) for x in playbook.prices(action)
            )
            spend[is_known] = (contact + accepted * price)[is_known]
    return spend
