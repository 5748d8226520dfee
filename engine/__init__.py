"""The work, without LangChain: tables, risk, retrieval, offers, reasons and wording."""

from importlib import import_module
from typing import TYPE_CHECKING

from .advisor import Advisor
from .books import Summary, prescribe_file, prescribe_spark, prescribe_table, summarise
from .deciding import Diagnosis, Offer, Prescription, WhatIf
from .effects import Effects, learn_effects
from .recourse import Recourse, Route
from .risk import Quality, Validation
from .tables import Source, read_table, write_table
from .training import DroppedEvidenceWarning, SkippedRowsWarning, cross_validate

if TYPE_CHECKING:
    from .campaigns import Plan, learn_from_campaign, plan_campaign
    from .desk import learn_from_ledger
    from .facts import FactChecker, Verdict
    from .ledger import Ledger

# Importing these at once, with their libraries, would slow every command's start.
_ON_FIRST_USE = {
    "FactChecker": ".facts",
    "Verdict": ".facts",
    "Ledger": ".ledger",
    "Plan": ".campaigns",
    "learn_from_campaign": ".campaigns",
    "learn_from_ledger": ".desk",
    "plan_campaign": ".campaigns",
}

__all__ = [
    "Advisor",
    "Diagnosis",
    "DroppedEvidenceWarning",
    "Effects",
    "FactChecker",
    "Ledger",
    "Offer",
    "Plan",
    "Prescription",
    "Quality",
    "Recourse",
    "Route",
    "SkippedRowsWarning",
    "Source",
    "Summary",
    "Validation",
    "Verdict",
    "WhatIf",
    "cross_validate",
    "learn_effects",
    "learn_from_campaign",
    "learn_from_ledger",
    "plan_campaign",
    "prescribe_file",
    "prescribe_spark",
    "prescribe_table",
    "read_table",
    "summarise",
    "write_table",
]


def __getattr__(name: str) -> object:
    """Import a slow name when it is first used."""
    if name not in _ON_FIRST_USE:
        raise AttributeError(name)
    return getattr(import_module(_ON_FIRST_USE[name], __name__), name)
