"""Checks what a text says about a customer and an offer, with no language model.

A text is read into tokens. The playbook's words become mentions and numbers become quantities.
The grammar around each then says whether it is stated, denied or only proposed.
"""

from .checker import LONGEST_TEXT, FactChecker, Verdict
from .numerals import read_ordinal
from .phrases import PhraseFinder
from .quantities import MONTHS, Quantity, mark_quantities, months_in, quantities_in
from .tokens import stem, tokens, words
from .vocabulary import Meaning, Mention, Vocabulary

__all__ = [
    "LONGEST_TEXT",
    "MONTHS",
    "FactChecker",
    "Meaning",
    "Mention",
    "PhraseFinder",
    "Quantity",
    "Verdict",
    "Vocabulary",
    "mark_quantities",
    "months_in",
    "quantities_in",
    "read_ordinal",
    "stem",
    "tokens",
    "words",
]
