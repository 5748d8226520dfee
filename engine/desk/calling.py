"""What can be done to a call. The card and the chat both come here."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from ...catalog import CarreError
from ..ledger import OF_AN_OFFER, OF_CONSENT, OUTCOMES, Entry
from .call import Call, Proposal
from .desk import Desk
from .pitch import Pitch
from .words import word_entry

_MOST_PENDING = 50
_STILL_NEWS = timedelta(days=1)


class ConflictError(CarreError):
    """A colleague has recorded something that staff have not seen, and are about to contradict."""

    def __init__(self, message: str, entry: Entry) -> None:
        super().__init__(message)
        self.entry = entry


class Calling:
    """Changes calls for one member of staff. Each method gives the call as it then is."""

    def __init__(self, desk: Desk, staff: str) -> None:
        self._desk, self._playbook, self._staff = desk, desk.playbook, staff

    def turn_to(self, call: Call, customer_id: str | None) -> Call:
        """Put someone in hand, with the first offer that is open to them."""
        known_as = None if customer_id is None else self._desk.find(customer_id)[0]
        if known_as == call.customer_id or known_as is None:
            return call.about(known_as)
        turned = call.about(known_as)
        if known_as not in call.earlier:
            turned = turned.changed(concern=self.concern_on_hold(known_as))
        return self.refresh(self.settle(turned))

    def refresh(self, call: Call) -> Call:
        """Take in what others have recorded, which staff are about to be shown."""
        if call.customer_id is None:
            return call
        news = [x for x in self._desk.outcomes(call.customer_id) if x.id > call.seen]
        if not news:
            return call
        call = call.changed(seen=max(entry.id for entry in news))
        if any(entry.outcome == "accepted" for entry in news) and self.pitch(call).best.held_back:
            return call.changed(offer=None)
        return self.settle(call) if call.offer else call

    def pitch(self, call: Call) -> Pitch:
        """Give the offers for the person in hand, as all that has been said leaves them."""
        options = {"concern": call.concern, "asked_to_leave": call.asked_to_leave}
        return self._desk.pitch(_in_hand(call), self.closed(call), first=call.offer, **options)

    def closed(self, call: Call) -> list[str]:
        """List the offers that the proposals about the person in hand would close."""
        if call.proposed("left", "opted_out"):
            return [each.id for each in self._playbook.actions]
        answers = call.proposed(*OF_AN_OFFER)
        wide = (each for each in answers if each.whole_family or each.outcome == "accepted")
        families, named = {self._family(x.action) for x in wide}, {x.action for x in answers}
        return [x.id for x in self._playbook.actions if x.id in named or x.family in families]

    def settle(self, call: Call) -> Call:
        """Keep the offer in hand if it is still open, and else take the first that is."""
        if call.customer_id is None:
            return call
        spoken = self.pitch(call).spoken
        return call.changed(offer=spoken.action if spoken.offer else None)

    def hear(self, call: Call, **said: object) -> Call:
        """Take in a `concern`, by its id, or `asked_to_leave`, and rank the offers again."""
        heard = call.changed(**said)
        return call if heard == call else self.settle(heard.changed(offer=None))

    def next_offer(self, call: Call) -> Call:
        """Move on to another offer, with no refusal of this one."""
        offers = [each.action for each in self.pitch(call).spoken.offers]
        place = offers.index(call.offer) + 1 if call.offer in offers else 0
        return call.changed(offer=offers[place % len(offers)] if offers else None)

    def propose(self, call: Call, proposal: Proposal) -> Call:
        """Add a proposal, in place of any that it corrects. A refusal moves to the next offer."""
        known_as, action = self._desk.checked(
            proposal.customer_id, proposal.action, proposal.outcome
        )
        proposal = proposal.model_copy(
            update={"customer_id": known_as, "action": action and action.id}
        )
        pending = [each for each in call.pending if not self._corrects(proposal, each)]
        if len(pending) >= _MOST_PENDING:
            raise CarreError(f"{len(pending)} outcomes are waiting. Confirm or discard them first.")
        if known_as == call.customer_id and not call.proposed(*OUTCOMES):
            call = call.changed(seen_at_proposal=call.seen)
        return self._after(call.changed(pending=[*pending, proposal]), proposal)

    def discard(self, call: Call, dropped: Sequence[Proposal] | None = None) -> Call:
        """Drop some proposals, or all. A refused offer comes back into hand."""
        dropped = call.pending if dropped is None else dropped
        back = [x.action for x in dropped if x.customer_id == call.customer_id and x.action]
        pending = [each for each in call.pending if each not in dropped]
        return self.settle(call.changed(pending=pending, offer=back[0] if back else call.offer))

    def confirm(
        self, call: Call, confirmed: Sequence[Proposal] | None = None
    ) -> tuple[Call, list[Entry]]:
        """Record some proposals, or all: every one of them or none.

        Raises:
            ConflictError: If one contradicts a colleague's row that staff have not seen.
        """
        confirmed = call.pending if confirmed is None else confirmed
        if self._desk.ledger is None:
            raise CarreError("There is no ledger here, so nothing can be recorded.")
        with self._desk.ledger.database.writing():
            entries = [self._record(call.about(each.customer_id), each) for each in confirmed]
        rest = (x for x in call.pending if not any(self._contradicts(new, x) for new in confirmed))
        return call.changed(pending=[*rest]).noting([entry.id for entry in entries]), entries

    def record(self, call: Call, proposal: Proposal) -> tuple[Call, Entry]:
        """Record one outcome at once, as a click on its button does."""
        call, [entry] = self.confirm(call, [proposal])
        return self._after(call, proposal), entry

    def undo(self, call: Call, entry_id: int) -> tuple[Call, Entry]:
        """Take a row of the ledger back, and give that row."""
        if self._desk.ledger is None:
            raise CarreError("There is no ledger here, so nothing can be undone.")
        entry = self._desk.ledger.undo(
            entry_id, staff=self._staff, business=self._playbook.businesses
        )
        call = call.changed(recorded=[each for each in call.recorded if each != entry_id])
        if entry.customer_id == call.customer_id:
            call = self.settle(call.changed(offer=entry.action or call.offer))
        history = self._desk.ledger.history(entry.customer_id)
        return call, next(each for each in history if each.id == entry_id)

    def has_seen(self, call: Call, entry: Entry) -> Call:
        """Note that staff have now been told of a colleague's row, so that they may correct it."""
        known_as = self._desk.find(entry.customer_id)[0]
        told = call.about(known_as).changed(seen=entry.id, seen_at_proposal=entry.id)
        told = told.about(call.customer_id)
        return self.settle(told.changed(recorded=call.recorded))

    def refuse_conflict(self, proposal: Proposal, seen: int) -> None:
        """Raise if an outcome would contradict what a colleague has recorded since row `seen`."""
        for entry in reversed(self._desk.outcomes(self._desk.find(proposal.customer_id)[0])):
            is_news = entry.id > seen and datetime.now(UTC) - entry.at < _STILL_NEWS
            is_other = (entry.action, entry.outcome) != (proposal.action, proposal.outcome)
            if (
                is_news
                and is_other
                and entry.staff != self._staff
                and self._contradicts(proposal, entry)
            ):
                said = word_entry(self._playbook, entry)
                raise ConflictError(
                    f"{entry.staff} has just recorded that {said}. Nothing was saved.", entry
                )

    def _record(self, call: Call, proposal: Proposal) -> Entry:
        is_waiting = proposal in call.pending
        self.refuse_conflict(proposal, call.seen_at_proposal if is_waiting else call.seen)
        return self._desk.record(
            proposal.customer_id,
            proposal.action,
            proposal.outcome,
            staff=self._staff,
            whole_family=proposal.whole_family,
            concern=call.concern,
            asked_to_leave=call.asked_to_leave,
        )

    def _after(self, call: Call, proposal: Proposal) -> Call:
        """Leave no offer in hand once the call is won or lost, and otherwise an open one."""
        if proposal.customer_id != call.customer_id:
            return call
        is_over = proposal.outcome in {"accepted", "left", "opted_out"}
        if is_over or (
            call.offer is None and proposal.outcome == "declined" and call.proposed("accepted")
        ):
            return call.changed(offer=None)
        return self.settle(call)

    def concern_on_hold(self, customer_id: str) -> str | None:
        """Give a concern that stops all selling, if one was heard on an earlier call."""
        ledger, known = self._desk.ledger, {each.id for each in self._playbook.concerns}
        leases = ledger.leases.current(self._playbook.business, customer_id) if ledger else []
        return next((each.concern for each in leases if each.concern in known), None)

    def _contradicts(self, new: Proposal, old: Proposal | Entry) -> bool:
        """Tell whether one call is unlikely to have ended in both."""
        is_theirs = isinstance(old, Entry) or old.customer_id == new.customer_id
        is_won_and_lost = {new.outcome, old.outcome} == {"accepted", "left"}
        return self._corrects(new, old) or (is_theirs and is_won_and_lost)

    def _corrects(self, new: Proposal, old: Proposal | Entry) -> bool:
        """Tell whether both cannot be so. Of a family, only one offer can be accepted."""
        if isinstance(old, Proposal) and old.customer_id != new.customer_id:
            return False
        if new.action and old.action:
            are_accepted = new.outcome == old.outcome == "accepted"
            is_wide = are_accepted or new.whole_family or old.whole_family
            is_kin = self._family(new.action) == self._family(old.action)
            return new.action == old.action or (is_kin and is_wide)
        return new.outcome == old.outcome or {new.outcome, old.outcome} == {*OF_CONSENT}

    def _family(self, action_id: str | None) -> str | None:
        return next((x.family for x in self._playbook.actions if x.id == action_id), None)


def _in_hand(call: Call) -> str:
    if call.customer_id is None:
        raise CarreError("Nobody is in hand. Give an id first.")
    return call.customer_id
