"""Fits the kind of model that a playbook asks for."""

from ...catalog import CarreError, Playbook
from .examples import Examples
from .model import RiskModel


def fit_model(playbook: Playbook, examples: Examples) -> RiskModel:
    """Fit a model. Each kind's libraries are imported only now, as scoring needs few of them."""
    match playbook.risk_model:
        case "additive":
            from .smooth import fit_smooth as fit
        case "logistic":
            from .logistic import fit_logistic as fit
        case "lightgbm":
            from .boosted import fit_boosted

            return fit_boosted(playbook, examples)
        case "network":
            from .network.training import fit_network as fit
        case _:
            raise CarreError("Give your own classifier in Python: Advisor.fit(risk_model=...).")
    return fit(playbook, examples.anonymous.customers, examples.left)
