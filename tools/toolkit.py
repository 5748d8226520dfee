"""Builds the tools for one advisor and its customers."""

from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, Literal

from langchain_core.tools import BaseTool, BaseToolkit
from pydantic import ConfigDict, Field, SkipValidation

from ..catalog import Category
from ..engine import Advisor
from ..engine.desk import CustomerSource, Desk
from ..engine.ledger import Ledger, Outcome
from ..engine.recourse import MOST_ALTERNATIVES
from . import answers, arguments
from .answer import Answer
from .arguments import optional
from .making import make_tool


class RetentionToolkit(BaseToolkit):
    """Tools that answer who is at risk, why, what to offer and what to say.

    Each returns short text and a JSON artifact, and works sync and async. A bad call comes back
    as a message that says how to put it right. No result holds a protected or undeclared column.

    Example:
        >>> from carre.catalog import sample_customers
        >>> customers = sample_customers(2_000)
        >>> toolkit = RetentionToolkit(advisor=Advisor.fit(customers, "telco"), customers=customers)
        >>> toolkit.get_tools()[0].name
        'get_customer'
    """

    model_config = ConfigDict(arbitrary_types_allowed=True)

    advisor: Advisor
    customers: SkipValidation[CustomerSource]
    """A table, or your own mapping or function from an id to a record. `list_at_risk` needs a
    table, and is left out without one."""
    ledger: Ledger | None = None
    """Adds `record_outcome`, and makes every tool follow its outcomes, opt-outs and campaigns."""
    read_only: bool = False
    """Leaves `record_outcome` out, though there is a ledger."""

    @cached_property
    def desk(self) -> Desk:
        """What the tools share."""
        return Desk(self.advisor, self.customers, self.ledger)

    def get_tools(self) -> list[BaseTool]:
        """Build the tools, with argument schemas drawn from the playbook."""
        playbook = self.advisor.playbook
        customer, action = arguments.customer_id(playbook), arguments.action(playbook)
        declined = optional(list[action], "Offers that they have turned down.")
        leaving = optional(bool, "They have said that they want to leave.")
        columns = playbook.inputs.values()
        levels = [column for column in columns if isinstance(column, Category)]
        tools = [
            self._tool(answers.get_customer, customer_id=customer),
            self._tool(answers.diagnose, customer_id=customer),
            self._tool(
                answers.search_offers,
                query=optional(str, "A complaint or a topic, in plain words."),
                customer_id=optional(customer, f"The id of the {playbook.noun}, if one was given."),
                k=arguments.count(3),
            ),
            self._tool(
                answers.simulate,
                customer_id=customer,
                action=optional(action, "An offer to take as accepted."),
                changes=optional(arguments.values_by_column(columns), "Only what would change."),
            ),
            self._tool(
                answers.recommend_offers,
                customer_id=customer,
                declined=declined,
                concern=arguments.concern(playbook),
                asked_to_leave=leaving,
                action=optional(action, "An offer to speak of first, if staff chose one."),
            ),
            self._tool(
                answers.explain_offer,
                customer_id=customer,
                action=optional(action, "The offer to explain, if not the best one."),
                declined=declined,
                asked_to_leave=leaving,
            ),
        ]
        finding = self._tool(
            answers.find_path,
            customer_id=customer,
            target=Annotated[float, Field(0.5, gt=0, le=1, description="The risk to get below.")],
            alternatives=Annotated[
                int, Field(2, ge=0, le=MOST_ALTERNATIVES, description="How many other ways.")
            ],
            declined=declined,
        )
        listing = self._tool(
            answers.list_at_risk,
            n=arguments.count(10),
            order=optional(Literal["risk", "score"], "Riskiest first, or best offers first."),
            reason=optional(arguments.one_of(r.id for r in playbook.reasons), "Only this reason."),
            action=optional(action, "Only those whose best offer this is."),
            where=optional(arguments.values_by_column(levels), "Only those with these values."),
        )
        recording = self._tool(
            answers.record_outcome,
            customer_id=customer,
            outcome=Outcome,
            action=optional(action, "The offer that was accepted or declined, if staff said."),
            whole_family=optional(bool, "They refuse every offer of this kind."),
        )
        if playbook.levers:
            tools.append(finding)
        if self.desk.directory:
            tools.append(listing)
        if self.ledger and not self.read_only:
            tools.append(recording)
        return tools

    def _tool(self, answer: Callable[..., Answer], **fields: Any) -> BaseTool:
        return make_tool(self.desk, answer, **fields)
