"""One member of staff's conversation, kept short enough to stay quick."""

from threading import Lock

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from ..reader.memory import Memory
from .graph import Agent

_REMEMBERED_TURNS = 20


class Conversation:
    """Sends each message with the recent ones before it. Messages take turns."""

    def __init__(self, agent: Agent, staff: str) -> None:
        self._agent, self._staff, self._lock = agent, staff, Lock()
        self.messages: list[BaseMessage] = []

    @property
    def memory(self) -> Memory:
        """Whom "she" would now mean, and what she has been offered."""
        return Memory.of(self.messages)

    def turn_to(self, customer_id: str) -> None:
        """Make a customer the one in hand, as when their card is opened."""
        with self._lock:
            if customer_id != self.memory.customer:
                opened = HumanMessage(f"I have opened the card of {customer_id}.")
                self.messages += [
                    opened,
                    AIMessage("Ready.", response_metadata={"about": customer_id}),
                ]

    def say(self, text: str) -> list[BaseMessage]:
        """Give the messages that answer a text. The last is for staff."""
        with self._lock:
            starts = [at for at, each in enumerate(self.messages) if isinstance(each, HumanMessage)]
            sent = [
                *self.messages[min(starts[-_REMEMBERED_TURNS:], default=0) :],
                HumanMessage(text),
            ]
            state = self._agent.invoke({"messages": sent}, {"configurable": {"staff": self._staff}})
            self.messages = state["messages"]
            return self.messages[len(sent) :]
