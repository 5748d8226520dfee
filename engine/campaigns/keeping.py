"""What a plan carries, so that it can be read whatever becomes of its table and its advisor."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ...catalog import Category, Playbook
from ...catalog.columns import BLANK
from ..advisor import Advisor
from ..deciding import Learned, Simulation, labels_at
from ..risk import Floats
from ..tables import Book, Customers, code_column, dtype, find_header
from .assignment import Assignment

INPUT = "input:"
"""Begins the header of each input, as it was before the draw."""

_DAYS_IN = {"day": 1, "week": 7, "month": 365 / 12, "quarter": 365 / 4, "year": 365}


def kept_for_later(playbook: Playbook, customers: Customers, drawn: Assignment) -> dict[str, Any]:
    """Give the days that a risk covers, each offer's terms, and the members' inputs."""
    is_member = np.zeros(len(drawn.choices), bool)
    is_member[drawn.rows] = True
    terms = labels_at([*map(playbook.terms, playbook.actions)], drawn.choices - 1)
    columns = {"days": _days_covered(playbook), "terms": terms}
    for name, column in playbook.inputs.items():
        if isinstance(column, Category):
            codes = np.where(is_member, customers[name], BLANK)
            columns[INPUT + name] = pd.Categorical.from_codes(codes, pd.Index(column.levels))
        else:
            columns[INPUT + name] = np.where(is_member, customers[name], np.nan)
    return columns


def inputs_in(table: pd.DataFrame, playbook: Playbook) -> Customers | None:
    """Code the inputs that a plan carries, if it carries any. One that is new since is blank."""
    if not any(str(header).startswith(INPUT) for header in table.columns):
        return None
    coded = {}
    for name, column in playbook.inputs.items():
        header = find_header(table.columns, INPUT + name)
        blank = np.full(
            len(table), BLANK if isinstance(column, Category) else np.nan, dtype(column)
        )
        coded[name] = blank if header is None else code_column(column, table[header]).values
    return coded


def earlier_effects(advisor: Advisor, book: Book) -> tuple[Simulation, Floats]:
    """Give the figures for each offer made that the pooled evidence scales and shifts."""
    plain = advisor.having(Learned(advisor.learned.unpooled))
    outcomes = plain.simulation(book)
    return outcomes, outcomes.effects(plain.simulator.acceptance)


def _days_covered(playbook: Playbook) -> float:
    found = re.fullmatch(rf"(?i)(\d+|an?|one) ?({'|'.join(_DAYS_IN)})s?", playbook.period or "")
    if not found:
        return np.nan
    return round((int(found[1]) if found[1].isdigit() else 1) * _DAYS_IN[found[2].lower()])
