"""Tools for a model that talks to the customer. They can give away nothing but an offer's words."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Annotated, Any

from langchain_core.tools import BaseTool, BaseToolkit
from pydantic import ConfigDict, Field, PositiveInt, SkipValidation

from ..catalog import CarreError
from ..engine import Advisor
from ..engine.desk import Call, Calling, CustomerSource, Desk, Proposal, Seat
from ..engine.ledger import Ledger
from .answer import Answer
from .arguments import optional
from .making import make_tool

_LOG = logging.getLogger("carre")
_NO_MORE = "There is no offer to make. Help them with what they asked for."
_AFTER_A_NO = "Their no is recorded. Call next_offer to see whether there is another."


class SelfServiceToolkit(BaseToolkit):
    """Two tools for a self-service cancel flow, bound to one customer.

    The model has no id to give, and sees only the approved words of one offer at a time. No result
    holds a risk, a value, a reason or another customer. The flow's state is kept in the ledger's
    database, so a new toolkit for the same customer carries on where the last one stopped.
    """

    model_config = ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True)

    advisor: Advisor
    customers: SkipValidation[CustomerSource]
    customer_id: str
    """Whom the host has authenticated."""
    ledger: Ledger = Field(default_factory=lambda: Ledger("sqlite://"))
    """Where answers are recorded. By default, one in memory."""
    most_offers: PositiveInt = 3
    """After this many refusals on record, they are left in peace."""
    staff: str = "self-service"

    def get_tools(self) -> list[BaseTool]:
        """Build `next_offer` and `answer_offer`."""

        def next_offer(_desk: Desk, concern: str | None = None) -> Answer:
            """Give the words of the one offer that you may make. Say them as they are."""
            with self._safely() as seat:
                offer = seat.change_slowly(lambda call: self._hear(call, concern)).offer
                record = self._desk.find(self.customer_id)[1]
                words = offer and self.advisor.scripts(record, [offer])[offer]
            return Answer(offer=words).add(words or _NO_MORE)

        def answer_offer(_desk: Desk, accepted: bool) -> Answer:
            """Record the {noun}'s answer to the offer that you have just made."""
            with self._safely() as seat:
                seat.change(lambda call: self._answer(call, accepted))
            return Answer().add("Their yes is recorded." if accepted else _AFTER_A_NO)

        why = optional(
            Annotated[str, Field(max_length=1_000)], "Why they want to leave, as they put it."
        )
        return [
            make_tool(self._desk, next_offer, concern=why),
            make_tool(
                self._desk,
                answer_offer,
                accepted=Annotated[bool, Field(description="A clear yes.")],
            ),
        ]

    @cached_property
    def _desk(self) -> Desk:
        return Desk(self.advisor, self.customers, self.ledger)

    @cached_property
    def _calling(self) -> Calling:
        return Calling(self._desk, self.staff)

    @contextmanager
    def _safely(self) -> Iterator[Seat]:
        """Give the flow's seat. No error's own words reach the model."""
        try:
            yield Seat(self._desk, self.staff, self._desk.find(self.customer_id)[0])
        except _NoOfferError:
            raise
        except CarreError as error:
            _LOG.error("Self-service failed: %s", error)
            raise CarreError(
                "Offers are not available just now. Help them with what they asked for."
            ) from None

    def _hear(self, call: Call, concern: str | None) -> Call:
        call = self._calling.turn_to(call, self.customer_id)
        said: dict[str, Any] = {"asked_to_leave": True}
        # Only staff can lift a concern that stops all selling.
        if held := self._calling.concern_on_hold(call.customer_id or ""):
            said["concern"] = held
        elif concern and (stated := self._desk.concern_in(concern)):
            said["concern"] = stated.id
        return self._with_an_offer(self._calling.hear(call, **said))

    def _answer(self, call: Call, accepted: bool) -> Call:
        if call.customer_id is None or call.offer is None:
            raise _NoOfferError("No offer has been made. Call next_offer first.")
        outcome = "accepted" if accepted else "declined"
        proposal = Proposal(customer_id=call.customer_id, action=call.offer, outcome=outcome)
        # With nothing in hand, a second answer cannot land on an offer that nobody has heard.
        return self._calling.record(call, proposal)[0].changed(offer=None)

    def _with_an_offer(self, call: Call) -> Call:
        """Put in hand the first open offer that has words to say, unless they have had enough."""
        known_as, record = self._desk.find(self.customer_id)
        best, spoken = self._calling.pitch(call)
        recent = datetime.now(UTC) - timedelta(days=self.advisor.playbook.remember_days)
        answers = [each.outcome for each in self._desk.outcomes(known_as) if each.at > recent]
        if best.problem or "accepted" in answers or answers.count("declined") >= self.most_offers:
            return call.changed(offer=None)
        scripts = self.advisor.scripts(record, [offer.action for offer in spoken.leading_offers])
        return call.changed(
            offer=next((action for action, words in scripts.items() if words), None)
        )


class _NoOfferError(CarreError):
    """The one mistake that the model is told of, since it can put it right."""
