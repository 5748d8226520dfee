"""The routes that carry data. Every one of them needs a token."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Lock
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from ...agent import ModelRewriter
from ...agent.assist.conversation import Conversation
from ...agent.assist.graph import Agent
from ...agent.reader.replies import lines_in
from ...catalog import NetValue
from ...catalog.sample import is_synthetic
from ...engine import Prescription, Recourse, WhatIf
from ...engine.deciding import EVIDENCE, ROUTE_CAVEAT
from ...engine.desk import Desk
from ...engine.ledger import Entry, Ledger, Staff
from ...engine.tables import UnknownCustomerError
from .schemas import (
    CallList,
    Card,
    ChatReply,
    ChatRequest,
    ContactRequest,
    OutcomeRequest,
    WhatIfRequest,
)

COOKIE = "carre_token"
SHARED_NAME = "desk"
_CONVERSATIONS_EACH = 200


@dataclass
class Service:
    """What the routes share."""

    desk: Desk
    ledger: Ledger
    agent: Agent
    rewriter: ModelRewriter | None
    staff: Staff
    token: str
    _conversations: dict[str, dict[str, Conversation]] = field(default_factory=dict)
    _lock: Lock = field(default_factory=Lock)

    def identify(self, token: str) -> str | None:
        """Give the name that a token stands for."""
        if secrets.compare_digest(token.encode(), self.token.encode()):
            return SHARED_NAME
        return self.staff.identify(token)

    def conversation(self, token: str, staff: str, name: str) -> Conversation:
        """Give a token's conversation of this name, forgetting its stalest if it has too many."""
        with self._lock:
            own = self._conversations.setdefault(token, {})
            own[name] = own.pop(name, None) or Conversation(self.agent, staff)
            if len(own) > _CONVERSATIONS_EACH:
                del own[next(iter(own))]
            return own[name]


@dataclass(frozen=True)
class Caller:
    """Who is asking, and of which service."""

    service: Service
    staff: str
    token: str


def _caller(
    request: Request,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> Caller:
    service: Service = request.app.state.service
    token = bearer.credentials if bearer else request.cookies.get(COOKIE, "")
    if not token or not (staff := service.identify(token)):
        detail = (
            "Send a valid token as `Authorization: Bearer`, or open the link that carre printed."
        )
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    return Caller(service, staff, token)


SignedIn = Annotated[Caller, Depends(_caller)]
_Declined = Annotated[list[str] | None, Query(description="More offers to leave out.")]
router = APIRouter(prefix="/api")


@router.get("/desk")
def about(caller: SignedIn) -> dict[str, Any]:
    """Say who is signed in, and give the playbook's words and choices."""
    desk = caller.service.desk
    playbook, policy = desk.playbook, desk.playbook.policy
    first_ids = desk.directory.ids.head(1) if desk.directory else ()
    return {
        "staff": caller.staff,
        "noun": playbook.noun,
        "period": playbook.period,
        "currency": policy.currency if isinstance(policy, NetValue) else None,
        "illustrative": isinstance(policy, NetValue) and policy.illustrative,
        "synthetic": desk.advisor.training.synthetic or any(map(is_synthetic, first_ids)),
        "has_model": caller.service.rewriter is not None,
        "evidence": EVIDENCE,
        "route_caveat": ROUTE_CAVEAT if playbook.levers else None,
        "actions": {
            each.id: {"label": each.label, "family": each.family} for each in playbook.actions
        },
        "reasons": {reason.id: reason.title for reason in playbook.reasons},
        "columns": {
            name: column.model_dump(include={"levels", "unit"}) | {"label": column.title}
            for name, column in playbook.inputs.items()
        },
    }


@router.get("/customers")
def call_list(
    caller: SignedIn,
    search: Annotated[str, Query(max_length=200)] = "",
    order: Literal["risk", "score"] = "risk",
    n: Annotated[int, Query(ge=1, le=200)] = 50,
) -> CallList:
    """List whom to call next, or those whose id holds some text."""
    rows, matching = caller.service.desk.call_list(n, order, search=search)
    return CallList(customers=rows, matching=matching)


@router.get("/customers/{customer_id:path}")
def card(caller: SignedIn, customer_id: str, declined: _Declined = None) -> Card:
    """Give one customer's card, without waiting for any model."""
    desk = caller.service.desk
    best = desk.advise(customer_id, declined or ())
    if best.problem:
        return Card(**dict(best))
    known_as, record = desk.find(customer_id)
    offers = best.leading_offers
    scripts = desk.advisor.scripts(record, [each.action for each in offers])
    return Card(
        **dict(best.model_copy(update={"offers": offers})),
        profile=desk.advisor.profile(record),
        drivers=desk.advisor.diagnose(record).drivers,
        scripts=scripts,
        history=desk.outcomes(known_as),
    )


@router.get("/wording/{customer_id:path}")
def wording(caller: SignedIn, customer_id: str, declined: _Declined = None) -> Prescription:
    """Give the prescription in a model's checked words, if there is a model."""
    desk, rewriter = caller.service.desk, caller.service.rewriter
    prescription = desk.advise(customer_id, declined or ())
    return rewriter.reword(prescription, desk.find(customer_id)[1]) if rewriter else prescription


@router.post("/what-if")
def what_if(caller: SignedIn, asked: WhatIfRequest) -> WhatIf:
    """Say what some changes would do to a customer's risk."""
    desk = caller.service.desk
    return desk.advisor.what_if(desk.find(asked.customer_id)[1], asked.changes, action=asked.action)


@router.get("/recourse/{customer_id:path}")
def recourse(caller: SignedIn, customer_id: str, target: float = 0.5) -> Recourse:
    """Find the cheapest changes that bring a customer's risk below a target."""
    desk = caller.service.desk
    return desk.advisor.find_path(desk.find(customer_id)[1], target, alternatives=2)


@router.post("/outcomes")
def record_outcome(caller: SignedIn, asked: OutcomeRequest) -> Entry:
    """Record an outcome. It is on disk when this answers."""
    options = asked.model_dump(include={"whole_family", "key"})
    desk = caller.service.desk
    return desk.record(
        asked.customer_id, asked.action, asked.outcome, staff=caller.staff, **options
    )


@router.post("/outcomes/{entry_id}/undo")
def undo(caller: SignedIn, entry_id: int) -> Entry:
    """Take an outcome back, by adding a row that says so."""
    business = caller.service.desk.playbook.business
    return caller.service.ledger.undo(entry_id, staff=caller.staff, business=business)


@router.post("/do-not-contact")
def do_not_contact(caller: SignedIn, asked: ContactRequest) -> ContactRequest:
    """Put a customer on the do-not-contact list, or take them off it."""
    outcome = "opted_out" if asked.listed else "opted_in"
    entry = caller.service.desk.record(asked.customer_id, None, outcome, staff=caller.staff)
    return asked.model_copy(update={"customer_id": entry.customer_id})


@router.post("/chat")
def chat(caller: SignedIn, asked: ChatRequest) -> ChatReply:
    """Answer one message."""
    desk = caller.service.desk
    conversation = caller.service.conversation(caller.token, caller.staff, asked.conversation)
    if asked.customer_id:
        conversation.turn_to(desk.find(asked.customer_id)[0])
    answer, customer = conversation.say(asked.message), None
    memory = conversation.memory
    with suppress(UnknownCustomerError):
        customer = desk.find(memory.customer or "")[0]
    tools = [each.name or "" for each in answer if each.type == "tool"]
    declined = sorted({*memory.declined[(customer or "").lower()]})
    return ChatReply(
        reply=answer[-1].text,
        lines=lines_in(answer[-1]),
        customer_id=customer,
        tools=tools,
        declined=declined,
        offer=memory.offer,
    )
