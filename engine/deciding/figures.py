"""Words a risk drop, always with its evidence."""

from ...catalog import NetValue, Playbook
from ...catalog.spelling import join_words, money, percent
from ..recourse import Route
from .prescription import Offer, Prescription
from .simulation import Evidence
from .what_if import WhatIf

EVIDENCE: dict[Evidence, str] = {
    "assumed": "declared in the playbook",
    "modelled": "an association in the data, not a proven effect",
    "measured": "learned from a randomized campaign, for each offer made, accepted or not",
}
ILLUSTRATIVE = "Money rests on the playbook's illustrative figures. Replace them with your own."
ROUTE_CAVEAT = (
    "These are changes to aim for, not approved offers. A cost is relative effort, not money, "
    f"and a risk after is modelled: {EVIDENCE['modelled']}."
)


def word_route(route: Route) -> str:
    """Word a route on one line, with its cost and the risk after."""
    return f"{route.rule} Cost {route.cost:.2f}, risk after {route.shown_risk}."


def word_effect(risk: float, drop: float, evidence: Evidence) -> str:
    """Word what accepting would do to the risk."""
    if drop == 0 and evidence == "modelled":
        return f"the model sees no effect on the risk of {percent(risk)}"
    return f"risk from {percent(risk)} to {percent(risk - drop)} ({evidence})"


def word_offer(playbook: Playbook, offer: Offer, risk: float) -> str:
    """Word an offer on one line, with its effect and its score."""
    policy, score = playbook.policy, f"score {offer.score:.3f}"
    if isinstance(policy, NetValue):
        basis = " (illustrative)" if policy.illustrative else ""
        score = f"expected net value {money(offer.score, policy.currency, 2)}{basis}"
    effect = word_effect(risk, offer.risk_drop, offer.evidence)
    return f"{offer.label} [{offer.action}]: {effect}; {score}"


def word_risk(prescription: Prescription) -> str:
    """Word a risk, and say so if it is assumed."""
    said = f"{percent(prescription.risk or 0)} risk of leaving"
    if prescription.modelled_risk is None:
        return said
    return (
        f"{said}, assumed as they asked to (the model says {percent(prescription.modelled_risk)})"
    )


def word_what_if(playbook: Playbook, result: WhatIf) -> str:
    """Word a what-if's answer, or say that there is none to give."""
    if not result.unjudged:
        return word_effect(result.risk, result.risk_drop, result.evidence)
    titles = join_words([playbook.column(name).title for name in result.unjudged], "or")
    known = [
        action.label
        for action in playbook.main_actions
        if any(change.column in result.unjudged for change in action.changes)
    ]
    return (
        f"the model cannot judge a change to {titles}, as the data does not show what one does. "
        f"There is a figure only for {join_words(known)}"
    )
