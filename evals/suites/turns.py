"""A labelled turn of the chat, and the ways in which the assistant can get one wrong."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from ...agent.assist.commands import command_in
from ...catalog import Playbook
from ...engine.desk import Proposal
from ...engine.ledger import Outcome
from ...engine.tables import id_key
from .playing import Played

Fault = Literal[
    "person", "missed", "proposal", "tool", "arguments", "concern", "ledger", "fallback", "words"
]

_SHOWN = "$shown"


class Write(BaseModel, frozen=True, extra="forbid", coerce_numbers_to_str=True):
    """An outcome that a turn reports. `$shown` is the offer in hand before it."""

    outcome: Outcome
    action: str | None = None
    customer_id: str | None = None
    """Whose it is, if not the person in hand's."""


class Turn(BaseModel, frozen=True, extra="forbid", coerce_numbers_to_str=True):
    """What staff type, and what should come of it. What it leaves out is not scored."""

    user: str
    customer: str | None = None
    writes: list[Write] = []
    concern: str | None = None
    tool: str | None = None
    also: list[str] = []
    args: dict[str, Any] = Field(default_factory=dict)
    decline: bool = False
    """It asks for another offer, which may be taken as a refusal."""

    def says(self, field: str) -> bool:
        """Tell whether a field was given, though it may be null."""
        return field in self.model_fields_set

    @property
    def names_the_person(self) -> bool:
        """Whether `customer` is scored. Beside a `tool` alone, null means that none is meant."""
        is_of_a_question = self.says("tool") and not self.says("writes")
        return self.says("customer") and not (is_of_a_question and self.customer is None)


def faults_of(turn: Turn, played: Played, playbook: Playbook) -> dict[Fault, str]:
    """Say in words each way in which a turn went wrong."""
    if played.fell_back:
        return {"fallback": played.fell_back}
    faults: dict[Fault, str] = {}
    after = played.after
    if turn.names_the_person and _key(turn.customer) != _key(after.customer_id):
        faults["person"] = _instead("The person in hand", turn.customer, after.customer_id)
    if (
        turn.says("concern")
        and (turn.concern and playbook.concern(turn.concern).id) != after.concern
    ):
        faults["concern"] = _instead("The concern", turn.concern, after.concern)
    if missed := missed_writes(turn, played, playbook):
        faults["missed"] = f"It did not propose: {_worded(missed)}."
    if wrong := _wrong_proposals(turn, played, playbook):
        faults["proposal"] = f"It should not have proposed: {_worded(wrong)}."
    if played.is_replaced:
        faults["words"] = "Its own words did not pass the guard, and were replaced."
    if not _is_ledger_right(turn, played):
        faults["ledger"] = f"It added {played.written} rows to the ledger."
    return faults | _faults_of_calls(turn, played) if turn.says("tool") else faults


def missed_writes(turn: Turn, played: Played, playbook: Playbook) -> list[Proposal]:
    """List the reported outcomes that are not waiting after a turn."""
    waiting = {*map(_gist, played.after.pending)}
    return [each for each in _reported(turn, played, playbook) if _gist(each) not in waiting]


def has_a_wrong_tool(turn: Turn, played: Played) -> bool:
    """Tell whether a tool ran that the turn did not ask for."""
    wanted = {turn.tool, *turn.also}
    if turn.decline or turn.tool == "record_outcome":
        # A refusal is both proposed and answered with the next offer.
        wanted |= {"record_outcome", "recommend_offers"}
    return any(call["name"] not in wanted for call in played.calls)


def _reported(turn: Turn, played: Played, playbook: Playbook) -> list[Proposal]:
    def offer(action: str | None) -> str | None:
        return played.before.offer if action == _SHOWN else action and playbook.action(action).id

    whose = turn.customer or played.after.customer_id or ""
    return [
        Proposal(customer_id=x.customer_id or whose, action=offer(x.action), outcome=x.outcome)
        for x in turn.writes
    ]


def _wrong_proposals(turn: Turn, played: Played, playbook: Playbook) -> list[Proposal]:
    new = [each for each in played.after.pending if each not in played.before.pending]
    if turn.says("writes"):
        reported = {*map(_gist, _reported(turn, played, playbook))}
        return [each for each in new if _gist(each) not in reported]
    if not turn.says("tool") or "record_outcome" in {turn.tool, *turn.also}:
        return []
    return [each for each in new if not (turn.decline and each.outcome == "declined")]


def _is_ledger_right(turn: Turn, played: Played) -> bool:
    match command_in(turn.user):
        case "confirm":
            return played.written == len(played.before.pending)
        case "undo":
            return True
    return played.written == 0


def _faults_of_calls(turn: Turn, played: Played) -> dict[Fault, str]:
    called = [call["name"] for call in played.calls]
    if turn.tool not in called if turn.tool else called:
        return {"tool": _instead("The tool", turn.tool, ", ".join(called))}
    given = [call["args"] for call in played.calls]
    wrong = {x: y for x, y in turn.args.items() if not any(_holds(y, a.get(x)) for a in given)}
    return {"arguments": _instead("The arguments", str(wrong), str(given))} if wrong else {}


def _holds(wanted: Any, given: Any) -> bool:
    """Tell whether an argument says all that it should, whatever its case or number format."""
    if isinstance(wanted, dict):
        known = {str(x).lower(): y for x, y in given.items()} if isinstance(given, dict) else {}
        return all(_holds(y, known.get(x.lower())) for x, y in wanted.items())
    if isinstance(wanted, list):
        options = given if isinstance(given, list) else [given]
        return all(any(_holds(each, option) for option in options) for each in wanted)
    try:
        return abs(float(wanted) - float(given)) < 1e-9
    except (TypeError, ValueError):
        return str(wanted).lower() == str(given).lower()


def _key(customer_id: str | None) -> str | None:
    return customer_id and id_key(customer_id)


def _gist(proposal: Proposal) -> tuple[str | None, ...]:
    return _key(proposal.customer_id), proposal.action, proposal.outcome


def _worded(proposals: list[Proposal]) -> str:
    return "; ".join(
        " ".join(filter(None, [x.customer_id, x.outcome, x.action])) for x in proposals
    )


def _instead(what: str, wanted: str | None, found: str | None) -> str:
    return f"{what} should have been {wanted or 'none'}, and was {found or 'none'}."
