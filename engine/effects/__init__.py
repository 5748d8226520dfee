"""What a randomized experiment shows: each arm's effect, and who responds to it."""

from .balance import Balance, check_balance
from .beliefs import Beliefs
from .estimates import ArmEffect, Estimate, arm_effect, gain
from .experiment import CONTROL, MOST_ARMS, Experiment, read_experiment
from .learning import Effects, learn_effects
from .likelihood import likelihood_of
from .pool import HALF_LIFE, Pool
from .response import Response, groups_in
from .uplift import TENTHS, uplift_curves

__all__ = [
    "CONTROL",
    "HALF_LIFE",
    "MOST_ARMS",
    "TENTHS",
    "ArmEffect",
    "Balance",
    "Beliefs",
    "Effects",
    "Estimate",
    "Experiment",
    "Pool",
    "Response",
    "arm_effect",
    "check_balance",
    "gain",
    "groups_in",
    "learn_effects",
    "likelihood_of",
    "read_experiment",
    "uplift_curves",
]
