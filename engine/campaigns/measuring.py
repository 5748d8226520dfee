"""Turns a finished campaign into a new advisor."""

from collections.abc import Iterator
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from ...catalog import CarreError, Playbook
from ..advisor import Advisor
from ..deciding import FEWEST_MEASURED, MEASURED, Support, modelled_in
from ..effects import CONTROL, Experiment, groups_in, likelihood_of
from ..tables import Book, code_frame, select
from .keeping import earlier_effects, inputs_in
from .planning import require_money
from .results import join_plan, share_of_the_period

_SOONEST = 0.25


def learn_from_campaign(
    advisor: Advisor,
    plan: pd.DataFrame,
    outcomes: pd.DataFrame,
    customers: pd.DataFrame | None = None,
) -> Advisor:
    """Give an advisor whose effects are `measured` for those who could have been in the campaign.

    The campaign is pooled with those before it. Each effect moves from the playbook's or the
    model's figure towards the campaigns', as far as their precision warrants.

    Args:
        advisor: Any advisor of the business. It is not changed.
        plan: The plan's table.
        outcomes: A later table with the id and the target, in which leavers still have a row.
        customers: Only for a plan of format 1: the table that it was planned from.
    """
    playbook, learned = advisor.playbook, advisor.learned
    require_money(playbook)
    experiment, rows = join_plan(plan, advisor, outcomes, customers)
    if (campaign := rows["campaign"].iloc[0]) in learned.campaigns:
        raise CarreError(
            f"This advisor has already learned from {campaign}, which must count once."
        )
    if (elapsed := share_of_the_period(experiment)) < _SOONEST:
        raise CarreError(
            f"Only {elapsed:.0%} of the expected leavers have left. Effects over so short a time "
            "would be too small: wait for the period that a risk covers."
        )
    experiment = _of_todays_terms(experiment, rows, playbook)
    arms, pooled = experiment.arms[1:], learned.pooled
    positions = [*map(playbook.position, arms)]
    before, earlier = earlier_effects(advisor, Book.of(experiment.customers))
    known = pooled.pool if pooled else None
    groups = known.groups if known else groups_in(experiment.features, experiment.customers)
    today = datetime.now(UTC).date()
    pool = likelihood_of(
        experiment, campaign, earlier[positions].T, elapsed, modelled_in(playbook), groups, today
    )
    pool = known.plus(pool) if known else pool
    if max(map(min, pool.sizes.values())) < FEWEST_MEASURED:
        raise CarreError(
            f"No offer has {FEWEST_MEASURED} rows and as many in its control to learn from."
        )

    price = pooled.price if pooled else max(float(np.nanmin(before.efficiency)), 0)
    reaches = dict(zip(pooled.actions, pooled.reaches, strict=True)) if pooled else {}
    possible = experiment.chances[:, CONTROL + 1 :].T > 0
    for arm, views, could in zip(arms, before.views(positions, price), possible, strict=True):
        box = Support.around(playbook, select(experiment.customers, could), views[:, could])
        reaches[arm] = box.joined(reaches[arm], playbook) if arm in reaches else box
    return advisor.having(learned.with_pool(playbook, pool, reaches, price))


def changes_in_effects(
    before: Advisor, after: Advisor, plan: pd.DataFrame, planned: pd.DataFrame
) -> Iterator[tuple[str, int, float, float]]:
    """Give each measured action, the members whom it covers, and its mean effect then and now."""
    members = inputs_in(plan[plan["arm"].notna()], after.playbook)
    book = code_frame(planned, after.playbook) if members is None else Book.of(members)
    then, now = (each.simulation(book) for each in (before, after))
    covered = (now.evidence == MEASURED) & book.trusted
    earlier, later = (
        then.effects(before.simulator.acceptance),
        now.effects(after.simulator.acceptance),
    )
    for at, action in enumerate(after.playbook.actions):
        if (rows := covered[at]).any():
            yield action.id, rows.sum(), earlier[at, rows].mean(), later[at, rows].mean()


def _of_todays_terms(experiment: Experiment, rows: pd.DataFrame, playbook: Playbook) -> Experiment:
    """Leave out each offer that nobody got, or that has gone or changed since it was planned."""
    today = {action.id: playbook.terms(action) for action in playbook.actions}
    then = rows.groupby("action")["terms"].first()
    is_same = [
        x in today and x in then and (pd.isna(then[x]) or then[x] == today[x])
        for x in experiment.arms[1:]
    ]
    if not any(is_same):
        raise CarreError("Every offer of this campaign has changed since, so nothing carries over.")
    return experiment.only([CONTROL, *(np.flatnonzero(is_same) + 1).tolist()])
