"""The rows that a model learns from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import CarreError, Category, Column, Playbook
from ...catalog.columns import BLANK, Values
from ..tables.book import Customers, code_frame, code_target, select

FEWEST_OF_A_KIND = 10
"""The fewest leavers, and the fewest stayers, that a model can be fitted on."""


@dataclass(frozen=True)
class Examples:
    """Trusted customers with a known outcome, and what was wrong with the rows left out."""

    customers: Customers
    left: NDArray[np.bool_]
    problems: dict[int, str]


def examples_from(frame: pd.DataFrame, playbook: Playbook) -> Examples:
    """Code a training table, and refuse one that no sound model could come from."""
    book = code_frame(frame, playbook, priced=False)
    left, target = code_target(frame, playbook)
    unknown = np.flatnonzero(target.values == BLANK).tolist()
    problems = dict.fromkeys(unknown, f"{playbook.target.column} is blank")
    problems |= target.faults | book.problems
    if len(problems) > book.size / 2:
        raise CarreError(
            f"{len(problems):,} of {book.size:,} rows cannot be trusted, which is too many to "
            f"fit on the rest. The first: {problems[min(problems)]}."
        )
    usable = np.ones(book.size, bool)
    usable[list(problems)] = False
    examples = Examples(select(book.customers, usable), left[usable], problems)
    _check_enough(examples, playbook)
    return examples


def unseen_values(examples: Examples, playbook: Playbook) -> list[str]:
    """List the columns and levels that no row has, and that a model therefore knows nothing of."""
    unseen = []
    for name, column in playbook.inputs.items():
        values = examples.customers[name]
        if not column.known(values).any():
            unseen.append(f"any {name}")
        elif isinstance(column, Category):
            missing = np.setdiff1d(np.arange(len(column.levels)), values)
            unseen += [f"{name} {column.levels[code]!r}" for code in missing]
    return unseen


def typical(column: Column, values: Values) -> float:
    """Give what stands in for a blank: the commonest level, or the median number."""
    known = values[column.known(values)]
    if not known.size:
        return 0
    return float(np.bincount(known).argmax() if isinstance(column, Category) else np.median(known))


def filled(column: Column, values: Values) -> Values:
    """Put the typical value in place of each blank."""
    return np.where(column.known(values), values, typical(column, values)).astype(values.dtype)


def _check_enough(examples: Examples, playbook: Playbook) -> None:
    leavers = int(examples.left.sum())
    stayers = len(examples.left) - leavers
    if min(leavers, stayers) < FEWEST_OF_A_KIND:
        raise CarreError(
            f"A model needs at least {FEWEST_OF_A_KIND} rows that left and {FEWEST_OF_A_KIND} that "
            f"stayed, but {playbook.target.column} shows {leavers:,} and {stayers:,}."
        )
    for action in playbook.actions:
        for change in action.changes if action.assumed_effect is None else ():
            column, values = playbook.column(change.column), examples.customers[change.column]
            if isinstance(column, Category) and column.code(change.to or "") not in values:
                raise CarreError(
                    f"No row has {column.name} {change.to!r}, so the model cannot tell what "
                    f"{action.id} does. Give it an assumed_effect, or fit on more rows."
                )
