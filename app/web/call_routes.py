"""The routes of a call in progress. Each answers with the call as it then stands."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query

from ...agent.assist.conversation import Conversation
from ...agent.messages import lines_in
from ...catalog import CarreError
from ...engine.desk import Call, ConflictError, Proposal, Seat
from ...engine.ledger import LedgerError
from .access import SignedIn, User
from .schemas import (
    CallChange,
    CallOutcome,
    CallUndo,
    CallView,
    ChatReply,
    ChatRequest,
    Decided,
    InCall,
    Name,
    NextCustomer,
    ThumbsDown,
)
from .views import view_of

router = APIRouter(prefix="/api")


@router.get("/call")
def get_call(
    user: SignedIn,
    conversation: Annotated[Name, Query()] = "main",
    customer_id: Annotated[Name | None, Query(description="Whose card is on screen.")] = None,
) -> CallView:
    """Give the call, with what colleagues have recorded since. Asking keeps its lease alive."""
    seat = user.seat(conversation)
    call = seat.call()
    shown = user.calling.turn_to(call, customer_id) if customer_id else call
    return _view(
        user, seat, user.calling.refresh(shown), holds=shown.customer_id == call.customer_id
    )


@router.post("/call")
def change_call(user: SignedIn, asked: CallChange) -> CallView:
    """Put someone in hand, or nobody, and set their offer or what they have said."""
    playbook, calling = user.desk.playbook, user.calling

    def change(call: Call) -> Call:
        said = asked.model_dump(include={"concern", "asked_to_leave"}, exclude_unset=True)
        if asked.concern:
            said["concern"] = playbook.concern(asked.concern).id
        if "concern" in said and (journal := user.journal(asked.conversation)):
            journal.mark_concern(call, said["concern"])
        call = calling.hear(call, **said)
        return (
            calling.settle(call.changed(offer=playbook.action(asked.offer).id))
            if asked.offer
            else call
        )

    if asked.customer_id is None:
        seat = user.seat(asked.conversation, asked.on_screen)
        return view_of(user, seat.change(lambda call: call.about(None)))
    return _change(user, asked, change)


@router.post("/call/next")
def next_customer(user: SignedIn, asked: NextCustomer) -> CallView:
    """Take the first in the queue whom no colleague has. With nobody left, nobody is in hand."""
    seat = user.seat(asked.conversation, asked.on_screen)
    customer_id = seat.take_next(asked.order)
    return view_of(user, seat.change(lambda call: user.calling.turn_to(call, customer_id)))


@router.post("/call/outcomes")
def record(user: SignedIn, asked: CallOutcome) -> CallView:
    """Record an outcome of the call at once."""

    def write(call: Call) -> Call:
        said = asked.model_dump(include={"outcome", "whole_family"})
        action = asked.action and user.desk.playbook.action(asked.action).id
        proposal = Proposal(customer_id=call.customer_id or "", action=action, **said)
        return user.calling.record(call, proposal)[0]

    return _change(user, asked, write)


@router.post("/call/confirm")
def confirm(user: SignedIn, asked: Decided) -> CallView:
    """Record those of some proposals that are still waiting."""
    return _change(user, asked, lambda call: user.calling.confirm(call, asked.among(call))[0])


@router.post("/call/discard")
def discard(user: SignedIn, asked: Decided) -> CallView:
    """Drop some proposals."""

    def drop(call: Call) -> Call:
        if journal := user.journal(asked.conversation):
            journal.mark_discarded(asked.among(call))
        return user.calling.discard(call, asked.among(call))

    return _change(user, asked, drop)


@router.post("/call/undo")
def undo(user: SignedIn, asked: CallUndo) -> CallView:
    """Take a recorded outcome back."""
    return _change(user, asked, lambda call: user.calling.undo(call, asked.entry_id)[0])


@router.post("/chat")
def chat(user: SignedIn, asked: ChatRequest) -> ChatReply:
    """Answer one message. An outcome that it reports waits in `pending`."""
    seat, answer = user.seat(asked.conversation, asked.on_screen), []
    conversation = Conversation(
        user.service.agent, user.name, journal=user.journal(asked.conversation)
    )

    def say(call: Call) -> Call:
        call = _as_on_screen(user, call, asked)
        # The offer in hand may have been answered through another door.
        conversation.call = user.calling.settle(call) if call.offer else call
        answer.extend(conversation.say(asked.message))
        return conversation.call

    call = seat.change_slowly(say)
    return ChatReply(
        reply=answer[-1].text,
        lines=lines_in(answer[-1]),
        answered_by=answer[-1].response_metadata.get("answered_by"),
        turn=conversation.turn_id,
        tools=[each.name or "" for each in answer if each.type == "tool"],
        declined=sorted(each.action or "" for each in call.proposed("declined")),
        **call.model_dump(include={"customer_id", "offer", "concern", "pending"}),
    )


@router.post(
    "/chat/thumbs-down",
)
def thumbs_down(user: SignedIn, asked: ThumbsDown) -> ThumbsDown:
    """Mark one of your own turns for review."""
    if (journal := user.journal(asked.conversation)) is None:
        raise CarreError("This server keeps no typed text. It would with --keep-text.")
    journal.thumbs_down(asked.turn)
    return asked


def _change(user: User, asked: InCall, work: Callable[[Call], Call]) -> CallView:
    seat = user.seat(asked.conversation, asked.on_screen)
    try:
        call = seat.change(lambda x: user.calling.refresh(work(_as_on_screen(user, x, asked))))
    except ConflictError as error:
        # The refusal tells staff of the row, so asking again overrules it.
        seat.change(partial(user.calling.has_seen, entry=error.entry))
        raise
    return _view(user, seat, call, holds=True)


def _as_on_screen(user: User, call: Call, asked: InCall) -> Call:
    """Make the call about the card that staff are looking at, as they last saw it."""
    call = user.calling.turn_to(call, asked.customer_id) if asked.customer_id else call
    return call if asked.seen is None else call.changed(seen=asked.seen)


def _view(user: User, seat: Seat, call: Call, *, holds: bool) -> CallView:
    if call.customer_id is None:
        return view_of(user, call)
    # A lease can wait for the next time of asking, and the card must not.
    with suppress(LedgerError):
        seat.renew(call.customer_id, is_in_hand=holds)
    return view_of(user, call, seat.taken(call.customer_id).get(call.customer_id))
