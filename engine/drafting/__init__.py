"""Drafts a playbook from a table."""

from .draft import Draft, draft_playbook
from .outline import Asked
from .survey import MOST_DRAFTED_LEVELS, Survey, fold_levels
from .writing import as_yaml

__all__ = [
    "MOST_DRAFTED_LEVELS",
    "Asked",
    "Draft",
    "Survey",
    "as_yaml",
    "draft_playbook",
    "fold_levels",
]
