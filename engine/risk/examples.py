"""The rows that a model learns from."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import CarreError, Category, Column, Playbook
from ...catalog.columns import BLANK, Values
from ..tables import IDENTITY, Customers, code_frame, code_target, select

FEWEST_OF_A_KIND = 10
"""The fewest leavers, and the fewest stayers, that a model can be fitted on."""

# More rows alike than this are a coincidence of coarse columns, and not copies.
_MOST_COPIES = 50


@dataclass(frozen=True)
class Examples:
    """Trusted customers with a known outcome, and what was wrong with the rows left out."""

    customers: Customers
    left: NDArray[np.bool_]
    problems: dict[int, str] = field(default_factory=dict)
    people: NDArray[Any] | None = None
    """Whose each row is, where a customer may have several."""
    days: NDArray[Any] | None = None
    """Each row's date, if it has one."""

    def select(self, rows: slice | NDArray[Any]) -> "Examples":
        """Give some of the rows."""
        people, days = (None if each is None else each[rows] for each in (self.people, self.days))
        return Examples(select(self.customers, rows), self.left[rows], {}, people, days)

    @property
    def anonymous(self) -> "Examples":
        """The same rows, for a model that will never score them."""
        return replace(self, customers={x: y for x, y in self.customers.items() if x != IDENTITY})

    def sample(self, most: int, seed: int = 0) -> "Examples":
        """Give a random sample, or every row if there are no more than `most`."""
        if len(self.left) <= most:
            return self
        return self.select(np.random.default_rng(seed).choice(len(self.left), most, replace=False))

    @cached_property
    def groups(self) -> NDArray[np.intp]:
        """Number the rows so that those of one customer, or else copies, share a number."""
        if self.people is not None:
            _, first, groups = np.unique(self.people, True, True)
            return first[groups]
        values = pd.DataFrame(dict(self.anonymous.customers))
        hashes = pd.util.hash_pandas_object(values, index=False)
        _, first, groups, sizes = np.unique(hashes.to_numpy(), True, True, True)
        return np.where(sizes[groups] > _MOST_COPIES, np.arange(len(groups)), first[groups])

    def folds(self, count: int, seed: int = 0) -> NDArray[np.intp]:
        """Deal the rows into folds, leavers and stayers evenly, and each group together."""
        first, groups = np.unique(self.groups, return_inverse=True)
        order = np.lexsort([np.random.default_rng(seed).random(len(first)), self.left[first]])
        return (np.argsort(order) % count)[groups]


def examples_from(
    frame: pd.DataFrame,
    playbook: Playbook,
    people: NDArray[Any] | None = None,
    days: NDArray[Any] | None = None,
) -> Examples:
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
    everyone = Examples(book.customers, left, {}, people, days)
    examples = replace(everyone.select(usable), problems=problems)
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


def require_both_outcomes(left: NDArray[np.bool_], target: str) -> None:
    """Refuse too few rows of either outcome."""
    leavers, stayers = np.count_nonzero(left), np.count_nonzero(~left)
    if min(leavers, stayers) < FEWEST_OF_A_KIND:
        raise CarreError(
            f"A model needs at least {FEWEST_OF_A_KIND} rows that left and {FEWEST_OF_A_KIND} that "
            f"stayed, but {target} shows {leavers:,} and {stayers:,}."
        )


def _check_enough(examples: Examples, playbook: Playbook) -> None:
    require_both_outcomes(examples.left, playbook.target.column)
    for action in playbook.actions:
        for change in (
            action.changes if action.assumed_effect is None and not action.combines else ()
        ):
            column, values = playbook.column(change.column), examples.customers[change.column]
            if isinstance(column, Category) and column.code(change.to or "") not in values:
                raise CarreError(
                    f"No row has {column.name} {change.to!r}, so the model cannot tell what "
                    f"{action.id} does. Give it an assumed_effect, or fit on more rows."
                )
