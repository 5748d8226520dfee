"""From coded customers to a prescription: reasons, offers, the choice and its words."""

from .batches import (
    Chosen,
    Progress,
    choose_for_book,
    labels_at,
    problems_of,
    risk_of_book,
    simulate_book,
    simulation_of_book,
)
from .concerns import read_concern
from .decision import NO_OFFER, Decision
from .diagnosis import Diagnosis, Driver, diagnose
from .embedding import embed
from .figures import (
    EVIDENCE,
    ILLUSTRATIVE,
    ROUTE_CAVEAT,
    word_effect,
    word_offer,
    word_risk,
    word_route,
    word_what_if,
)
from .lines import Line
from .measurement import Measurement, Support
from .prescription import ModelReason, Offer, Placement, Prescription
from .reasons import Reasoning
from .restrictions import FREE, HELD_BACK, HeldBack, Restrictions
from .retrieval import ActionIndex
from .simulation import EVIDENCE_KINDS, MEASURED, Evidence, Simulation, Simulator
from .stages import Candidates, Stages
from .what_if import WhatIf, what_if

__all__ = [
    "EVIDENCE",
    "EVIDENCE_KINDS",
    "FREE",
    "HELD_BACK",
    "ILLUSTRATIVE",
    "MEASURED",
    "NO_OFFER",
    "ROUTE_CAVEAT",
    "ActionIndex",
    "Candidates",
    "Chosen",
    "Decision",
    "Diagnosis",
    "Driver",
    "Evidence",
    "HeldBack",
    "Line",
    "Measurement",
    "ModelReason",
    "Offer",
    "Placement",
    "Prescription",
    "Progress",
    "Reasoning",
    "Restrictions",
    "Simulation",
    "Simulator",
    "Stages",
    "Support",
    "WhatIf",
    "choose_for_book",
    "diagnose",
    "embed",
    "labels_at",
    "problems_of",
    "read_concern",
    "risk_of_book",
    "simulate_book",
    "simulation_of_book",
    "what_if",
    "word_effect",
    "word_offer",
    "word_risk",
    "word_route",
    "word_what_if",
]
