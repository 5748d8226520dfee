"""Works out whom each part of a message is about. A mistake costs a proposal, never a record."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from ...engine.desk import Call, Desk
from .ids import Named, find_ids, typed_ids
from .notes import SURE, NoteReader, Reading, Step, step
from .questions import ABOUT_NOBODY
from .refusals import refusal
from .slots import ID_WORD

LONGEST_REQUEST = 1_000

_CLAUSE = re.compile(r"(?i)(?<=[,;.!?])\s+|\s+(?=(?:now|next)\b)")
_JOINED = re.compile(r"(?i)\s*(?:and|&|n|or|vs\.?|versus)\s*")
_MERELY_MENTIONED, _NEW_CALLER = 0.2, 0.75
_MOST_AT_ONCE = 3


class Reader:
    """Reads English with one playbook's words. It is ready, and quick, from when it is made."""

    def __init__(self, desk: Desk, tools: Collection[str]) -> None:
        self._desk, self._noun = desk, desk.playbook.noun
        self._notes = NoteReader(desk.playbook, tools)
        typed_ids("1")
        self._notes.read("wants to leave over the price", Call())

    def read(self, typed: str, call: Call) -> Reading:
        """Say which tools to call."""
        if len(typed) > LONGEST_REQUEST:
            return Reading([], f"That is over {LONGEST_REQUEST:,} characters. Say one short thing.")
        if not typed.strip():
            return Reading([], refusal("smalltalk", self._desk.playbook))
        typed = _spelt_out(typed.strip(), call.last)
        named, doubtful = find_ids(typed, self._desk, call.customer_id)
        if named:
            return self._read_with_ids(typed, named, call)
        steps, reply = self._read_with_no_id(typed, call)
        hints = [f"If {each} is another {self._noun}, type: id {each}" for each in doubtful[:1]]
        return Reading(steps, " ".join(filter(None, [reply, *hints])) or None)

    def _read_with_ids(self, typed: str, named: list[Named], call: Call) -> Reading:
        if call.customer_id and len(named) == 1 and named[0].is_subject < _MERELY_MENTIONED:
            return self._notes.read(_blanked(typed, named), call)
        if len(named) > 1 and _JOINED.fullmatch(typed[named[0].end : named[1].start]):
            steps = self._notes.read(_blanked(typed, named), call, is_new=True).steps
            each = (_about(one.customer_id, steps) for one in named[:_MOST_AT_ONCE])
            # After that, "she" could be any of them.
            return Reading([*(x for some in each for x in some), step("new_caller")])

        subject = max(reversed(named), key=lambda each: each.is_subject).customer_id
        pieces, steps = _pieces(typed, named, call.customer_id), []
        for who, text in pieces:
            steps += _about(who, self._notes.outcomes(text)) if who != subject else []
        own = " ".join(text for who, text in pieces if who == subject) or ID_WORD
        reading = self._notes.read(own, call, is_new=subject != call.customer_id)
        opening = step("turn_to", customer_id=subject)
        return Reading([*steps, opening, *_about(subject, reading.steps)], reading.reply)

    def _read_with_no_id(self, typed: str, call: Call) -> Reading:
        odds = self._notes.report(typed).odds
        if odds["earlier_caller"] > SURE:
            return Reading([], f"Which {self._noun} do you mean? Say it again with their id.")
        if odds["new_caller"] < _NEW_CALLER:
            return self._notes.read(typed, call)
        clauses = _CLAUSE.split(typed)
        are_new = [self._notes.report(clause).says("new_caller") for clause in clauses]
        first = are_new.index(True) if any(are_new) else 0
        before = (
            self._notes.outcomes(" ".join(clauses[:first])) if first and call.customer_id else []
        )
        after = self._notes.read(" ".join(clauses[first:]), call.about(None)).steps
        return Reading(
            [*before, step("new_caller"), *(x for x in after if x["name"] == "recommend_offers")]
        )


def _about(who: str | None, steps: Iterable[Step]) -> list[Step]:
    return [
        each
        if each["name"] in {*ABOUT_NOBODY, "take_back"}
        else step(each["name"], **each["args"], customer_id=who)
        for each in steps
    ]


def _blanked(text: str, named: list[Named], start: int = 0) -> str:
    for each in reversed(named):
        text = f"{text[: each.start - start]}{ID_WORD}{text[each.end - start :]}"
    return text


def _pieces(typed: str, named: list[Named], in_hand: str | None) -> list[tuple[str | None, str]]:
    """Cut a message into clauses, each about the id in it, or else the last one before it."""
    cuts = [0, *(match.end() for match in _CLAUSE.finditer(typed)), len(typed)]
    # Words before the only id are about the last caller only if a new story follows the id.
    ends_with_it = len(named) == 1 and not typed[named[0].end :].strip(" .?!")
    who, pieces = in_hand if in_hand and not ends_with_it else named[0].customer_id, []
    for start, end in pairwise(cuts):
        own = [each for each in named if start <= each.start < end]
        who = max(own, key=lambda each: each.is_subject).customer_id if own else who
        pieces.append((who, _blanked(typed[start:end], own, start)))
    return pieces


def _spelt_out(typed: str, last: Step | None) -> str:
    """Read "and 2000?" after a what-if on one number as another value, if it is near the last."""
    changes = last["args"].get("changes") if last else None
    again = re.fullmatch(r"(?i)(?:and|or|try) (\d{1,5})\W*", typed)
    if again and isinstance(changes, dict) and len(changes) == 1:
        [(name, value)] = changes.items()
        if isinstance(value, float) and value / 2 <= int(again[1]) <= value * 2:
            return f"what if {name} was {again[1]}"
    return typed
