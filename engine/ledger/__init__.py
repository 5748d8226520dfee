"""The ledger: rows in and out, and the staff who may write to it. Its rules are in `standing`."""

from .arrays import Rows
from .campaigns import Campaign
from .database import PATIENTLY, LedgerError
from .entries import Entry, standing_entries
from .importing import import_outcomes, read_outcome_file
from .ledger import Ledger, check_outcome
from .schema import OF_AN_OFFER, OF_CONSENT, OUTCOMES, Businesses, Outcome
from .shared import CALLS_ARE_KEPT, Lease
from .staff import Staff, new_token

__all__ = [
    "CALLS_ARE_KEPT",
    "OF_AN_OFFER",
    "OF_CONSENT",
    "OUTCOMES",
    "PATIENTLY",
    "Businesses",
    "Campaign",
    "Entry",
    "Lease",
    "Ledger",
    "LedgerError",
    "Outcome",
    "Rows",
    "Staff",
    "check_outcome",
    "import_outcomes",
    "new_token",
    "read_outcome_file",
    "standing_entries",
]
