"""The ledger's rules: what is closed, assigned or forbidden for some people."""

from .history import accepted_lately, recent_outcomes, settled_actions

__all__ = ["accepted_lately", "recent_outcomes", "settled_actions"]
