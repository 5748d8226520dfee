"""The work, without LangChain: tables, risk, retrieval, offers, reasons and wording."""

from importlib import import_module
from typing import TYPE_CHECKING

from .advisor import Advisor, SkippedRowsWarning
from .diagnosis import Diagnosis
from .offers.what_if import WhatIf
from .prescription import Offer, Prescription
from .recourse.answers import Recourse, Route
from .risk.quality import Quality
from .risk.validation import Validation, cross_validate
from .summary import Summary, summarise
from .tables.reading import read_table
from .tables.writing import write_table

if TYPE_CHECKING:
    from .campaigns.measuring import learn_from_campaign
    from .campaigns.planning import Plan, plan_campaign
    from .effects.learning import Effects, learn_effects
    from .facts.checker import FactChecker, Verdict
    from .ledger.ledger import Ledger
    from .spark import prescribe_spark
    from .streaming import prescribe_file

# Importing these at once, with their libraries, would slow every command's start.
_ON_FIRST_USE = {
    "Effects": ".effects.learning",
    "FactChecker": ".facts.checker",
    "Verdict": ".facts.checker",
    "prescribe_file": ".streaming",
    "prescribe_spark": ".spark",
    "Ledger": ".ledger.ledger",
    "Plan": ".campaigns.planning",
    "learn_effects": ".effects.learning",
    "learn_from_campaign": ".campaigns.measuring",
    "plan_campaign": ".campaigns.planning",
}

__all__ = [
    "Advisor",
    "Diagnosis",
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
    "Summary",
    "Validation",
    "Verdict",
    "WhatIf",
    "cross_validate",
    "learn_effects",
    "learn_from_campaign",
    "plan_campaign",
    "prescribe_file",
    "prescribe_spark",
    "read_table",
    "summarise",
    "write_table",
]


def __getattr__(name: str) -> object:
    """Import a slow name when it is first used."""
    if name not in _ON_FIRST_USE:
        raise AttributeError(name)
    return getattr(import_module(_ON_FIRST_USE[name], __name__), name)
