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
from .learned import FEWEST_MEASURED, Learned, can_carry_over, modelled_in
from .lines import Line
from .measurement import Measurement, Support
from .prescription import ModelReason, Offer, Placement, Prescription
from .rates import NO_CONCERN, Rates
from .reasons import Reasoning
from .restrictions import FREE, HELD_BACK, HeldBack, Restrictions
from .retrieval import ActionIndex
from .simulation import EVIDENCE_KINDS, MEASURED, Caller, Evidence, Simulation, Simulator
from .stages import Candidates, Stages
from .what_if import WhatIf, what_if
from .worth import Worth, if_made, stakes_of, worth_of

__all__ = [
    "EVIDENCE",
    "EVIDENCE_KINDS",
    "FEWEST_MEASURED",
    "FREE",
    "HELD_BACK",
    "ILLUSTRATIVE",
    "MEASURED",
    "NO_CONCERN",
    "NO_OFFER",
    "ROUTE_CAVEAT",
    "ActionIndex",
    "Caller",
    "Candidates",
    "Chosen",
    "Decision",
    "Diagnosis",
    "Driver",
    "Evidence",
    "HeldBack",
    "Learned",
    "Line",
    "Measurement",
    "ModelReason",
    "Offer",
    "Placement",
    "Prescription",
    "Progress",
    "Rates",
    "Reasoning",
    "Restrictions",
    "Simulation",
    "Simulator",
    "Stages",
    "Support",
    "WhatIf",
    "Worth",
    "can_carry_over",
    "choose_for_book",
    "diagnose",
    "embed",
    "if_made",
    "labels_at",
    "modelled_in",
    "problems_of",
    "read_concern",
    "risk_of_book",
    "simulate_book",
    "simulation_of_book",
    "stakes_of",
    "what_if",
    "word_effect",
    "word_offer",
    "word_risk",
    "word_route",
    "word_what_if",
    "worth_of",
]
