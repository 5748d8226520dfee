"""What an advisor learned from a campaign."""

from collections.abc import Iterator

import pandas as pd
from rich.console import RenderableType

from ...catalog.spelling import join_words
from ...engine import Advisor
from ...engine.campaigns import changes_in_effects
from .text import footnotes, panel, points, table


def learned_view(
    before: Advisor, after: Advisor, plan: pd.DataFrame, planned: pd.DataFrame
) -> RenderableType:
    """Show each measured offer's effect, as it was and as it is now."""
    weights = {
        a: 1 - d**2
        for m in after.learned.measurements
        for a, d in zip(m.actions, m.relative_sd, strict=True)
    }
    rows = [
        (
            after.playbook.action(action).label,
            f"{count:,}",
            points(earlier),
            points(now),
            f"{weights[action]:.0%}",
        )
        for action, count, earlier, now in changes_in_effects(before, after, plan, planned)
    ]
    parts = [
        table(["Offer", ">Measured for", ">Drop before", ">Drop now", ">Settled"], rows),
        footnotes(
            ["measured"],
            "Both drops are means for each offer made. Others keep their figures.",
            "Settled is the share of the variance that campaigns have removed.",
            "Where it is low, the drop is still mostly the earlier figure.",
        ),
    ]
    title = f"Learned from campaign {after.learned.campaigns[-1]}"
    return panel(title, parts, synthetic=after.training.synthetic)


def what_was_learned(advisor: Advisor) -> Iterator[str]:
    """Say which campaigns and answers an advisor's figures rest on."""
    playbook, rates = advisor.playbook, advisor.learned.rates
    if campaigns := advisor.learned.campaigns:
        yield f"It has the evidence of {join_words(campaigns)}."
    for action in (each for each in playbook.actions if each.acceptance is not None):
        answers = {
            "when approached": (rates.outbound.get(action.id, (0, 0))[1], rates.acceptance(action)),
            "on their own call": (
                sum(of for _, of in rates.inbound.get(action.id, {}).values()),
                rates.acceptance_on_a_call(action, None),
            ),
        }
        for how, (count, rate) in answers.items():
            if count:
                yield (
                    f"{rate:.0%} accept {action.label} {how}, from {count:,.0f} answers and the "
                    f"playbook's {action.acceptance:.0%}."
                )
    if count := rates.askers[1]:
        risk = rates.leaving_risk(playbook)
        yield f"{risk:.0%} of those who ask to leave do, from {count:,.0f} callers."
