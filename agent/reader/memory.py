"""What a conversation has established, read from its tool calls and their results."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolCall, ToolMessage

from ...catalog import NO_ACTION


@dataclass
class Memory:
    """The state that pronouns and follow-ups refer to."""

    customer: str | None = None
    offer: str | None = None
    """The one offer that was last put forward for that customer."""
    listed: list[str] = field(default_factory=list)
    declined: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Offers turned down in this conversation, by the customer's id in lower case."""
    last_call: ToolCall | None = None
    last_failed: bool = False
    waiting: str | None = None
    """A request that was answered with "which customer?"."""

    @property
    def just_refused(self) -> list[str]:
        """The offers that the last request turned down."""
        return self.last_call["args"].get("declined") or [] if self.last_call else []

    @classmethod
    def of(cls, messages: Sequence[BaseMessage]) -> "Memory":
        """Replay a conversation."""
        memory, calls, several = cls(), {}, False
        for message in messages:
            if isinstance(message, AIMessage):
                calls |= {call["id"]: call for call in message.tool_calls}
                memory.waiting = message.response_metadata.get("waiting")
                memory._turn_to(message.response_metadata.get("about"))
                about = {
                    str(call["args"].get("customer_id")).lower() for call in message.tool_calls
                }
                several = len(about - {"none"}) > 1
            elif isinstance(message, ToolMessage) and message.tool_call_id in calls:
                memory._note(calls[message.tool_call_id], message)
                if several:
                    memory.customer = memory.offer = None
        return memory

    def _turn_to(self, customer: object) -> None:
        if isinstance(customer, str) and customer.lower() != (self.customer or "").lower():
            self.customer, self.offer = customer, None

    def _note(self, call: ToolCall, result: ToolMessage) -> None:
        found: dict[str, Any] = result.artifact or {}
        self.last_call, self.last_failed = call, result.status == "error"
        if "customers" in found:
            self.listed = [row["customer_id"] for row in found["customers"]]
            self.customer, self.offer = self.listed[0] if len(self.listed) == 1 else None, None
        # An unknown id takes the focus too, so that "she" never slides back to the last caller.
        customer = found.get("customer_id") or call["args"].get("customer_id")
        self._turn_to(customer)
        if not isinstance(customer, str) or not found:
            return
        refused = [found["action"]] if found.get("outcome") == "declined" else []
        self.declined[customer.lower()] += [*(call["args"].get("declined") or ()), *refused]
        if call["name"] == "recommend_offers":
            self.offer = next((offer["action"] for offer in found["offers"]), None)
        elif call["name"] == "simulate" and found["actions"]:
            self.offer = found["actions"][0] if len(found["actions"]) == 1 else None
        elif found.get("action", NO_ACTION) != NO_ACTION:
            self.offer = found["action"]


def before_this_turn(messages: Sequence[BaseMessage]) -> Sequence[BaseMessage]:
    """Give the messages before the last thing that staff typed."""
    typed = (at for at, each in enumerate(messages) if isinstance(each, HumanMessage))
    return messages[: max(typed, default=0)]


def this_turn(messages: Sequence[BaseMessage]) -> tuple[str, list[ToolMessage]]:
    """Give the last thing that staff typed, and the tools' results since."""
    turn = messages[len(before_this_turn(messages)) :]
    typed = turn[0].text if turn and isinstance(turn[0], HumanMessage) else ""
    return typed, [each for each in turn if isinstance(each, ToolMessage)]
