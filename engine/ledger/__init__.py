"""The ledger: rows in and out, and the staff who may write to it. Its rules are in `standing`."""

from .arrays import Moments, Rows
from .campaigns import Campaign
from .database import PATIENTLY, LedgerError
from .entries import Entry, standing_entries
from .exporting import COLUMNS as EXPORT_COLUMNS
from .importing import import_outcomes, read_outcome_file
from .ledger import Ledger
from .schema import OF_AN_OFFER, OF_CONSENT, Outcome
from .staff import Staff, new_token

__all__ = [
    "EXPORT_COLUMNS",
    "OF_AN_OFFER",
    "OF_CONSENT",
    "PATIENTLY",
    "Campaign",
    "Entry",
    "Ledger",
    "LedgerError",
    "Moments",
    "Outcome",
    "Rows",
    "Staff",
    "import_outcomes",
    "new_token",
    "read_outcome_file",
    "standing_entries",
]
