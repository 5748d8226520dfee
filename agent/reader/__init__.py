"""Reads what staff type with no language model, for any playbook, and says which tools to call."""

from .ids import typed_ids
from .notes import Step
from .reader import Reader

__all__ = ["Reader", "Step", "typed_ids"]
