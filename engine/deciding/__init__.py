"""From coded customers to a prescription: reasons, offers, the choice and its words."""

from .batches import (
    Progress,
    is_current,
    labels_at,
    prescribe_book,
    risk_of_book,
    simulate_book,
    simulation_of_book,
)
from .decision import NO_OFFER, Decision
from .diagnosis import Diagnosis, Driver, diagnose
from .figures import EVIDENCE, ILLUSTRATIVE, ROUTE_CAVEAT, word_effect, word_offer, word_route
from .lines import Line
from .measurement import Measurement, Support
from .prescription import ModelReason, Offer, Placement, Prescription
from .reasons import Reasoning
from .retrieval import ActionIndex, embed
from .simulation import EVIDENCE_KINDS, MEASURED, Evidence, Simulation, Simulator
from .stages import Candidates, Stages
from .what_if import WhatIf, what_if

__all__ = [
    "EVIDENCE",
    "EVIDENCE_KINDS",
    "ILLUSTRATIVE",
    "MEASURED",
    "NO_OFFER",
    "ROUTE_CAVEAT",
    "ActionIndex",
    "Candidates",
    "Decision",
    "Diagnosis",
    "Driver",
    "Evidence",
    "Line",
    "Measurement",
    "ModelReason",
    "Offer",
    "Placement",
    "Prescription",
    "Progress",
    "Reasoning",
    "Simulation",
    "Simulator",
    "Stages",
    "Support",
    "WhatIf",
    "diagnose",
    "embed",
    "is_current",
    "labels_at",
    "prescribe_book",
    "risk_of_book",
    "simulate_book",
    "simulation_of_book",
    "what_if",
    "word_effect",
    "word_offer",
    "word_route",
]
