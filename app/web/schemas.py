"""What the API takes and gives."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from ...agent.reader.model import LONGEST_REQUEST
from ...engine import Prescription
from ...engine.deciding import Driver, Line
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


class OutcomeRequest(_Request):
    """What came of an offer, or of a call."""

    customer_id: Name
    action: Name | None = Field(None, description="The offer, if it was accepted or declined.")
    outcome: Outcome
    whole_family: bool = False
    key: Name | None = Field(None, description="Names the request, so that a retry has no effect.")


class ContactRequest(_Request):
    """Whether a customer is to be on the do-not-contact list."""

    customer_id: Name
    listed: bool = True


class ChatRequest(_Request):
    """One message. Conversations are private to the token that sends them."""

    message: Annotated[str, Field(min_length=1, max_length=LONGEST_REQUEST)]
    conversation: Name = "main"
    customer_id: Name | None = Field(None, description="Whose card is open, if that has changed.")


class ChatReply(BaseModel):
    """The answer, and whom the conversation is now about."""

    reply: str
    lines: list[Line]
    """The same, with the kind of each line."""
    customer_id: str | None
    tools: list[str]
    declined: list[str]
    """What that customer has turned down in this conversation, recorded or not."""
    offer: str | None
    """The offer that the conversation has arrived at."""
