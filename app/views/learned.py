"""What an advisor learned from a campaign."""

import pandas as pd
from rich.console import RenderableType

from ...engine import Advisor
from ...engine.campaigns import changes_in_effects
from .text import footnotes, panel, points, table


def learned_view(before: Advisor, after: Advisor, frame: pd.DataFrame) -> RenderableType:
    """Show each measured offer's effect, as it was and as it is now."""
    weights = {
        a: 1 - d**2
        for m in after.measurements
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
        for action, count, earlier, now in changes_in_effects(before, after, frame)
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
    title = f"Learned from campaign {after.measurements[-1].campaign}"
    return panel(title, parts, synthetic=after.training.synthetic)
