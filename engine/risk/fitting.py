"""Fits the kind of model that a playbook asks for."""

import numpy as np
from numpy.typing import NDArray

from ...catalog import Playbook
from ..tables.book import Customers
from .model import AdditiveModel


def fit_model(playbook: Playbook, customers: Customers, left: NDArray[np.bool_]) -> AdditiveModel:
    """Fit a model. Each kind's libraries are imported only now, as scoring needs none of them."""
    match playbook.risk_model:
        case "logistic":
            from .logistic import fit_logistic

            return fit_logistic(playbook, customers, left)
        case "additive":
            from .smooth import fit_smooth

            return fit_smooth(playbook, customers, left)
