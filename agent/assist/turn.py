"""One turn of the chat, from what staff typed to the reply."""

import logging
import time
from collections.abc import Mapping
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage
from langchain_core.tools import BaseTool

from ...catalog import CarreError
from ...engine.deciding import Line
from ...engine.desk import Call, Calling, Desk
from ...engine.ledger import LedgerError
from ...engine.tables import id_key
from ...tools.staff import staff_name
from ..messages import as_message, lines_of, this_turn
from ..reader import Reader, Step, typed_ids
from .commands import obey
from .replies import framed
from .steps import Steps

_LOG = logging.getLogger("carre")
_MAY_BE_REWORDED = {"get_customer", "diagnose", "simulate"}
_SHOW_THE_OFFER = {"recommend_offers", "explain_offer"}


class Turn:
    """The turn so far. Each method gives the next message, and leaves `call` as it then is."""

    def __init__(
        self, state: Mapping[str, Any], desk: Desk, tools: Mapping[str, BaseTool], reader: Reader
    ) -> None:
        self._desk, self._tools, self._reader = desk, tools, reader
        self._calling = Calling(desk, staff_name())
        self.typed, own, self.results = this_turn(state["messages"])
        so_far = [each.response_metadata for each in own]
        self.began: float = next((x["began"] for x in so_far if "began" in x), time.time())
        self._notes = [Line(**x) for each in so_far for x in each.get("notes", ())]
        self.call = _call_in(state)
        self._at_first = next((x["at_first"] for x in so_far if "at_first" in x), self._in_hand)
        self.answered_by = next(
            (x["answered_by"] for x in so_far[::-1] if "answered_by" in x), None
        )

    def command(self) -> AIMessage | None:
        """Obey `confirm`, `discard` or `undo`."""
        try:
            done = obey(self.typed, self.call, self._desk, self._calling)
        except CarreError as error:
            return self.reply([_for_staff(error)])
        if done is None:
            return None
        self.call, lines = done
        return self.reply(lines)

    def read(self, why: str | None = None) -> AIMessage:
        """Have the built-in reader answer, and say `why` if it stands in for a model."""
        self.answered_by = "reader"
        if why:
            self._notes.append(Line(text=f"The built-in reader answered, as {why}.", kind="aside"))
        try:
            reading = self._reader.read(self.typed, self.call)
        except CarreError as error:
            return self.reply([_for_staff(error)])
        self._notes += [Line(text=reading.reply)] if reading.reply else []
        return self._take(reading.steps, None)

    def follow(self, steps: list[Step]) -> AIMessage:
        """Take the steps that a model has asked for."""
        self.answered_by = "model"
        return self._take(steps, typed_ids(self.typed))

    @property
    def is_for_code(self) -> bool:
        """Whether the results so far end the turn: a pitch, a list, a proposal or a refusal."""
        own = (each for each in self.results if each.name in self._tools)
        ends_it = any(each.name not in _MAY_BE_REWORDED or each.status == "error" for each in own)
        return bool(self.results) and (ends_it or self.answered_by == "reader")

    def in_a_models_words(self, text: str) -> AIMessage:
        """End the turn with checked words, between code's heading and its warnings."""
        self.answered_by = "model"
        own = lines_of([each for each in self.results if each.name in self._tools])
        kept = [each for each in own if each.kind in {"heading", "warning"}]
        if not kept and self.call.customer_id:
            warnings = self._desk.advise(self.call.customer_id).warnings
            kept = [Line(text=each, kind="warning") for each in warnings]
        return self.reply([*kept, Line(text=f"Model: {text}", kind="model")])

    def without_a_models_words(self, why: str) -> AIMessage:
        """End the turn with carre's own words for the results, and say why."""
        self._notes.append(Line(text=f"These are carre's own words, as {why}.", kind="aside"))
        own = any(each.name in self._tools for each in self.results)
        message = self.reply(
            None if own else [Line(text=f"{x.name}: {x.text[:500]}") for x in self.results]
        )
        message.response_metadata["wording"] = "replaced"
        return message

    def reply(self, body: list[Line] | None = None) -> AIMessage:
        """End the turn with some lines, or else with the results of carre's tools."""
        own = [each for each in self.results if each.name in self._tools]
        lines = lines_of(own) if body is None else body
        shown = [x for x in own if x.status != "error" and (x.artifact or {}).get("lines")]
        about_them = [
            x.name for x in shown if x.artifact.get("customer_id") == self.call.customer_id
        ]
        options = {
            "is_named": bool(about_them),
            "is_offer_new": self._in_hand != self._at_first and not _SHOW_THE_OFFER & {*about_them},
        }
        asides = [each for each in self._notes if each.kind == "aside"]
        notes = [each for each in self._notes if each not in asides]
        if self.answered_by == "model":
            asides.insert(0, Line(text="Read by the model.", kind="aside"))
        try:
            lines = framed(notes + lines, self.call, self._desk, self._calling, **options)
        except CarreError as error:
            lines = [*notes, *lines, _for_staff(error)]
        details = {"call": self.call.model_dump(mode="json"), "answered_by": self.answered_by}
        return as_message([*dict.fromkeys(lines + asides)], **details)

    @property
    def _in_hand(self) -> list[str | None]:
        return [self.call.customer_id, self.call.offer]

    def _take(self, given: list[Step], typed: set[str] | None) -> AIMessage:
        def may_turn_to(customer_id: str) -> bool:
            return typed is None or id_key(customer_id) in typed

        steps = Steps(self._desk, self._calling, self._tools, self.call, may_turn_to)
        try:
            steps.take(given)
        except LedgerError as error:
            return self.reply([_for_staff(error)])
        self.call, self._notes = steps.call, self._notes + steps.notes
        if not steps.kept:
            return self.reply()
        calls = [{"id": f"call_{uuid4().hex[:24]}", "type": "tool_call"} | x for x in steps.kept]
        notes = [each.model_dump() for each in self._notes]
        details = {
            "notes": notes,
            "at_first": self._at_first,
            "began": self.began,
            "answered_by": self.answered_by,
        }
        return AIMessage("", tool_calls=calls, response_metadata=details)


def _call_in(state: Mapping[str, Any]) -> Call:
    """Give the call from the state or, where only the messages were passed back, from those."""
    kept = (each.response_metadata.get("call") for each in reversed(state["messages"]))
    return Call.model_validate(state.get("call") or next(filter(None, kept), {}))


def _for_staff(error: CarreError) -> Line:
    if isinstance(error, LedgerError):
        _LOG.error("%s", error)
        return Line(text=error.for_staff, kind="warning")
    return Line(text=str(error))
