"""A cross-fitted doubly robust learner of who responds to which arm.

Each customer gets an unbiased but noisy score for each arm's effect. A Bayesian regression of the
scores then moves each arm's earlier figure as far as the evidence warrants, and adds a few
differences between groups. Each of those is an average over every group that it might be, as in
the sum of single effects of Wang, Sarkar, Carbonetto and Stephens, so with thin data all vanish.
"""

from dataclasses import dataclass

import numpy as np

from ..risk import Floats, log_odds_of
from .experiment import CONTROL, Experiment
from .response import Response, groups_in, membership

_FOLDS = 3
_DIFFERENCES = 6
_SWEEPS = 8

# Prior standard deviations. A shift is in probability, and a scale a share of the earlier figure.
_UNKNOWN_SHIFT = 1.0
_SHIFT, _SCALE = 0.004, 0.7
# The earlier figures are about right, or they are not, at even odds. The data say which.
_PRIOR_WIDTHS = (0.15, 1.0)
_SHARED = 0.3
_GROUP_SHIFT, _GROUP_SCALE = 0.04, 0.6
_CHANCE_OF_A_DIFFERENCE = 0.5


@dataclass(frozen=True)
class Prior:
    """What was believed before the experiment."""

    effects: Floats
    """With a row per customer and a column per arm."""
    risk: Floats
    relative_sd: Floats
    """For each arm, the prior standard deviation, as a share of the usual one."""


def learn_response(
    experiment: Experiment, prior: Prior | None = None, seed: int = 0
) -> tuple[Response, Floats]:
    """Give the response, and each arm's posterior standard deviation as a share of the prior's."""
    groups = groups_in(experiment.features, experiment.customers)
    columns = {column.name: column for column in experiment.features}
    design = membership(groups, columns)(experiment.customers, len(experiment.got))
    expected = _expected_outcomes(experiment, design, prior, seed)
    arms = len(experiment.arms) - 1

    got = experiment.got[:, None] == np.arange(arms + 1)
    scores = expected + got * (experiment.good[:, None] - expected) / experiment.received[:, None]
    earlier = prior.effects if prior else np.zeros((len(design), arms))
    noise = (expected * (1 - expected) * experiment.chances).sum(axis=1).clip(min=0.005)
    fit = _Regression(design, earlier, experiment.chances[:, 1:], noise)
    if prior:
        relative_sd = np.r_[prior.relative_sd, prior.relative_sd.mean() * _SHARED]
        spread = np.r_[_SHIFT * relative_sd, _SCALE * relative_sd]
    else:
        spread = np.r_[np.full(arms + 1, _UNKNOWN_SHIFT), np.full(arms + 1, _SCALE)]
    weights, remaining = fit.solve(scores[:, 1:] - scores[:, [CONTROL]] - earlier, spread)
    relative_sd = (remaining / spread)[arms + 1 : -1] * (prior.relative_sd if prior else 1)
    return Response(groups, *fit.by_arm(weights)), relative_sd


def _expected_outcomes(
    experiment: Experiment, design: Floats, prior: Prior | None, seed: int
) -> Floats:
    """Predict each customer's chance of a good outcome under each arm, from the other folds."""
    from sklearn.linear_model import LogisticRegression

    arms = np.eye(len(experiment.arms))
    known = np.column_stack([design, 5 * log_odds_of(prior.risk)]) if prior else design
    inputs = np.hstack([known, arms[experiment.got]])
    folds = np.random.default_rng(seed).permutation(len(inputs)) % _FOLDS
    expected = np.full(experiment.chances.shape, 0.5)
    for held in folds == np.arange(_FOLDS)[:, None]:
        if len(np.unique(experiment.good[~held])) == 2:
            # Light rows make the penalty strong, by a means that every scikit-learn spells alike.
            model = LogisticRegression(solver="newton-cholesky")
            light = np.full((~held).sum(), 0.03)
            weights = model.fit(inputs[~held], experiment.good[~held], light).coef_[0]
            shared = known[held] @ weights[: -len(arms)] + model.intercept_
            expected[held] = 1 / (1 + np.exp(-shared[:, None] - weights[-len(arms) :]))
    return expected


class _Regression:
    """Weighted least squares on the scores, allowing for the control that all arms share.

    A direction is a way in which effects can move: a shift of one arm or of all, and then a
    scaling of one arm or of all. Weights have a row per group and a column per direction.
    """

    def __init__(self, design: Floats, earlier: Floats, chances: Floats, noise: Floats) -> None:
        self._design, self._earlier, self._chances, self._noise = design, earlier, chances, noise
        arms = earlier.shape[1]
        self._mix = np.vstack([np.eye(arms), np.ones(arms)])
        squares = np.hstack([chances @ self._mix.T, chances * earlier**2 @ self._mix.T])
        information = design.T @ ((squares - self._along(chances) ** 2) / noise[:, None])
        # A group is set against the rest, so that a difference leaves the average where it was.
        self._shares = information / information[0].clip(min=1e-12)
        self._information = (information * (1 - self._shares))[1:]
        self._spread = np.repeat([_GROUP_SHIFT, _GROUP_SCALE], arms + 1)
        # A difference is as likely to be shared by all arms as to belong to one.
        odds = np.tile([*np.full(arms, 1 / arms), 1], 2) * (information[0] > 1e-9)
        self._odds = odds / odds.sum().clip(min=1) / max(len(self._information), 1)

    def by_arm(self, weights: Floats) -> tuple[Floats, Floats]:
        """Turn weights into each arm's shifts and scales."""
        shifts, scales = np.hsplit(weights, 2)
        return shifts @ self._mix, scales @ self._mix

    def solve(self, scores: Floats, spread: Floats) -> tuple[Floats, Floats]:
        """Give the posterior mean of the weights, and the standard deviation of the first row."""
        levels = np.zeros((len(spread), *self._shares.shape))
        levels[:, 0] = np.eye(len(spread))
        precision = np.array(
            [self._gradient(self._effects(np.asarray(level)))[0] for level in levels]
        )
        covariances = np.array(
            [np.linalg.inv(precision + np.diag((spread * x) ** -2)) for x in _PRIOR_WIDTHS]
        )
        log_occam_factor = np.linalg.slogdet(covariances)[1] / 2 - len(spread) * np.log(
            _PRIOR_WIDTHS
        )
        parts = np.zeros((1 + _DIFFERENCES * bool(len(self._information)), *self._shares.shape))
        for at in [*range(len(parts))] * _SWEEPS + [0]:
            parts[at] = 0
            gradient = self._gradient(scores - self._effects(parts.sum(axis=0)))
            if at:
                parts[at] = self._difference(gradient)
            else:
                means = covariances @ gradient[0]
                parts[at, 0] = _softmax(log_occam_factor + means @ gradient[0] / 2) @ means
        return parts.sum(axis=0), np.sqrt(np.diag(covariances[-1]))

    def _difference(self, gradient: Floats) -> Floats:
        """Average over every group and direction that one difference might lie in, or none."""
        evidence = (gradient - self._shares * gradient[0])[1:]
        variance = 1 / (self._information + self._spread**-2)
        with np.errstate(divide="ignore"):
            support = (
                np.log(self._odds * np.sqrt(variance) / self._spread) + evidence**2 * variance / 2
            )
        against = np.log(1 / _CHANCE_OF_A_DIFFERENCE - 1)
        chances = _softmax(np.append(support, against))[:-1].reshape(support.shape)
        weights = chances * evidence * variance
        return np.vstack([-(weights * self._shares[1:]).sum(axis=0), weights])

    def _effects(self, weights: Floats) -> Floats:
        shifts, scales = self.by_arm(weights)
        return self._design @ shifts + self._earlier * (self._design @ scales)

    def _gradient(self, errors: Floats) -> Floats:
        """Give the gradient of the log-likelihood in every weight."""
        centred = errors - (self._chances * errors).sum(axis=1, keepdims=True)
        return self._design.T @ self._along(self._chances * centred / self._noise[:, None])

    def _along(self, by_arm: Floats) -> Floats:
        return np.hstack([by_arm @ self._mix.T, by_arm * self._earlier @ self._mix.T])


def _softmax(log_weights: Floats) -> Floats:
    # Every advisor imports this folder, and SciPy would slow each command's start.
    from scipy.special import softmax

    return softmax(log_weights)
