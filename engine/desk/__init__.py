"""The retention desk: an advisor, its customers by id, and the calls that staff take."""

from importlib import import_module
from typing import TYPE_CHECKING

from .call_list import Order
from .desk import CustomerSource, Desk
from .hosts import CALLERS_LOOP, asking_once
from .learning import learn_from_ledger
from .pitch import Pitch

if TYPE_CHECKING:
    from .call import Call, Proposal
    from .calling import Calling, ConflictError
    from .journal import Journal, KeptTurn
    from .results import Results, tally_calls
    from .team import Seat
    from .words import concern_lines, word_entry, word_outcome, wrap_up_note

# These need the ledger's libraries, which a command that shows one card may do without.
_ON_FIRST_USE = {
    **dict.fromkeys(["Call", "Proposal"], ".call"),
    **dict.fromkeys(["Calling", "ConflictError"], ".calling"),
    **dict.fromkeys(["Journal", "KeptTurn"], ".journal"),
    **dict.fromkeys(["Results", "tally_calls"], ".results"),
    "Seat": ".team",
    **dict.fromkeys(["concern_lines", "word_entry", "word_outcome", "wrap_up_note"], ".words"),
}

__all__ = [
    "CALLERS_LOOP",
    "Call",
    "Calling",
    "ConflictError",
    "CustomerSource",
    "Desk",
    "Journal",
    "KeptTurn",
    "Order",
    "Pitch",
    "Proposal",
    "Results",
    "Seat",
    "asking_once",
    "concern_lines",
    "learn_from_ledger",
    "tally_calls",
    "word_entry",
    "word_outcome",
    "wrap_up_note",
]


def __getattr__(name: str) -> object:
    """Import a slow name when it is first used."""
    if name not in _ON_FIRST_USE:
        raise AttributeError(name)
    return getattr(import_module(_ON_FIRST_USE[name], __name__), name)
