"""The three words by which staff decide what goes on record. Nothing else in the chat writes."""

from ...catalog import CarreError
from ...engine.deciding import Line
from ...engine.desk import Call, Calling, ConflictError, Desk, word_entry

_SHORT = {"c": "confirm"}


def command_in(typed: str) -> str | None:
    """Give `confirm`, `discard` or `undo`, if a message is that word alone."""
    word = typed.strip().rstrip(".!").lower()
    return word if word in _COMMANDS else _SHORT.get(word)


def obey(typed: str, call: Call, desk: Desk, calling: Calling) -> tuple[Call, list[Line]] | None:
    """Carry out `confirm`, `discard` or `undo`, or give None for any other message."""
    command = _COMMANDS.get(command_in(typed) or "")
    if command is None:
        return None
    try:
        call, said = command(call.changed(waiting=[]), desk, calling)
    except ConflictError as error:
        advice = f"{error} Type confirm again to overrule that, or discard."
        return calling.has_seen(call, error.entry), [Line(text=advice, kind="warning")]
    return call, [Line(text=each, kind="heading") for each in said]


def _confirm(call: Call, desk: Desk, calling: Calling) -> tuple[Call, list[str]]:
    if not call.pending:
        raise CarreError("Nothing is waiting to be confirmed.")
    call, entries = calling.confirm(call)
    return call, [
        f"Recorded{' as a crossover' if each.crossover else ''}: {word_entry(desk.playbook, each)}."
        for each in entries
    ]


def _discard(call: Call, desk: Desk, calling: Calling) -> tuple[Call, list[str]]:
    if not call.pending:
        raise CarreError("Nothing is waiting to be discarded.")
    said = [f"Dropped: {word_entry(desk.playbook, each)}." for each in call.pending]
    return calling.discard(call), said


def _undo(call: Call, desk: Desk, calling: Calling) -> tuple[Call, list[str]]:
    if call.pending:
        said = f"Dropped: {word_entry(desk.playbook, call.pending[-1])}."
        return calling.discard(call, call.pending[-1:]), [said]
    if not call.recorded:
        raise CarreError("Nothing from this call is left to undo.")
    call, entry = calling.undo(call, call.recorded[-1])
    return call, [f"Undone: it is no longer on record that {word_entry(desk.playbook, entry)}."]


_COMMANDS = {"confirm": _confirm, "discard": _discard, "undo": _undo}
