"""A cross-fitted doubly robust learner of who responds to which arm.

Each customer gets an unbiased but noisy score for each arm's effect. A Bayesian regression of the
scores then gives each arm's average, and adds a few differences
between groups. Each of those is an average over every group that it might be, as in the sum of
single effects of Wang, Sarkar, Carbonetto and Stephens, so with thin data all vanish.
"""

import numpy as np

from ..risk import Floats
from .experiment import CONTROL, Experiment
from .response import Response, groups_in, membership

_FOLDS = 3
_DIFFERENCES = 6
_SWEEPS = 8

# Prior standard deviations, in probability.
_AVERAGE_SD, _GROUP_SD = 0.15, 0.04
_CHANCE_OF_A_DIFFERENCE = 0.5


def learn_response(experiment: Experiment, seed: int = 0) -> Response:
    """Give each arm's effect, as a function of a customer's groups."""
    groups = groups_in(experiment.features, experiment.customers)
    columns = {column.name: column for column in experiment.features}
    design = membership(groups, columns)(experiment.customers, len(experiment.got))
    expected = _expected_outcomes(experiment, design, seed)
    arms = len(experiment.arms) - 1

    got = experiment.got[:, None] == np.arange(arms + 1)
    scores = expected + got * (experiment.good[:, None] - expected) / experiment.received[:, None]
    noise = (expected * (1 - expected) * experiment.chances).sum(axis=1).clip(min=0.005)
    fit = _Regression(design, experiment.chances[:, 1:], noise)
    shifts = fit.solve(scores[:, 1:] - scores[:, [CONTROL]])
    return Response(groups, shifts, np.zeros_like(shifts))


def _expected_outcomes(experiment: Experiment, design: Floats, seed: int) -> Floats:
    """Predict each customer's chance of a good outcome under each arm, from the other folds."""
    from sklearn.linear_model import LogisticRegression

    arms = np.eye(len(experiment.arms))
    inputs = np.hstack([design, arms[experiment.got]])
    folds = np.random.default_rng(seed).permutation(len(inputs)) % _FOLDS
    expected = np.full(experiment.chances.shape, 0.5)
    for held in folds == np.arange(_FOLDS)[:, None]:
        if len(np.unique(experiment.good[~held])) == 2:
            # Light rows make the penalty strong, by a means that every scikit-learn spells alike.
            model = LogisticRegression(solver="newton-cholesky")
            light = np.full((~held).sum(), 0.03)
            weights = model.fit(inputs[~held], experiment.good[~held], light).coef_[0]
            shared = design[held] @ weights[: -len(arms)] + model.intercept_
            expected[held] = 1 / (1 + np.exp(-shared[:, None] - weights[-len(arms) :]))
    return expected


class _Regression:
    """Weighted least squares on the scores, allowing for the control that all arms share.

    A direction is a way in which effects can move: a shift of one arm, or of all. Weights have a
    row per group and a column per direction.
    """

    def __init__(self, design: Floats, chances: Floats, noise: Floats) -> None:
        self._design, self._chances, self._noise = design, chances, noise
        arms = chances.shape[1]
        self._mix = np.vstack([np.eye(arms), np.ones(arms)])
        along = chances @ self._mix.T
        information = design.T @ ((along - along**2) / noise[:, None])
        # A group is set against the rest, so that a difference leaves the average where it was.
        self._shares = information / information[0].clip(min=1e-12)
        self._information = (information * (1 - self._shares))[1:]
        # A difference is as likely to be shared by all arms as to belong to one.
        odds = np.array([*np.full(arms, 1 / arms), 1]) * (information[0] > 1e-9)
        self._odds = odds / odds.sum().clip(min=1) / max(len(self._information), 1)

    def solve(self, scores: Floats) -> Floats:
        """Give the posterior mean of each arm's shifts."""
        directions = len(self._mix)
        levels = np.zeros((directions, *self._shares.shape))
        levels[:, 0] = np.eye(directions)
        precision = np.array([self._gradient(self._effects(np.asarray(x)))[0] for x in levels])
        covariance = np.linalg.inv(precision + np.eye(directions) / _AVERAGE_SD**2)
        parts = np.zeros((1 + _DIFFERENCES * bool(len(self._information)), *self._shares.shape))
        for at in [*range(len(parts))] * _SWEEPS + [0]:
            parts[at] = 0
            gradient = self._gradient(scores - self._effects(parts.sum(axis=0)))
            if at:
                parts[at] = self._difference(gradient)
            else:
                parts[at, 0] = covariance @ gradient[0]
        return parts.sum(axis=0) @ self._mix

    def _difference(self, gradient: Floats) -> Floats:
        """Average over every group and direction that one difference might lie in, or none."""
        evidence = (gradient - self._shares * gradient[0])[1:]
        variance = 1 / (self._information + _GROUP_SD**-2)
        with np.errstate(divide="ignore"):
            support = (
                np.log(self._odds * np.sqrt(variance) / _GROUP_SD) + evidence**2 * variance / 2
            )
        against = np.log(1 / _CHANCE_OF_A_DIFFERENCE - 1)
        chances = _softmax(np.append(support, against))[:-1].reshape(support.shape)
        weights = chances * evidence * variance
        return np.vstack([-(weights * self._shares[1:]).sum(axis=0), weights])

    def _effects(self, weights: Floats) -> Floats:
        return self._design @ (weights @ self._mix)

    def _gradient(self, errors: Floats) -> Floats:
        """Give the gradient of the log-likelihood in every weight."""
        centred = errors - (self._chances * errors).sum(axis=1, keepdims=True)
        return self._design.T @ (self._chances * centred / self._noise[:, None] @ self._mix.T)


def _softmax(log_weights: Floats) -> Floats:
    # Every advisor imports this folder, and SciPy would slow each command's start.
    from scipy.special import softmax

    return softmax(log_weights)
