"""One member of staff's conversation. All that it remembers is the call."""

from langchain_core.messages import BaseMessage, HumanMessage

from ...engine.desk import Call
from .graph import Agent


class Conversation:
    """Sends each message with the call as it stands."""

    def __init__(self, agent: Agent, staff: str, call: Call | None = None) -> None:
        self._agent, self._staff, self.call = agent, staff, call or Call()

    def say(self, text: str) -> list[BaseMessage]:
        """Give the messages that answer a text. The last is for staff."""
        asked = {"messages": [HumanMessage(text)], "call": self.call.model_dump(mode="json")}
        state = self._agent.invoke(asked, {"configurable": {"staff": self._staff}})
        self.call = Call.model_validate(state["call"])
        return state["messages"][1:]
