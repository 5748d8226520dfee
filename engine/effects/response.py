"""How each arm's effect varies from one customer to another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...catalog import Category, Column, Condition
from ...catalog.columns import Values
from ..risk import Floats, Stored
from ..tables import Customers

_CUTS = np.arange(1, 10) / 10
_RAREST = 0.01


@dataclass(frozen=True, eq=False)
class Response:
    """An effect is the earlier figure, scaled and shifted by the groups that one belongs to.

    The tables have a column per arm, a first row for everyone, and then a row per group.
    """

    groups: list[Condition]
    shifts: Stored
    scales: Stored

    def compile(self, columns: Mapping[str, Column]) -> Callable[[Customers, Floats], Floats]:
        """Give the function from customers, and their earlier figures by arm, to their effects."""
        members = membership(self.groups, columns)

        def effects(customers: Customers, earlier: Floats) -> Floats:
            design = members(customers, len(earlier))
            return earlier * (1 + design @ self.scales) + design @ self.shifts

        return effects


def groups_in(columns: Sequence[Column], customers: Customers) -> list[Condition]:
    """List the groups that might respond differently: each level, and those above each decile."""
    return [group for column in columns for group in _groups(column, customers[column.name])]


def membership(
    groups: Sequence[Condition], columns: Mapping[str, Column]
) -> Callable[[Customers, int], Floats]:
    """Give the function that makes a table with a 1 for everyone, and then for each group."""
    tests = [(group.column, group.compile(columns[group.column])) for group in groups]

    def members(customers: Customers, rows: int) -> Floats:
        return np.array(
            [np.ones(rows, bool), *(test(customers[name]) for name, test in tests)], float
        ).T

    return members


def _groups(column: Column, values: Values) -> Iterator[Condition]:
    known = values[column.known(values)]
    if isinstance(column, Category):
        common = np.flatnonzero(np.bincount(known) > _RAREST * len(values))
        tests = [{"is": column.levels[code]} for code in common[len(common) <= 2 :]]
    else:
        cuts = np.unique(np.quantile(known, _CUTS, method="lower")) if known.size else known
        tests = [{"above": cut} for cut in cuts if cut < known.max()]
    return (Condition.model_validate({"column": column.name, **test}) for test in tests)
