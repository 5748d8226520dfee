"""Scores of predicted risks against what happened."""

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from .model import Floats

_BINS = 10


class Quality(BaseModel, frozen=True):
    """How well some risks rank customers, and how true they are as probabilities."""

    roc_auc: float
    pr_auc: float
    brier: float
    calibration_error: float
    """The mean gap between predicted and real leaving rates, over ten groups of equal size."""

    @classmethod
    def of(cls, risk: Floats, left: NDArray[np.bool_]) -> "Quality":
        """Score predictions."""
        from sklearn.metrics import average_precision_score, roc_auc_score

        errors = risk - left
        return cls(
            roc_auc=float(roc_auc_score(left, risk)),
            pr_auc=float(average_precision_score(left, risk)),
            brier=float(np.mean(errors**2)),
            calibration_error=sum(abs(errors[group].sum()) for group in _groups(risk)) / len(risk),
        )


def calibration(risk: Floats, left: NDArray[np.bool_]) -> list[tuple[float, float]]:
    """Give the mean risk and the share who left, in ten groups of equal size."""
    return [(float(risk[group].mean()), float(left[group].mean())) for group in _groups(risk)]


def _groups(risk: Floats) -> list[NDArray[np.intp]]:
    return np.array_split(np.argsort(risk, kind="stable"), min(_BINS, len(risk)))
