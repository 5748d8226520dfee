"""Finds the columns whose values are far from those that a model learned from."""

from collections.abc import Iterator

import numpy as np

from ...catalog import Category, Column, Playbook
from ...catalog.columns import Values
from ..tables import Customers
from .spreads import Spread

_FEWEST_ROWS = 10
# High enough to pass a file of only new customers, or only risky ones, most of the time.
_FAR = 0.6
_MOST_OUTSIDE = 0.1
_MANY_ROWS, _UNEVEN = 200, 1.3


def drift(playbook: Playbook, spreads: dict[str, Spread], customers: Customers) -> list[str]:
    """Describe each column that has drifted."""
    return _thin_logs(playbook, spreads, customers) + [
        f"{name} {finding}"
        for name, column in playbook.inputs.items()
        for finding in _findings(column, spreads[name], customers[name])
    ]


def _thin_logs(playbook: Playbook, spreads: dict[str, Spread], customers: Customers) -> list[str]:
    """Find an event table with far more or fewer rows for each customer than it had."""
    found = []
    for log in playbook.history.events if playbook.history else ():
        if (name := log.column_for(f"{max(log.windows)}d")) in spreads and len(
            customers[name]
        ) >= _MANY_ROWS:
            then, now = (
                np.dot(spreads[name].points, spreads[name].shares),
                np.nanmean(customers[name]),
            )
            if then >= 1 and not 1 / _UNEVEN < now / then < _UNEVEN:
                found.append(
                    f"{name} averages {now:.1f}, against {then:.1f} in training. Is {log.table} "
                    "cut short, or are some of its rows there twice?"
                )
    return found


def _findings(column: Column, then: Spread, values: Values) -> Iterator[str]:
    known = values[column.known(values)]
    if values.size >= _FEWEST_ROWS and (blank := 1 - known.size / values.size) - then.blank > _FAR:
        yield f"is blank or faulty in {blank:.0%} of rows, against {then.blank:.0%} in training."
    if known.size and then.blank < 1:
        compare = _level_gap if isinstance(column, Category) else _number_gap
        yield from compare(column, then, known)


def _level_gap(column: Column, then: Spread, codes: Values) -> Iterator[str]:
    size = max(codes.max(), int(then.points[-1])) + 1
    now = np.bincount(codes, minlength=size) / codes.size
    before = np.bincount(np.array(then.points, int), then.shares, size)
    if codes.size >= _FEWEST_ROWS and abs(now - before).sum() / 2 > _FAR:
        at = int((now - before).argmax())
        yield f"is {column.show(at)} in {now[at]:.0%} of rows, against {before[at]:.0%} before."


def _number_gap(column: Column, then: Spread, numbers: Values) -> Iterator[str]:
    points, shares = np.array(then.points), np.array(then.shares)
    edges = np.unique([*points, np.nextafter(points[0], -np.inf)])
    gaps = (
        np.sort(numbers).searchsorted(edges, "right") / numbers.size
        - (points <= edges[:, None]) @ shares
    )
    outside = (numbers < points[0] - then.range) | (numbers > points[-1] + then.range)
    if outside.mean() > _MOST_OUTSIDE or (numbers.size >= _FEWEST_ROWS and abs(gaps).max() > _FAR):
        now, before = column.show(numbers.mean()), column.show(float(points @ shares))
        yield f"averages {now}, against about {before} in training. Is the unit the same?"
