"""The offer to put to a caller who is on the line."""

from collections.abc import Callable
from typing import NamedTuple

from ...catalog import Concern, Playbook
from ..deciding import Offer, Prescription


class Pitch(NamedTuple):
    """Two answers for one person."""

    best: Prescription
    """What may be sent to them unprompted, as every other door says."""
    spoken: Prescription
    """The offer to speak of first, whatever their risk, with all the open ones in order."""


def pitch(
    advise: Callable[..., Prescription],
    playbook: Playbook,
    *,
    concern: Concern | None,
    family: str | None,
    asked_to_leave: bool,
    first: str | None,
) -> Pitch:
    """Order a caller's open offers.

    Args:
        advise: Prescribes for them, with the options of `Advisor.advise`.
        playbook: The advisor's.
        concern: What they said is wrong. The offers that answer it come first.
        family: Does the same, for a playbook that declares no concerns.
        asked_to_leave: Has the offers ranked at the risk that is assumed for such callers.
        first: The offer that staff have chosen, if it is still open.
    """
    best = ranked = advise()
    said = {"asked_to_leave": asked_to_leave, "concern": concern and concern.id}
    if any(said.values()) or playbook.retrieval.candidates != "all":
        ranked = advise(candidates="all", **said)
    chosen = ranked.action if any(said.values()) else best.action

    def place(offer: Offer) -> tuple[bool, ...]:
        action = playbook.action(offer.action)
        answers = concern.is_answered_by(action) if concern else action.family == family
        return not answers, offer.action != chosen

    offers = sorted(ranked.offers, key=place)
    if not offers:
        return Pitch(best, ranked)
    spoken = first if any(each.action == first for each in offers) else offers[0].action
    if spoken != ranked.action:
        ranked = advise(action=spoken, **said)
    return Pitch(best, ranked.model_copy(update={"offers": offers}))
