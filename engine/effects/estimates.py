"""Each arm's effect against the control, by assignment and whatever was accepted."""

import numpy as np
from pydantic import BaseModel

from ..risk import Floats
from .experiment import Experiment

Z = 1.959964
"""The standard errors to each side of a 95% interval."""

# With fewer of either outcome to be expected on a side, no normal interval can be trusted.
_FEWEST_EXPECTED = 3
_SURPRISE = np.log(2 / 0.05)


class Estimate(BaseModel, frozen=True):
    """A figure with its 95% interval. With nothing to rest on, they are None."""

    effect: float | None = None
    low: float | None = None
    high: float | None = None
    is_thin: bool = False
    """Whether there are too few rows to judge by. The interval is then a wide bound."""

    @classmethod
    def around(cls, effect: float, variance: float) -> "Estimate":
        """Give a normal interval."""
        return cls(effect=effect, low=effect - Z * variance**0.5, high=effect + Z * variance**0.5)

    def scaled(self, times: float, plus: float = 0) -> "Estimate":
        """Give the estimate of a multiple of the figure, plus a known amount."""
        ends = {"effect": self.effect, "low": self.low, "high": self.high}
        moved = {name: None if x is None else x * times + plus for name, x in ends.items()}
        return Estimate.model_validate(moved | {"is_thin": self.is_thin})


class ArmEffect(Estimate, frozen=True):
    """The gain in the share of good outcomes, among those who were assigned one arm."""

    n: int
    n_control: int
    """How many of the control could have been assigned this arm."""
    rate: float | None = None
    control_rate: float | None = None


def arm_effect(experiment: Experiment, arm: int) -> ArmEffect:
    """Estimate an arm's effect."""
    treated, control = experiment.weights(arm)
    counts = {"n": np.count_nonzero(experiment.got == arm), "n_control": np.count_nonzero(control)}
    if not (treated.any() and control.any()):
        return ArmEffect.model_validate(counts)
    rate, base = (np.average(experiment.good, weights=each) for each in (treated, control))
    found = gain(experiment, arm, np.ones(len(treated)))
    return ArmEffect.model_validate(dict(found) | {"rate": rate, "control_rate": base} | counts)


def gain(experiment: Experiment, arm: int, worth: Floats) -> Estimate:
    """Estimate what an arm adds to each customer's chance of a good outcome times their `worth`.

    Each side is compared with what its risks foretold, which takes out noise. Its variance is the
    greater of the one seen and the one that the risks imply: among few rows, or early on, the one
    seen is often too small just when the gap is large.
    """
    sides = experiment.weights(arm)
    if not all(each.any() for each in sides):
        return Estimate()
    leaving = expected_leaving(experiment, sides[0] + sides[1] > 0)
    surprise, noise = worth * (experiment.good - (1 - leaving)), leaving * (1 - leaving)
    means, variance, is_thin = [], 0.0, False
    for shares in (each / each.sum() for each in sides):
        means.append(float(shares @ surprise))
        seen, implied = shares**2 @ (surprise - means[-1]) ** 2, shares**2 @ (worth**2 * noise)
        variance += max(seen, implied)
        is_thin |= (shares @ noise) / (shares @ shares) < _FEWEST_EXPECTED
    effect = means[0] - means[1]
    if not is_thin:
        return Estimate.around(effect, variance)
    # Bernstein's bound needs no normal law.
    jump = _SURPRISE * max((worth * each).max() / each.sum() for each in sides) / 3
    reach = jump + (jump**2 + 2 * _SURPRISE * variance) ** 0.5
    return Estimate(effect=effect, low=effect - reach, high=effect + reach, is_thin=True)


def expected_leaving(experiment: Experiment, among: np.ndarray | slice = slice(None)) -> Floats:
    """Give each row's chance of a bad outcome so far: its risk, scaled to what some rows show."""
    seen = 1 - experiment.good[among].mean()
    if experiment.risk is None or not experiment.risk[among].any():
        return np.full(len(experiment.good), seen)
    return (experiment.risk * seen / experiment.risk[among].mean()).clip(0, 0.995)
