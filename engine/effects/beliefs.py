"""What is believed of each offer's effect, and how firmly: a prior, and any pool of evidence."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from ..risk import Floats
from .pool import ALL, EVERYONE, MODELLED, Pool, Weight, integrated
from .response import Response

# Prior standard deviations. A shift is in probability, and a scale a share of the earlier figure.
# An offer may do nothing, or twice what was thought. A model's associations tend to be wrong
# together, and any contact may do a little harm or good.
_OWN = {"shift": 0.002, "scale": 0.38}
_SHARED = {"shift": 0.003, "scale": 0.3}
_OF_A_GROUP = {"shift": 0.025, "scale": 0.35}
_DIFFERENCES, _SWEEPS, _CHANCE_OF_A_DIFFERENCE = 4, 6, 0.15
_NEGLIGIBLE = 0.002
# Those who chose a long contract were likelier to stay anyway, so an association is an upper bound
# more than a best guess. A plan takes this share off it, until campaigns have tested it.
_OVERSTATED = 0.55


class Beliefs:
    """The posterior of each action's shift and scale.

    Args:
        actions: The ids of those that are asked about.
        modelled: The ids of all whose earlier figures come from the risk model.
        pool: The evidence, if there is any.
    """

    def __init__(
        self, actions: Sequence[str], modelled: Collection[str], pool: Pool | None
    ) -> None:
        self._actions, self._pool = actions, pool
        shared: list[Weight] = [(ALL, "shift", EVERYONE), (MODELLED, "scale", EVERYONE)]
        self._weights = pool.weights if pool else shared
        self._is_main = np.array([group == EVERYONE for _, _, group in self._weights])
        main = [each for each in self._weights if each[2] == EVERYONE]
        self._prior_sd = np.array([(_SHARED if x in shared else _OWN)[x[1]] for x in main])

        def bears_on(weight: Weight, action: str, kind: str) -> bool:
            is_among = weight[0] in {action, ALL} or (weight[0] == MODELLED and action in modelled)
            return is_among and weight[1] == kind

        # From weights to each action's shift, and then to each one's scale.
        self._bearing = np.array(
            [
                [bears_on(x, action, kind) for x in self._weights]
                for kind in _OWN
                for action in actions
            ],
            float,
        )
        tested = {action for action, _, _ in main}
        self._untested_sd = np.array(
            [0 if x in tested else sd for sd in _OWN.values() for x in actions]
        )

    @cached_property
    def response(self) -> Response:
        """The posterior mean, as a function of a customer's groups."""
        groups, mean = self._pool.groups if self._pool else [], self._posterior[0]
        by_group = np.zeros((len(groups) + 1, len(self._bearing)))
        np.add.at(by_group, [x[2] + 1 for x in self._weights], (self._bearing * mean).T)
        sizes = np.repeat([*_OF_A_GROUP.values()], len(self._actions))
        kept = np.flatnonzero((abs(by_group[1:]) / sizes).max(axis=1) > _NEGLIGIBLE)
        rows = by_group[kept + 1]
        shifts, scales = np.hsplit(np.vstack([by_group[0] - rows.sum(axis=0) / 2, rows]), 2)
        return Response([groups[at] for at in kept], shifts, scales)

    @property
    def caution(self) -> Floats:
        """What to take off each scale for the part of a model's association that is unproven."""
        main = [each for each in self._weights if each[2] == EVERYONE]
        lean = np.array([_OVERSTATED * (each[0] == MODELLED) for each in main])
        left = self._posterior[1] @ (lean / self._prior_sd**2)
        return np.split(self._bearing[:, self._is_main] @ left, 2)[1]

    def deviations(self, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Draw how far the shifts and the scales may be from their means, with a row a draw.

        The draws come in opposite pairs, so that together they lean no way.
        """
        factor = self._factor
        half = rng.standard_normal((count // 2, factor.shape[1])) @ factor.T
        half += rng.standard_normal(half.shape) * self._untested_sd
        shifts, scales = np.hsplit(np.vstack([half, -half]), 2)
        return shifts, scales

    def variance_of(self, of_shifts: Floats, of_scales: Floats) -> float:
        """Give the variance of a total that gains so much for each unit of each shift and scale."""
        gains = np.concatenate([of_shifts, of_scales])
        return float(np.sum((gains @ self._factor) ** 2) + np.sum((gains * self._untested_sd) ** 2))

    def remaining(self, typical: Floats) -> Floats:
        """Give each action's posterior standard deviation, as a share of its prior's."""
        gains = np.hstack([np.eye(len(typical)), np.diag(typical)])
        untested = np.sum((gains * self._untested_sd) ** 2, axis=1)
        prior = self._bearing[:, self._is_main] * self._prior_sd
        now, before = (np.sum((gains @ x) ** 2, axis=1) + untested for x in (self._factor, prior))
        return np.sqrt(now / before)

    @cached_property
    def _factor(self) -> Floats:
        return np.asarray(
            self._bearing[:, self._is_main] @ np.linalg.cholesky(self._posterior[1]), float
        )

    @cached_property
    def _posterior(self) -> tuple[Floats, Floats]:
        """Give the mean of every weight, and the covariance of those that hold for everyone."""
        mean, is_main, precision = np.zeros(len(self._weights)), self._is_main, self._prior_sd**-2
        if self._pool is None:
            return mean, np.diag(1 / precision)
        score, information = self._pool.score, self._pool.information
        sd = np.array([_OF_A_GROUP[kind] for _, kind, group in self._weights if group != EVERYONE])
        is_shared = np.array([x == ALL for x, _, group in self._weights if group != EVERYONE])
        if len(sd):
            mean[~is_main] = _few_differences(
                *integrated(score, information, is_main, precision), sd, is_shared
            )
        covariance = np.linalg.inv(information[np.ix_(is_main, is_main)] + np.diag(precision))
        mean[is_main] = covariance @ (score - information @ mean)[is_main]
        return mean, (covariance + covariance.T) / 2


def _few_differences(score: Floats, information: Floats, sd: Floats, is_shared: Floats) -> Floats:
    """Fit a sum of single effects: each an average over the weights that it may be, or none."""
    variance = 1 / (np.diag(information).clip(min=0) + sd**-2)
    # A difference is as likely to be shared by all offers as to belong to one.
    odds = np.where(is_shared, 1 / is_shared.sum(), 1 / max(np.sum(is_shared == 0), 1))
    prior = np.log(odds / odds.sum() * np.sqrt(variance) / sd)
    parts = np.zeros((_DIFFERENCES, len(score)))
    for at in [*range(_DIFFERENCES)] * _SWEEPS:
        parts[at] = 0
        evidence = score - information @ parts.sum(axis=0)
        support = np.append(
            prior + evidence**2 * variance / 2, np.log(1 / _CHANCE_OF_A_DIFFERENCE - 1)
        )
        chances = np.exp(support - support.max())
        parts[at] = (chances / chances.sum())[:-1] * evidence * variance
    return parts.sum(axis=0)
