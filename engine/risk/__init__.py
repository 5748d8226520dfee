"""Calibrated models of who will leave."""

from .additive import AdditiveModel, mean_risk
from .boosted import BoostedModel
from .drift import drift
from .examples import Examples, examples_from, require_both_outcomes, unseen_values
from .fitting import fit_model
from .model import Floats, RiskModel, Stored, log_odds_of, probability
from .network.model import Network, forward, join
from .quality import Quality, calibration
from .separation import separation
from .shapley import LogOdds, estimate_drivers, mean_outcomes
from .splits import FOLDS
from .spreads import Spread, background_of, spreads_of
from .supplied import Classifier, SuppliedModel, adopt
from .validation import Validation, validate

__all__ = [
    "FOLDS",
    "AdditiveModel",
    "BoostedModel",
    "Classifier",
    "Examples",
    "Floats",
    "LogOdds",
    "Network",
    "Quality",
    "RiskModel",
    "Spread",
    "Stored",
    "SuppliedModel",
    "Validation",
    "adopt",
    "background_of",
    "calibration",
    "drift",
    "estimate_drivers",
    "examples_from",
    "fit_model",
    "forward",
    "join",
    "log_odds_of",
    "mean_outcomes",
    "mean_risk",
    "probability",
    "require_both_outcomes",
    "separation",
    "spreads_of",
    "unseen_values",
    "validate",
]
