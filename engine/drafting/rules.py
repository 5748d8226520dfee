"""Drafts reason rules: one after another, the group with the clearest excess of leavers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...catalog import Category, Column, Condition
from ...catalog.columns import Values
from ..risk import Examples
from .lexicon import words

_MOST_RULES = 5
_CUTS = (0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97)
_SMALLEST_SHARE, _SMALLEST_GROUP = 0.02, 20
# Standard errors above the rest. It is high because hundreds of conditions are tried.
_CLEAR = 4.0
_WORTH_A_SECOND_CONDITION = 1.15

Rows = NDArray[np.bool_]


@dataclass(frozen=True)
class _Test:
    condition: Condition
    name: str
    passes: Rows


@dataclass(frozen=True)
class Rule:
    """A drafted reason, and how many of the rows that it takes have left."""

    declared: dict[str, Any]
    rows: int
    left: float


def draft_rules(columns: Sequence[Column], examples: Examples, family: str) -> list[Rule]:
    """Give rules of one or two conditions, in priority order, which `family` answers."""
    tests = [test for each in columns for test in _tests(each, examples.customers[each.name])]
    left, rules = examples.left, []
    remaining = np.ones(len(left), bool)
    while tests and len(rules) < _MOST_RULES:
        excess, first = _best(tests, remaining, remaining, left)
        others = [test for test in tests if test.condition.column != first.condition.column]
        sharper, second = _best(others or tests, remaining & first.passes, remaining, left)
        chosen = [first, second] if sharper > excess * _WORTH_A_SECOND_CONDITION else [first]
        if max(excess, sharper) < _CLEAR:
            break
        taken = np.logical_and.reduce([remaining, *(test.passes for test in chosen)])
        name = " and ".join(test.name for test in chosen)
        name += f", group {len(rules) + 1}" * any(name in x.declared["label"] for x in rules)
        declared = {
            "id": f"{words(name).upper().replace(' ', '_')}_{len(rules) + 1}",
            "label": f"risk linked to {name}",
            "answered_by": family,
            "when": [test.condition.model_dump(mode="json", exclude_none=True) for test in chosen],
        }
        rules.append(Rule(declared, int(taken.sum()), float(left[taken].mean())))
        remaining &= ~taken
    return rules


def _best(tests: list[_Test], within: Rows, remaining: Rows, left: Rows) -> tuple[float, _Test]:
    """Find the test whose rows leave most clearly more often than the remaining ones do."""
    rate, smallest = left[remaining].mean(), max(_SMALLEST_GROUP, _SMALLEST_SHARE * len(left))
    leavers, overall = within & left, left.mean()

    def excess(test: _Test) -> float:
        rows, gone = (np.count_nonzero(test.passes & each) for each in (within, leavers))
        if not smallest <= rows < np.count_nonzero(remaining) or gone <= rows * overall:
            return 0
        return (gone - rows * rate) / np.sqrt(rows * rate * (1 - rate) + 1e-9)

    return max(((excess(test), test) for test in tests), key=lambda scored: scored[0])


def _tests(column: Column, values: Values) -> Iterator[_Test]:
    if isinstance(column, Category):
        asked = [({"is": level}, f"{column.title} {level}") for level in column.levels]
    else:
        cuts = np.nanquantile(values, _CUTS, method="nearest").tolist()
        # Two digits of the cut, or of the span where that is less, as it is for years.
        span = cuts[-1] - cuts[0]
        asked = [
            ({test: cut}, f"{side} {column.title}")
            for cut in sorted(
                {round(cut, 1 - int(np.floor(np.log10(min(abs(cut), span) or 1)))) for cut in cuts}
            )
            for test, side in (("at_most", "low"), ("above", "high"))
        ]
    for test, name in asked:
        condition = Condition.model_validate({"column": column.name, **test})
        yield _Test(condition, name, condition.compile(column)(values))
