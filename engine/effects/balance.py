"""Checks that the arms were alike before the draw, as they are if it was random."""

import numpy as np
from pydantic import BaseModel

from ...catalog import CarreError
from ...catalog.errors import quote
from .experiment import Experiment
from .response import groups_in, membership

# At most this share of randomized tables are refused, however many groups and arms they have.
_FALSE_REFUSALS = 0.001
_LARGE = 0.2


class NotRandomizedError(CarreError):
    """Arms that differ by more than chance, and more than any assignment probabilities explain."""


class Imbalance(BaseModel, frozen=True):
    """How far one arm is from the control in its share of one group."""

    arm: str
    group: str
    share: float
    control_share: float
    standardised: float
    """The gap in standard deviations."""
    z: float
    """The gap in standard errors."""
    beyond_chance: bool = False


class Balance(BaseModel, frozen=True):
    """What was compared, and the clearest gap that was found."""

    checked: list[str]
    worst: Imbalance | None
    by_draw: bool = False
    """Whether carre drew the arms itself, so that any gap between them is chance."""

    @property
    def verdict(self) -> str:
        """The finding in a sentence."""
        if self.by_draw:
            return "carre drew this plan at random, and it has not been changed since."
        if not self.checked:
            return "Balance was not checked, as there were no features to check it on."
        if self.worst and self.worst.beyond_chance:
            return f"The arms differ slightly, but by more than chance: {_describe(self.worst)}."
        return f"The arms are balanced on every column checked ({len(self.checked)})."


def check_balance(experiment: Experiment) -> Balance:
    """Compare each arm with the control on every feature.

    Raises:
        NotRandomizedError: If a gap is both large and beyond chance.
    """
    groups = groups_in(experiment.features, experiment.customers)
    columns = {column.name: column for column in experiment.features}
    if not columns:
        return Balance(checked=[], worst=None)
    members = membership(groups, columns)(experiment.customers, len(experiment.got))[:, 1:]
    blanks = [~column.known(experiment.customers[name]) for name, column in columns.items()]
    design, gaps = np.column_stack([members, *blanks]), []
    names = [*map(str, groups), *(f"{name} is blank" for name in columns)]
    for arm in range(1, len(experiment.arms)):
        weights = experiment.weights(arm)
        if not (weights[0].any() and weights[1].any()):
            continue
        share, base = (each @ design / each.sum() for each in weights)
        sizes = [each.sum() ** 2 / (each @ each) for each in weights]
        pooled = np.average([share, base], axis=0, weights=sizes)
        # The small arm's own share counts too, or one rare member of it would look like a sign.
        spread = np.sqrt(
            np.maximum(pooled * (1 - pooled), (share * (1 - share) + base * (1 - base)) / 2).clip(
                min=1e-9
            )
        )
        standardised = abs(share - base) / spread
        z = standardised / np.sqrt(1 / sizes[0] + 1 / sizes[1])
        # Bernstein's inequality holds for a small arm and a rare group too, as no normal law does.
        shares = (weights[0] / weights[0].sum()) + (weights[1] / weights[1].sum())
        variance = np.maximum((shares @ shares) * spread**2, shares**2 @ (design - pooled) ** 2)
        surprise = np.log(2 * len(names) * (len(experiment.arms) - 1) / _FALSE_REFUSALS)
        jump = surprise * shares.max() / 3
        is_beyond = abs(share - base) > jump + np.sqrt(jump**2 + 2 * surprise * variance)
        gaps += [
            Imbalance(
                arm=str(experiment.arms[arm]),
                group=group,
                share=a,
                control_share=b,
                standardised=d,
                z=t,
                beyond_chance=beyond,
            )
            for group, a, b, d, t, beyond in zip(
                names, share, base, standardised, z, is_beyond, strict=True
            )
        ]
    if large := [gap for gap in gaps if gap.beyond_chance and gap.standardised > _LARGE]:
        raise NotRandomizedError(
            f"This was not randomized: {_describe(max(large, key=lambda gap: gap.z))}. A gap in "
            "outcomes would not be the offer's effect. If each arm's chances varied by design, "
            "name the column that holds them as the probability."
        )
    return Balance(checked=[*columns], worst=max(gaps, key=lambda gap: gap.z, default=None))


def _describe(gap: Imbalance) -> str:
    shares = f"{gap.share:.0%} of {quote(gap.arm)}, and for {gap.control_share:.0%} of the control"
    return f"{gap.group} for {shares}"
