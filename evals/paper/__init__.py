"""Every table of the CARRE paper that needs no language model, beside its published figures."""

from .suite import PARTS, run_paper

__all__ = ["PARTS", "run_paper"]
