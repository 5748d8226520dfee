"""Every table of the CARRE paper that needs no language model, beside its published figures."""

from .suite import paper_suite

__all__ = ["paper_suite"]
