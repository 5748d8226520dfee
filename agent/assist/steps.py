"""Carries the steps of one turn out on the call, whoever read them from the message."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from langchain_core.tools import BaseTool
from pydantic import ValidationError

from ...catalog import CarreError
from ...catalog.spelling import join_words
from ...engine.deciding import Line
from ...engine.desk import Call, Calling, Desk, Proposal, word_entry
from ...engine.ledger import OF_AN_OFFER, LedgerError
from ...engine.tables import UnknownCustomerError, id_key
from ..reader import Step

_MOST_STEPS = 24
# The built-in reader adds these, which no tool takes.
_HINTS = ("another", "unclear")
_TAKE_REFUSALS = {"recommend_offers", "explain_offer", "find_path"}


@dataclass
class Steps:
    """Changes a call step by step, and keeps the tool calls that are then to be run.

    Args:
        desk: The assistant's.
        calling: For the member of staff.
        tools: carre's tools, by name. A step with another name is passed on as it is.
        call: As it was before the turn.
        may_turn_to: Tells whether staff typed an id in this turn.
    """

    desk: Desk
    calling: Calling
    tools: Mapping[str, BaseTool]
    call: Call
    may_turn_to: Callable[[str], bool]
    kept: list[Step] = field(default_factory=list)
    notes: list[Line] = field(default_factory=list)
    """What staff are told besides the tools' results."""

    def take(self, steps: Collection[Step]) -> None:
        """Take the steps in order. One that cannot be taken leaves a note."""
        self._before, waiting = self.call, self.call.waiting
        self.call = self.call.changed(waiting=[])
        if self._before.customer_id is None and waiting:
            steps = _with_waiting(steps, waiting)
        for step in [*steps][:_MOST_STEPS]:
            try:
                self._take(step | {"args": dict(step["args"])})
            except LedgerError:
                raise
            except CarreError as error:
                self._note(str(error))
        self.kept = [self._completed(step) for step in self.kept]

    def _take(self, step: Step) -> None:
        name, args = step["name"], step["args"]
        if name == "turn_to":
            self._turn_to(step)
            return
        if name not in self.tools:
            self.kept.append(step)
            return
        is_personal = "customer_id" in self.tools[name].args
        if is_personal and not self._turn_to(step):
            return
        hints = {key: args.pop(key, False) for key in _HINTS}
        self._check(step)
        match name:
            case "new_caller":
                self.call = self.call.about(None)
            case "take_back":
                self._take_back()
            case "record_outcome" if not self._propose(args, is_unclear=hints["unclear"]):
                return
            case "recommend_offers":
                self._hear(args, wants_another=hints["another"])
            case "explain_offer" | "simulate" if args.get("action"):
                self._bring_forward(args["action"])
        if name not in {"record_outcome", "new_caller", "take_back"}:
            # Only a what-if's values are needed again, and typed words are not to be stored.
            self.call = self.call.changed(
                last={"name": name, "args": {"changes": args.get("changes")}}
            )
        self.kept.append(step)

    def _turn_to(self, step: Step) -> bool:
        """Put in hand whom a step is about, and tell whether it can go on."""
        args, in_hand = step["args"], self.call.customer_id
        given = str(args.get("customer_id") or in_hand or "")
        if not given and step["name"] == "search_offers":
            return True
        if not given:
            self.call = self.call.changed(waiting=[*self.call.waiting, step])
            if not any(each["name"] == "new_caller" for each in self.kept):
                self._note(f"Which {self.desk.playbook.noun}? Give me their id.")
            return False
        known = (each for each in (in_hand, self._before.customer_id) if each)
        if same := next((each for each in known if each == given), None):
            given = same
        elif not self.may_turn_to(given):
            if in_hand is None or id_key(in_hand) != id_key(given):
                raise CarreError(f"To speak of another {self.desk.playbook.noun}, type their id.")
            given = in_hand
        try:
            self.call = self.calling.turn_to(self.call, given)
        except UnknownCustomerError as error:
            # "She" must not slide back to the last caller.
            self.call = self.call.about(None)
            raise CarreError(f"{error} Check the id.") from None
        args["customer_id"] = self.call.customer_id
        return True

    def _check(self, step: Step) -> None:
        try:
            self.tools[step["name"]].get_input_schema()(**step["args"])
        except ValidationError:
            raise CarreError("I could not make sense of that. Say it another way.") from None

    def _propose(self, args: dict[str, Any], *, is_unclear: bool) -> bool:
        """Propose an outcome, or else ask which offer it is about."""
        outcome, who, playbook = args["outcome"], args["customer_id"], self.desk.playbook
        if outcome not in OF_AN_OFFER:
            args.pop("action", None)
        elif is_unclear or not args.get("action"):
            shown = self._before.offer if who == self._before.customer_id else None
            family = playbook.action(args["action"]).family if args.get("action") else None
            if not shown or (is_unclear and playbook.action(shown).family != family):
                self._ask_which(outcome)
                return False
            args["action"] = shown
        for proposal in self._proposals(args):
            self.call = self.calling.propose(self.call, proposal)
            args["action"] = proposal.action
        return True

    def _proposals(self, args: dict[str, Any]) -> list[Proposal]:
        """Spell a refusal of a whole family out, so that staff see each offer that it closes."""
        said = {"customer_id": args["customer_id"], "outcome": args["outcome"]}
        if not (args.get("whole_family") and args["outcome"] == "declined"):
            return [Proposal(action=args.get("action"), **said)]
        playbook, record = self.desk.playbook, self.desk.find(said["customer_id"])[1]
        family = playbook.action(args["action"]).family
        eligible = {x.action for x in self.desk.advisor.advise(record, candidates="all").offers}
        kin = [x for x in playbook.actions if x.family == family and x.id in eligible]
        if not kin or any(each.variants for each in kin):
            return [
                Proposal(action=kin[0].id if kin else args["action"], whole_family=True, **said)
            ]
        return [Proposal(action=each.id, **said) for each in kin]

    def _ask_which(self, outcome: str) -> None:
        open_ = [each.label for each in self.calling.pitch(self.call).spoken.leading_offers]
        choices = f": {join_words(open_, 'or')}" if open_ else ""
        self._note(f"Which offer was {outcome}{choices}?")
        self.call = self.call.changed(
            waiting=[{"name": "record_outcome", "args": {"outcome": outcome}}]
        )

    def _hear(self, args: dict[str, Any], *, wants_another: bool) -> None:
        said: dict[str, object] = {"asked_to_leave": True} if args.get("asked_to_leave") else {}
        if args.get("concern") and (concern := self.desk.concern_in(args["concern"])):
            said["concern"] = concern.id
        self.call = self.calling.hear(self.call, **said)
        closed = self.calling.closed(self.call)
        recorded = (
            {each.action for each in self.desk.outcomes(args["customer_id"])}
            if args.get("declined")
            else ()
        )
        for action in (self.desk.playbook.action(each).id for each in args.get("declined") or ()):
            # A refusal that nobody can see could not be dropped.
            if action not in closed and action not in recorded:
                refusal = Proposal(
                    customer_id=args["customer_id"], action=action, outcome="declined"
                )
                self.call = self.calling.propose(self.call, refusal)
        if args.get("action"):
            self._bring_forward(args["action"])
        elif wants_another or self.call.offer is None:
            self.call = self.calling.next_offer(self.call)

    def _bring_forward(self, action: str) -> None:
        wanted = self.call.changed(offer=self.desk.playbook.action(action).id)
        if self.calling.settle(wanted) == wanted:
            self.call = wanted

    def _take_back(self) -> None:
        if not self.call.pending:
            raise CarreError("Nothing is waiting. To take back what was recorded, type undo.")
        last = self.call.pending[-1]
        self.call = self.calling.discard(self.call, [last])
        self._note(f"Dropped: {word_entry(self.desk.playbook, last)}.")

    def _completed(self, step: Step) -> Step:
        """Tell a tool all that the call knows, so that its answer and the card agree."""
        name, args = step["name"], dict(step["args"])
        if name not in _TAKE_REFUSALS or name not in self.tools:
            return step
        call, playbook = self.call.about(args["customer_id"]), self.desk.playbook
        concern = playbook.concern(call.concern) if call.concern else None
        ruled_out = [each.id for each in playbook.actions if concern and concern.forbids(each)]
        known: dict[str, Any] = {"declined": self.calling.closed(call)}
        if name == "recommend_offers":
            known |= {
                "action": call.offer,
                "concern": call.concern if playbook.concerns else args.get("concern"),
            }
        else:
            known["declined"] += ruled_out
        if name != "find_path":
            known["asked_to_leave"] = call.asked_to_leave
        return step | {
            "args": {
                key: value for key, value in (args | known).items() if value or key not in known
            }
        }

    def _note(self, text: str) -> None:
        if (line := Line(text=text)) not in self.notes:
            self.notes.append(line)


def _with_waiting(steps: Collection[Step], waiting: list[Step]) -> Collection[Step]:
    """Take up what was asked before anyone was in hand, now that an id has come."""
    given = next(filter(None, (step["args"].get("customer_id") for step in steps)), None)
    if given is None:
        return steps
    # An outcome is taken up only if the id came alone, as an answer. Else it may be another's.
    is_alone = all(step["name"] in {"turn_to", "get_customer"} for step in steps)
    resumed = [
        {"name": step["name"], "args": step["args"] | {"customer_id": given}}
        for step in waiting
        if is_alone or step["name"] != "record_outcome"
    ]
    return resumed if is_alone and resumed else [*resumed, *steps]
