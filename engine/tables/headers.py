"""Tells a table's header, and its row of totals, from the rows around them."""

import re
from collections.abc import Sequence
from typing import Any

from ...catalog.spelling import fold, fold_name

HEAD_ROWS = 50
"""How far down a header is looked for."""

_TOTAL = re.compile(r"((grand |sub)?totals?|sum|average)\W*(\(.*\))?")

Rows = Sequence[Sequence[Any]]


def header_row(rows: Rows, expected: frozenset[str]) -> int:
    """Find the first row that has most expected names, or else is about as full as any."""
    rows = rows[:HEAD_ROWS]
    names = [{*map(fold_name, row)} - {""} for row in rows]
    filled = [sum(bool(str(cell).strip()) for cell in row) for row in rows]
    enough = max(filled) * 2 / 3
    return max(range(len(rows)), key=lambda at: (len(names[at] & expected), filled[at] >= enough))


def is_total(label: object) -> bool:
    """Tell whether the first cell of a row marks it as a sum of the others."""
    return bool(_TOTAL.fullmatch(fold(label)))
