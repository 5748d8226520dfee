"""The ledger of what was offered to whom, and the staff who may write to it."""

from .campaigns import Campaign
from .ledger import Entry, Ledger, Outcome
from .schema import LedgerError
from .staff import Staff, new_token

__all__ = ["Campaign", "Entry", "Ledger", "LedgerError", "Outcome", "Staff", "new_token"]
