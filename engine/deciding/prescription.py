"""What carre answers about one customer."""

from typing import Literal

from pydantic import BaseModel, computed_field

from ...catalog import NO_ACTION
from .restrictions import HeldBack
from .simulation import Evidence

MOST_SHOWN = 12

Wording = Literal["built-in", "model", "repaired", "replaced"]
"""Who wrote an explanation: carre; a model, at once or at its second try; or carre, in place of
a model that failed."""


class ModelReason(BaseModel, frozen=True):
    """What a language model answered when asked to apply the reason rules. It is only recorded."""

    label: str | None = None
    plan: str | None = None
    agrees: bool = False
    """Whether its label is the one that the rules give."""
    violations: list[str] = []
    """How the reply broke the prompt's constraints."""
    error: str | None = None
    """Why there was no reply."""


class Placement(BaseModel, frozen=True):
    """A customer's place in a campaign, or on the do-not-contact list."""

    campaign: str | None = None
    arm: Literal["planned", "explore", "control", "do_not_contact"]
    action: str = NO_ACTION
    """The offer that they were assigned, or `NONE`."""

    @computed_field
    @property
    def note(self) -> str:
        """What staff need to know."""
        return {
            "control": "They are in a campaign's control group: make an offer only if they ask to "
            "leave. It will be recorded as a crossover.",
            "do_not_contact": "They are on the do-not-contact list: never call them first.",
        }.get(self.arm, "A running campaign has chosen which offer to try first.")


class Offer(BaseModel, frozen=True):
    """One action that is open to a customer, and what it is expected to do."""

    action: str
    label: str
    risk_drop: float
    """The fall in risk if the offer is accepted or, when it is measured, for each offer made."""
    cost: float | None
    """The expected spend or, under the paper's policy, the relative cost if there is one."""
    score: float
    """What offers are ranked by: expected net value, or the paper's penalised risk drop."""
    evidence: Evidence
    """Where `risk_drop` comes from."""


class Prescription(BaseModel, frozen=True):
    """One customer's risk, the reason for it, what to offer and what to say.

    A row that cannot be trusted has only its id and a `problem`.
    """

    customer_id: str | None = None
    risk: float | None = None
    modelled_risk: float | None = None
    """The model's figure, where `risk` is assumed because they asked to leave."""
    reason: str | None = None
    conditions: list[str] = []
    """The conditions of the reason's rule, with the values that met them."""
    action: str = NO_ACTION
    """The id of the offer to make, or `NONE`."""
    offers: list[Offer] = []
    """Every open offer, worth making or not: one that is assigned first, and then the best."""
    explanation: str | None = None
    """For staff. It mentions the risk, so it is not for the customer's ears."""
    script: str | None = None
    """Words to say to the customer."""
    wording: Wording = "built-in"
    """Who wrote the explanation."""
    wording_note: str | None = None
    """Why it was repaired or replaced. It never quotes a failed draft."""
    model_reason: ModelReason | None = None
    campaign: Placement | None = None
    """Set at a desk whose ledger has them in a campaign."""
    held_back: HeldBack | None = None
    """Why nothing may be sent to them. Set at a desk."""
    already_left: bool | None = False
    """None when the target column holds a value that the playbook does not know."""
    problem: str | None = None

    @computed_field
    @property
    def warnings(self) -> list[str]:
        """What staff must know before they speak."""
        if self.already_left:
            return ["They have already left."]
        notes = [self.campaign.note] if self.campaign else []
        if self.held_back == "accepted":
            notes.append("They have lately accepted an offer: make another only if they ask.")
        if self.already_left is None:
            notes.append("Their row does not say whether they have left.")
        return notes

    @property
    def has_best_offer(self) -> bool:
        """Whether no open offer scores higher than the one to make."""
        offer = self.offer
        return offer is not None and all(offer.score >= each.score for each in self.offers)

    @property
    def leading_offers(self) -> list[Offer]:
        """As many of the offers as staff can take in. The one to make is always among them."""
        return [o for at, o in enumerate(self.offers) if at < MOST_SHOWN or o.action == self.action]

    @property
    def offer(self) -> Offer | None:
        """The offer to make, if there is one."""
        return next((offer for offer in self.offers if offer.action == self.action), None)
