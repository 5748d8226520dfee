"""How offers are shortlisted and how the best one is chosen."""

from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, PlainValidator

from .actions import Share
from .declared import Declared, Text
from .errors import CarreError, quote
from .value import Value


def read_candidates(value: Any) -> Literal["all"] | int:
    """Read how many actions to shortlist: `all`, or a count."""
    text = str(value).strip().lower()
    if text == "all":
        return "all"
    if text.isdecimal() and int(text) > 0:
        return int(text)
    raise CarreError(f"Candidates must be 'all' or a whole number above 0, not {quote(value)}.")


class Retrieval(Declared):
    """Which actions are considered for a customer."""

    candidates: Annotated[
        Literal["all"] | int,
        PlainValidator(read_candidates, json_schema_input_type=Literal["all"] | int),
    ] = "all"
    """Every action, or this many of those nearest to the customer's query."""
    flat: bool = False
    """Takes the nearest documents as the CARRE paper does, and not one from each family first."""
    query: Text | None = None
    """Describes a customer to the index. `{Name}` is the customer's value."""
    model: Text = "sentence-transformers/all-MiniLM-L6-v2"
    """The sentence-transformers model that embeds documents and queries."""


class NetValue(Declared):
    """Make the offer that is expected to earn most, if any earns more than it costs."""

    score: Literal["net_value"]
    customer_value: Value
    """What keeping a customer is worth."""
    contact_cost: NonNegativeFloat = 0
    """What making an offer costs, whether or not it is accepted."""
    currency: str = ""
    """The sign shown before amounts."""
    illustrative: bool = False
    """Marks every total as resting on example figures."""


class RiskDrop(Declared):
    """The CARRE paper's policy: the largest fall in risk, less a penalty for relative cost."""

    score: Literal["risk_drop"]
    cost_penalty: NonNegativeFloat = 0.25
    """The paper's lambda."""
    threshold: Share = 0.5
    """No offer is made below this risk."""


Policy = Annotated[NetValue | RiskDrop, Field(discriminator="score")]
