"""What a randomized experiment shows: each arm's effect, and who responds to it."""

from .balance import Balance, check_balance
from .estimates import ArmEffect, Estimate, arm_effect, difference
from .experiment import CONTROL, MOST_ARMS, Experiment, read_experiment
from .learner import Prior, learn_response
from .learning import Effects, learn_effects
from .response import Response
from .uplift import TENTHS, uplift_curves

__all__ = [
    "CONTROL",
    "MOST_ARMS",
    "TENTHS",
    "ArmEffect",
    "Balance",
    "Effects",
    "Estimate",
    "Experiment",
    "Prior",
    "Response",
    "arm_effect",
    "check_balance",
    "difference",
    "learn_effects",
    "learn_response",
    "read_experiment",
    "uplift_curves",
]
