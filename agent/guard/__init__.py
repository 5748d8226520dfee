"""The one guard on a model's own words, for the chain, the assistant and a host's agent."""

from .evidence import About, Evidence, figures_of_a_drop
from .guard import Guard, Rejection
from .middleware import CheckFacts

__all__ = ["About", "CheckFacts", "Evidence", "Guard", "Rejection", "figures_of_a_drop"]
