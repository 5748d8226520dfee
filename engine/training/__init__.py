"""From a source and a playbook to a fitted model, and how good it is."""

from .fitting import CHANCE, SkippedRowsWarning, Trained, cross_validate, train

__all__ = ["CHANCE", "SkippedRowsWarning", "Trained", "cross_validate", "train"]
