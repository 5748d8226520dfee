"""From a source and a playbook to a fitted model, and how good it is."""

from .fitting import (
    CHANCE,
    DroppedEvidenceWarning,
    SkippedRowsWarning,
    Trained,
    carry_over,
    cross_validate,
    train,
)

__all__ = [
    "CHANCE",
    "DroppedEvidenceWarning",
    "SkippedRowsWarning",
    "Trained",
    "carry_over",
    "cross_validate",
    "train",
]
