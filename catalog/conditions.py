"""A test on one column: run on tables, printed in prompts and quoted as evidence."""

import operator
from collections.abc import Callable
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from .columns import BLANK, Category, Column, Values
from .declared import Declared, MistakeError, OneOrMore, Text, inside
from .spelling import join_words, plain_number

_COMPARISONS = {
    "at_least": operator.ge,
    "at_most": operator.le,
    "above": operator.gt,
    "below": operator.lt,
}

_Choices = Annotated[OneOrMore[Text], Field(min_length=1)]


class Condition(Declared):
    """One test on one column. A blank passes neither the test nor its opposite."""

    column: Text
    is_: _Choices | None = Field(default=None, alias="is")
    """The value is this one, or one of these."""
    is_not: _Choices | None = None
    """The value is known, and is none of these."""
    at_least: float | None = None
    at_most: float | None = None
    above: float | None = None
    below: float | None = None

    @model_validator(mode="after")
    def _check_one_test(self) -> Self:
        self._require_one_of("is_", "is_not", *_COMPARISONS)
        return self

    @property
    def _comparison(self) -> tuple[str, float] | None:
        bounds = ((name, getattr(self, name)) for name in _COMPARISONS)
        return next(((name, bound) for name, bound in bounds if bound is not None), None)

    @property
    def bound(self) -> float | None:
        """The number that a value is compared with, if this is a comparison."""
        return self._comparison[1] if self._comparison else None

    def compile(self, column: Column) -> Callable[[Values], NDArray[np.bool_]]:
        """Give the function that runs this test on a coded column."""
        if comparison := self._comparison:
            name, bound = comparison
            if isinstance(column, Category):
                raise MistakeError(f"{column.name} is a category. Use 'is' or 'is_not'.", name)
            return lambda values: _COMPARISONS[name](values, bound)

        wanted = self.is_ is not None
        with inside("is" if wanted else "is_not"):
            choices = [column.code(choice) for choice in self.is_ or self.is_not or ()]
        if isinstance(column, Category):
            passes = np.full(len(column.levels) + 1, not wanted)
            passes[np.array(choices, int)], passes[BLANK] = wanted, False
            return passes.take
        return lambda values: (np.isin(values, choices) == wanted) & column.known(values)

    def __str__(self) -> str:
        """Give the test in words, such as `age is at least 30`."""
        if comparison := self._comparison:
            name, bound = comparison
            return f"{self.column} is {name.replace('_', ' ')} {plain_number(bound)}"
        if self.is_:
            return f"{self.column} is {join_words(self.is_, 'or')}"
        return f"{self.column} is not {join_words(self.is_not or (), 'or')}"

    def in_words(self, column: Column) -> str:
        """Give the same with the column's label in place of its header."""
        return column.title + str(self).removeprefix(self.column)

    def evidence(self, column: Column, value: float) -> str:
        """Give the test in words with the coded value that passed it, unless it names that."""
        return str(self) if len(self.is_ or ()) == 1 else f"{self} ({column.show(value)})"
