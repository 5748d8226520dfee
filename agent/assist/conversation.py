"""One member of staff's conversation. All that it remembers is the call."""

from contextlib import suppress

from langchain_core.messages import BaseMessage, HumanMessage

from ...catalog import CarreError
from ...engine.deciding import Line
from ...engine.desk import Call, Journal
from ...engine.ledger import LedgerError
from ..messages import as_message
from .commands import command_in
from .graph import Agent


class Conversation:
    """Sends each message with the call as it stands.

    With a journal it keeps the turns, and the word `mark` gives the last one a thumbs-down.
    """

    def __init__(
        self, agent: Agent, staff: str, call: Call | None = None, journal: Journal | None = None
    ) -> None:
        self._agent, self._staff, self._journal = agent, staff, journal
        self.call = call or Call()
        self.turn_id: str | None = None
        """What the journal knows the last turn by."""

    def say(self, text: str) -> list[BaseMessage]:
        """Give the messages that answer a text. The last is for staff."""
        if self._journal and text.strip().lower() == "mark":
            return [as_message([Line(text=_marked(self._journal))])]
        before = self.call
        asked = {"messages": [HumanMessage(text)], "call": before.model_dump(mode="json")}
        state = self._agent.invoke(asked, {"configurable": {"staff": self._staff}})
        self.call = Call.model_validate(state["call"])
        if self._journal:
            # A busy ledger must not cost staff their answer.
            with suppress(LedgerError):
                self._note(self._journal, text, before)
        return state["messages"][1:]

    def _note(self, journal: Journal, text: str, before: Call) -> None:
        command = command_in(text)
        if command != "confirm":
            journal.mark_discarded([x for x in before.pending if x not in self.call.pending])
        if command is None:
            self.turn_id = journal.keep(text, before, self.call)


def _marked(journal: Journal) -> str:
    try:
        journal.thumbs_down()
    except CarreError as error:
        return error.for_staff if isinstance(error, LedgerError) else str(error)
    return "Marked the last turn for review."
