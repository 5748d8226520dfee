"""Turns a finished campaign into a new advisor."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...catalog import CarreError
from ..advisor import Advisor
from ..deciding import MEASURED, Measurement, Support
from ..effects import CONTROL, Prior, Response, check_balance, learn_response
from ..tables import Book, code_frame, select
from .planning import require_money
from .results import join_plan

# Fewer than this, in an arm or in its control, would earn the name "measured" too cheaply.
_FEWEST_ROWS = 30
_FEWEST_LEAVERS = 0.25


def learn_from_campaign(
    advisor: Advisor,
    plan: pd.DataFrame,
    outcomes: pd.DataFrame,
    customers: pd.DataFrame | None = None,
) -> Advisor:
    """Give an advisor whose effects are `measured` for those who could have been in the campaign.

    Each effect moves from the advisor's figure towards the campaign's, as far as the campaign's
    precision warrants.

    Args:
        advisor: The one that planned the campaign, or one learned from that. It is not changed.
        plan: The plan's table.
        outcomes: A later table with the id and the target, in which leavers still have a row.
        customers: The table that was planned from. `outcomes` will do if its inputs are the same.
    """
    playbook = advisor.playbook
    require_money(playbook)
    experiment, rows = join_plan(plan, advisor, outcomes, customers)
    campaign = rows["campaign"].iloc[0]
    if any(each.campaign == campaign for each in advisor.measurements):
        raise CarreError(
            f"This advisor has already learned from {campaign}, which must count once."
        )
    check_balance(experiment)
    seen, expected = 1 - experiment.good.mean(), rows["risk"].mean()
    if seen < expected * _FEWEST_LEAVERS:
        raise CarreError(
            f"{seen:.1%} have left, where the plan's risks expected {expected:.1%}. Effects over "
            "so short a time would be too small: wait for the period that a risk covers."
        )

    actions = [playbook.action(each) for each in experiment.arms[1:]]
    positions = [*map(playbook.position, experiment.arms[1:])]
    earlier_sd = {
        a: d
        for each in advisor.measurements
        for a, d in zip(each.actions, each.relative_sd, strict=True)
    }
    before = advisor.simulation(Book.of(experiment.customers))
    relative_sd = np.array([earlier_sd.get(action.id, 1.0) for action in actions])
    response, relative_sd = learn_response(
        experiment, Prior(before.effects(playbook)[positions].T, before.risk, relative_sd)
    )

    sizes = [min(map(np.count_nonzero, experiment.weights(at + 1))) for at in range(len(actions))]
    if not (kept := [at for at, size in enumerate(sizes) if size >= _FEWEST_ROWS]):
        raise CarreError(
            f"No offer has {_FEWEST_ROWS} rows and as many in its control to learn from."
        )
    price = max(float(before.efficiency.min()), 0)
    views, possible = before.views(positions, price), experiment.chances[:, CONTROL + 1 :].T > 0
    measurement = Measurement(
        campaign,
        [actions[at].id for at in kept],
        Response(response.groups, response.shifts[:, kept], response.scales[:, kept]),
        [
            Support.around(
                playbook, select(experiment.customers, possible[at]), views[at][:, possible[at]]
            )
            for at in kept
        ],
        relative_sd[kept].tolist(),
        price,
    )
    return Advisor(playbook, advisor.model, advisor.training, (*advisor.measurements, measurement))


def changes_in_effects(
    before: Advisor, after: Advisor, frame: pd.DataFrame
) -> Iterator[tuple[str, int, float, float]]:
    """Give each measured action, the rows that it covers, and its mean effect then and now."""
    book = code_frame(frame, after.playbook)
    then, now = (each.simulation(book) for each in (before, after))
    covered = (now.evidence == MEASURED) & book.trusted
    for action, rows, earlier, later in zip(
        after.playbook.actions,
        covered,
        then.effects(before.playbook),
        now.effects(after.playbook),
        strict=True,
    ):
        if rows.any():
            yield action.id, rows.sum(), earlier[rows].mean(), later[rows].mean()
