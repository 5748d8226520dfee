"""Drafts a playbook from a table."""

from .draft import Draft, draft_playbook

__all__ = ["Draft", "draft_playbook"]
