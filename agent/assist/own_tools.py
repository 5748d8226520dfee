"""The tools that only the assistant has. `steps.py` changes the call; these give the receipts."""

from typing import Any

from langchain_core.tools import BaseTool

from ...engine.desk import Desk, Proposal, word_entry
from ...engine.ledger import Outcome
from ...tools import RetentionToolkit, arguments
from ...tools.answer import Answer
from ...tools.making import make_tool


def record_outcome(
    desk: Desk,
    customer_id: str,
    outcome: Outcome,
    action: str | None = None,
    whole_family: bool | None = None,
) -> Answer:
    """Propose an outcome that staff report, once for each. Staff then confirm or discard it."""
    known_as, offer = desk.checked(customer_id, action, outcome)
    said = {"action": offer and offer.id, "outcome": outcome, "whole_family": bool(whole_family)}
    proposal = Proposal(customer_id=known_as, **said)
    receipt = f"Proposed, and not yet recorded: {word_entry(desk.playbook, proposal)}."
    return Answer(**proposal.model_dump()).for_model(receipt)


def new_caller(desk: Desk) -> Answer:
    """Put the {noun} in hand aside, when staff have moved on to someone and give no id."""
    return Answer().add(f"Which {desk.playbook.noun} is it now? Give me their id.")


def take_back(desk: Desk) -> Answer:
    """Drop the last proposal, when staff say that it was a mistake."""
    return Answer().for_model("Done.")


def assistant_tools(toolkit: RetentionToolkit) -> list[BaseTool]:
    """Give the toolkit's tools, with one that proposes an outcome in place of one that records."""
    desk, playbook = toolkit.desk, toolkit.desk.playbook
    proposing: dict[str, Any] = {
        "customer_id": arguments.customer_id(playbook),
        "outcome": Outcome,
        "action": arguments.optional(
            arguments.action(playbook),
            "The offer that was accepted or declined. Leave it out for the offer in hand.",
        ),
        "whole_family": arguments.optional(bool, "They refuse every offer of this kind."),
    }
    return [
        *(tool for tool in toolkit.get_tools() if tool.name != "record_outcome"),
        make_tool(desk, record_outcome, **proposing),
        make_tool(desk, new_caller),
        make_tool(desk, take_back),
    ]
