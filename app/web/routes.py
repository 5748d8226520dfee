"""The routes that hold no call. Every one of them needs a token."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from ...catalog import CarreError, NetValue
from ...catalog.sample import is_synthetic
from ...engine import Prescription, Recourse
from ...engine.deciding import EVIDENCE, ROUTE_CAVEAT, word_what_if
from ...engine.desk import Order, Proposal, Results, tally_calls
from ...engine.ledger import Entry, Ledger
from .access import SHARED_NAME, SignedIn, User
from .schemas import (
    CallList,
    Card,
    ContactRequest,
    Name,
    OutcomeRequest,
    WhatIfAnswer,
    WhatIfRequest,
)
from .views import card_of

_Declined = Annotated[list[str] | None, Query(description="More offers to leave out.")]
router = APIRouter(prefix="/api")


@router.get("/desk")
def about(user: SignedIn) -> dict[str, Any]:
    """Say who is signed in, and give the playbook's words and choices."""
    desk = user.desk
    playbook, policy = desk.playbook, desk.playbook.policy
    first_ids = desk.directory.ids.head(1) if desk.directory else ()
    return {
        "staff": user.name,
        "is_shared": user.name == SHARED_NAME,
        "noun": playbook.noun,
        "period": playbook.period,
        "currency": policy.currency if isinstance(policy, NetValue) else None,
        "illustrative": isinstance(policy, NetValue) and policy.illustrative,
        "synthetic": desk.advisor.training.synthetic or any(map(is_synthetic, first_ids)),
        "has_model": user.service.rewriter is not None,
        "evidence": EVIDENCE,
        "route_caveat": ROUTE_CAVEAT if playbook.levers else None,
        "actions": {
            each.id: {"label": each.label, "family": each.family} for each in playbook.actions
        },
        "reasons": {reason.id: reason.title for reason in playbook.reasons},
        "concerns": {concern.id: concern.title for concern in playbook.concerns},
        "columns": {
            name: column.model_dump(include={"levels", "unit"}) | {"label": column.title}
            for name, column in playbook.inputs.items()
        },
    }


@router.get("/customers")
def call_list(
    user: SignedIn,
    search: Annotated[str, Query(max_length=200)] = "",
    order: Order = "risk",
    n: Annotated[int, Query(ge=1, le=1_000)] = 50,
    offset: Annotated[int, Query(ge=0, le=100_000)] = 0,
    conversation: Annotated[Name, Query()] = "main",
) -> CallList:
    """List whom to call next, or anyone whose id holds some text."""
    rows, matching = user.desk.call_list(n, order, offset=offset, search=search)
    taken = {who: lease.staff for who, lease in user.seat(conversation).taken().items()}
    rows = [row | {"held_by": taken.get(row["customer_id"])} for row in rows]
    return CallList(customers=rows, matching=matching)


@router.get("/customers/{customer_id:path}")
def card(user: SignedIn, customer_id: str, declined: _Declined = None) -> Card:
    """Give one customer's card, without waiting for any model."""
    return card_of(user.desk, user.desk.advise(customer_id, declined or ()))


@router.get("/wording/{customer_id:path}")
def wording(
    user: SignedIn,
    customer_id: str,
    declined: _Declined = None,
    conversation: Annotated[Name | None, Query(description="To word its offer in hand.")] = None,
) -> Prescription:
    """Give the prescription in a model's checked words, if there is a model."""
    desk, rewriter = user.desk, user.service.rewriter
    prescription = desk.advise(customer_id, declined or ())
    if conversation:
        call = user.calling.turn_to(user.seat(conversation).call(), customer_id)
        prescription = user.calling.pitch(call).spoken
    return rewriter.reword(prescription, desk.find(customer_id)[1]) if rewriter else prescription


@router.post("/what-if")
def what_if(user: SignedIn, asked: WhatIfRequest) -> WhatIfAnswer:
    """Say what some changes would do to a customer's risk."""
    desk = user.desk
    found = desk.advisor.what_if(
        desk.find(asked.customer_id)[1], asked.changes, action=asked.action
    )
    return WhatIfAnswer(**dict(found), words=word_what_if(desk.playbook, found))


@router.get("/recourse/{customer_id:path}")
def recourse(
    user: SignedIn, customer_id: str, target: float = 0.5, declined: _Declined = None
) -> Recourse:
    """Find the cheapest changes that bring a customer's risk below a target, less any refused."""
    return user.desk.find_path(customer_id, target, 2, declined or ())


@router.post("/outcomes")
def record_outcome(user: SignedIn, asked: OutcomeRequest) -> Entry:
    """Record an outcome. It is on disk when this answers."""
    known_as, action = user.desk.checked(asked.customer_id, asked.action, asked.outcome)
    said = {"outcome": asked.outcome, "whole_family": asked.whole_family}
    proposal = Proposal(customer_id=known_as, action=action and action.id, **said)
    with _ledger(user).database.writing():
        user.calling.refuse_conflict(proposal, asked.seen)
        return user.desk.record(known_as, proposal.action, staff=user.name, key=asked.key, **said)


@router.post("/outcomes/{entry_id}/undo")
def undo(user: SignedIn, entry_id: int) -> Entry:
    """Take an outcome back, by adding a row that says so."""
    business = user.desk.playbook.businesses
    return _ledger(user).undo(entry_id, staff=user.name, business=business)


@router.post("/do-not-contact")
def do_not_contact(user: SignedIn, asked: ContactRequest) -> ContactRequest:
    """Put a customer on the do-not-contact list, or take them off it."""
    outcome = "opted_out" if asked.listed else "opted_in"
    entry = user.desk.record(asked.customer_id, None, outcome, staff=user.name)
    return asked.model_copy(update={"customer_id": entry.customer_id})


@router.get("/results")
def results(user: SignedIn, weeks: Annotated[int, Query(ge=1, le=104)] = 12) -> Results:
    """Count the team's calls, acceptances and losses, by offer, concern and week."""
    return tally_calls(_ledger(user), user.desk.playbook.businesses, weeks)


def _ledger(user: User) -> Ledger:
    if user.desk.ledger is None:
        raise CarreError("There is no ledger.")
    return user.desk.ledger
