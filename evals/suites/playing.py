"""Plays conversations to the assistant that staff use, with a ledger that is thrown away."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from langchain_core.messages import ToolCall

from ...agent.assist.commands import command_in
from ...agent.assist.conversation import Conversation
from ...agent.assist.graph import Agent, agent_over
from ...agent.messages import lines_in
from ...agent.models.failures import ProviderError
from ...agent.models.transcript import current_transcript
from ...engine import Advisor
from ...engine.desk import Call, Calling
from ...engine.ledger import Ledger
from ...tools import RetentionToolkit
from .guarded import GuardedModel

_STAFF = "eval"


@dataclass(frozen=True)
class Played:
    """What came of one turn."""

    before: Call
    after: Call
    calls: list[ToolCall]
    reply: str
    written: int
    """How many rows it added to the ledger."""
    fell_back: str | None
    """Why the built-in reader answered in a model's place, if it did."""
    is_replaced: bool
    """Whether a model's own words could not be delivered."""


class Player:
    """Holds one assistant for any number of conversations."""

    def __init__(self, advisor: Advisor, frame: pd.DataFrame, reading: GuardedModel | None) -> None:
        self._advisor, self._frame, self._reading = advisor, frame, reading
        self.toolkit, self._agent = self._assistant()
        self.settings = reading.settings if reading else {"model": "built-in reader"}

    @property
    def has_a_model(self) -> bool:
        """Whether a model reads."""
        return self._reading is not None

    def play(self, start: Call, texts: Sequence[str]) -> list[Played]:
        """Type some texts in turn.

        Raises:
            ProviderError: If a model gave no reply, though the assistant went on without it.
        """
        # What one conversation confirms must not change another's offers.
        toolkit, agent = (
            self._assistant() if any(map(command_in, texts)) else (self.toolkit, self._agent)
        )
        calling, ledger = Calling(toolkit.desk, _STAFF), toolkit.ledger
        assert ledger is not None
        if start.customer_id and "offer" not in start.model_fields_set:
            start = calling.settle(
                start.changed(customer_id=toolkit.desk.find(start.customer_id)[0])
            )
        conversation, played = Conversation(agent, _STAFF, start), []
        for text in texts:
            before, rows = conversation.call, ledger.last_id()
            *steps, reply = conversation.say(text)
            _raise_a_hidden_failure()
            fell_back = None
            if self._reading and reply.response_metadata.get("answered_by") == "reader":
                fell_back = " ".join(x.text for x in lines_in(reply) if x.kind == "aside")
            calls = [call for each in steps for call in getattr(each, "tool_calls", ())]
            written = ledger.last_id() - rows
            is_replaced = reply.response_metadata.get("wording") == "replaced"
            after = conversation.call
            played.append(Played(before, after, calls, reply.text, written, fell_back, is_replaced))
        return played

    def _assistant(self) -> tuple[RetentionToolkit, Agent]:
        ledger = Ledger("sqlite://")
        toolkit = RetentionToolkit(advisor=self._advisor, customers=self._frame, ledger=ledger)
        if (reading := self._reading) is None:
            return toolkit, agent_over(toolkit, None)
        prompts: dict[str, Any] = {"prompt": reading.prompt, "verify_prompt": reading.verify_prompt}
        return toolkit, agent_over(
            toolkit, reading.client, verifier=reading.verifier, patience=None, **prompts
        )


def _raise_a_hidden_failure() -> None:
    transcript = current_transcript()
    if transcript and transcript.setup_error:
        raise transcript.setup_error
    for exchange in transcript.exchanges if transcript else ():
        if exchange.error:
            raise ProviderError(exchange.error)
