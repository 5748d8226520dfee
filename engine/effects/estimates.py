"""Each arm's effect against the control, by assignment and whatever was accepted."""

import numpy as np
from pydantic import BaseModel

from ..risk import Floats
from .experiment import Experiment

_Z = 1.959964
# With fewer rows, the normal interval of a mean amount is too narrow.
_FEWEST_FOR_A_MEAN = 30


class Estimate(BaseModel, frozen=True):
    """A difference from the control, with its 95% interval. With nothing to rest on it is None."""

    effect: float | None = None
    low: float | None = None
    high: float | None = None


class ArmEffect(Estimate, frozen=True):
    """The gain in the share of good outcomes, among those who were assigned one arm."""

    n: int
    n_control: int
    """How many of the control could have been assigned this arm."""
    rate: float | None = None
    control_rate: float | None = None


def arm_effect(experiment: Experiment, arm: int) -> ArmEffect:
    """Estimate an effect, with Newcombe's interval, which holds up in a small group."""
    treated, control = experiment.weights(arm)
    counts = {"n": np.count_nonzero(experiment.got == arm), "n_control": np.count_nonzero(control)}
    if not (treated.any() and control.any()):
        return ArmEffect.model_validate(counts)
    (rate, low, high), (base, base_low, base_high) = (
        _share(experiment.good.astype(float), weights) for weights in (treated, control)
    )
    effect = rate - base
    interval = {
        "low": effect - np.hypot(rate - low, base_high - base),
        "high": effect + np.hypot(high - rate, base - base_low),
    }
    return ArmEffect.model_validate(
        {"effect": effect, "rate": rate, "control_rate": base} | interval | counts
    )


def difference(values: Floats, treated: Floats, control: Floats) -> Estimate:
    """Estimate the gap between two weighted means of any amount."""
    if min(np.count_nonzero(treated), np.count_nonzero(control)) < _FEWEST_FOR_A_MEAN:
        return Estimate()
    (mean, variance), (base, other) = mean_of(values, treated), mean_of(values, control)
    effect, reach = float(mean - base), _Z * float(np.sqrt(variance + other))
    return Estimate(effect=effect, low=effect - reach, high=effect + reach)


def mean_of(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Give the weighted mean of a column, or of each in a table, and that mean's variance."""
    shares = weights / weights.sum()
    mean = shares @ values
    return mean, shares**2 @ (values - mean) ** 2


def _share(good: Floats, weights: Floats) -> tuple[float, float, float]:
    """Give a weighted share and its Wilson interval, at the size that the weights are worth."""
    rate, variance = map(float, mean_of(good, weights))
    size = (
        rate * (1 - rate) / variance
        if variance > 1e-20
        else weights.sum() ** 2 / (weights @ weights)
    )
    centre = (rate + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    reach = (
        _Z * np.sqrt(max(rate * (1 - rate), 0) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    )
    return rate, centre - reach, centre + reach
