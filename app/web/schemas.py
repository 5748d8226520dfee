"""What the API takes and gives."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ...agent.assist.consulting import LONGEST_MESSAGE
from ...engine import Prescription, WhatIf
from ...engine.deciding import Driver, Line
from ...engine.desk import Call, Order, Proposal
from ...engine.ledger import Entry, Outcome

Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Card(Prescription, frozen=True):
    """All that the desk shows about one customer."""

    profile: dict[str, str | float | None] = {}
    drivers: list[Driver] = []
    scripts: dict[str, str | None] = {}
    """Words to say for each open offer."""
    history: list[Entry] = []


class CallList(BaseModel):
    """Whom to call next."""

    customers: list[dict[str, Any]]
    matching: int


class WhatIfRequest(_Request):
    """Changes to try on one customer."""

    customer_id: Name
    changes: dict[str, str | float] = {}
    action: Name | None = None


class WhatIfAnswer(WhatIf, frozen=True):
    """The figures, and the same in words."""

    words: str


class OutcomeRequest(_Request):
    """What came of an offer, or of a call."""

    customer_id: Name
    action: Name | None = Field(None, description="The offer, if it was accepted or declined.")
    outcome: Outcome
    whole_family: bool = False
    key: Name | None = Field(None, description="Names the request, so that a retry has no effect.")
    seen: int = Field(0, description="The last row about them that was seen, to overrule it.")


class ContactRequest(_Request):
    """Whether a customer is to be on the do-not-contact list."""

    customer_id: Name
    listed: bool = True


class SignIn(_Request):
    """A token, as it was typed."""

    token: Name


class InCall(_Request):
    """A request about a call. Conversations are private to the member of staff who has them."""

    conversation: Name = "main"
    customer_id: Name | None = Field(None, description="Whose card is on screen.")
    seen: int | None = Field(None, description="The `seen` of the call on screen.")

    @property
    def on_screen(self) -> list[str] | None:
        """The card that staff are looking at, if the request says."""
        return [self.customer_id] if self.customer_id else None


class _Moving(_Request):
    leaving: Name | None = Field(
        None, description="Whose card was on screen until now. By default, the call's person."
    )

    @property
    def on_screen(self) -> list[str] | None:
        """The cards that are being left, if the request says."""
        return [*filter(None, [self.leaving])] if "leaving" in self.model_fields_set else None


class CallChange(_Moving, InCall):
    """What staff have set. With no `customer_id`, the call ends."""

    offer: Name | None = None
    concern: Name | None = None
    asked_to_leave: bool = False


class NextCustomer(_Moving):
    """A request for someone to call."""

    conversation: Name = "main"
    order: Order = "risk"


class CallOutcome(InCall):
    """A click on an outcome's button."""

    customer_id: Name  # pyright: ignore
    action: Name | None = None
    outcome: Outcome
    whole_family: bool = False


class Decided(InCall):
    """The proposals that staff were looking at."""

    proposals: list[Proposal]

    def among(self, call: Call) -> list[Proposal]:
        """Give those that are still waiting."""
        return [each for each in call.pending if each in self.proposals]


class CallUndo(InCall):
    """A row to take back."""

    entry_id: int


class Waiting(BaseModel):
    """A proposal, and the same in words."""

    proposal: Proposal
    text: str


class CallView(BaseModel):
    """All that the console shows of a call."""

    call: Call
    pending: list[Waiting]
    card: Card | None = None
    """Its offers and explanation are those for the caller on the line."""
    is_worth_sending: bool = False
    """Whether an offer may be made without their asking to leave."""
    concern: list[Line] = []
    history: dict[int, str] = {}
    """Each row of the card's history in words."""
    held_by: str | None = None
    """A colleague who keeps this customer out of the queue."""
    held_because: str | None = None
    """The same in words."""
    note: str | None = None
    """The call in a few lines, for a CRM."""


class ChatRequest(InCall):
    """One message."""

    message: Annotated[str, Field(min_length=1, max_length=LONGEST_MESSAGE)]


class ThumbsDown(_Request):
    """A turn that went wrong."""

    conversation: Name = "main"
    turn: Name


class ChatReply(BaseModel):
    """The answer, and how the call now stands."""

    reply: str
    lines: list[Line]
    """The same, with the kind of each line."""
    answered_by: Literal["reader", "model"] | None
    turn: str | None = None
    """Its id, for a thumbs-down, if the server keeps typed text."""
    tools: list[str]
    customer_id: str | None
    offer: str | None
    concern: str | None
    pending: list[Proposal]
    declined: list[str]
    """The offers that this customer's waiting proposals turn down."""
