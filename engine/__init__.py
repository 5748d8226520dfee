"""The work, without LangChain: tables, risk, retrieval, offers, reasons and wording."""

from typing import TYPE_CHECKING

from .advisor import Advisor, SkippedRowsWarning
from .diagnosis import Diagnosis
from .facts.checker import FactChecker, Verdict
from .offers.what_if import WhatIf
from .prescription import Offer, Prescription
from .recourse.answers import Recourse, Route
from .risk.quality import Quality
from .risk.validation import Validation, cross_validate
from .summary import Summary, summarise
from .tables.reading import read_table
from .tables.writing import write_table

if TYPE_CHECKING:
    from .ledger.ledger import Ledger

__all__ = [
    "Advisor",
    "Diagnosis",
    "FactChecker",
    "Ledger",
    "Offer",
    "Prescription",
    "Quality",
    "Recourse",
    "Route",
    "SkippedRowsWarning",
    "Summary",
    "Validation",
    "Verdict",
    "WhatIf",
    "cross_validate",
    "read_table",
    "summarise",
    "write_table",
]


def __getattr__(name: str) -> object:
    """Import the ledger on first use, since SQLAlchemy would slow every command's start."""
    if name != "Ledger":
        raise AttributeError(name)
    from .ledger.ledger import Ledger

    return Ledger
