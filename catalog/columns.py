"""The columns of a customer table, and the one that says who left.

The engine holds a column as an array: floats for a number, with NaN for a blank, and positions
in `levels` for a category, with `BLANK` for a blank.
"""

import math
import re
import unicodedata
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from .declared import Declared, MistakeError, OneOrMore, Text, inside, refuse_repeats
from .errors import quote, suggest
from .levers import LevelLever, NumberLever
from .spelling import fold, money, plain_number, synonyms

BLANK = -1
"""The code of a blank category. As an index it picks the last entry of a look-up table."""

MOST_COLUMNS = 500
MOST_LEVELS = 1_000
"""In one column."""
MOST_LEVELS_IN_ALL = 5_000

_CURRENCY_CODE = re.compile("[A-Z]{3}|kr|zł")

Values = NDArray[Any]
"""One column of a table, coded."""


class _Column(Declared):
    name: Text
    """The column's header in the table."""
    label: Text | None = None
    """What staff call it. The header, by default."""
    words: OneOrMore[Text] = ()
    """Other words for it, written as in a `Phrase`."""
    protected: bool = False
    """Keeps the column out of the model, the rules, the offers and every prompt."""

    @property
    def spaced_name(self) -> str:
        """The name with a space between its words."""
        return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", self.name)

    @property
    def title(self) -> str:
        """What to call the column in a sentence."""
        return self.label or self.name


class Category(_Column):
    """A column that holds one of a fixed set of levels."""

    type: Literal["category"]
    levels: Annotated[tuple[Text, ...], Field(min_length=1, max_length=MOST_LEVELS)]
    """Every value that the column may hold."""
    riskiest_first: tuple[Text, ...] = ()
    """Levels in an order that the model must keep. Levels left out are free."""
    lacking: Text | None = None
    """The level that "has no ..." means, where that is not a level called No."""
    says: dict[Text, Text] = {}
    """How a level completes the sentence "This customer ..."."""
    lever: LevelLever | None = None
    """How it may be changed to keep someone. Without this it is frozen."""

    @model_validator(mode="after")
    def _check_levels(self) -> Self:
        refuse_repeats(map(fold, self.levels), "level", "levels")
        refuse_repeats(map(fold, self.riskiest_first), "level", "riskiest_first")
        for position, level in enumerate(self.riskiest_first):
            with inside("riskiest_first", position):
                self.code(level)
        with inside("lacking"):
            self.code(self.lacking or self.levels[0])
        for level in self.says:
            with inside("says", level):
                self.code(level)
        with inside("lever"):
            moves = (*self.lever.along, *self.lever.to) if self.lever else ()
            refuse_repeats((str(self.code(level)) for level in moves), "level")
        return self

    @cached_property
    def _codes(self) -> dict[str, int]:
        exact = {fold(level): code for code, level in enumerate(self.levels)}
        # On a scale such as 0, 1, 2, the word "yes" names no level.
        is_scale = len(self.levels) > 2 and all(key.isdigit() for key in exact)
        loose = {word: code for key, code in exact.items() for word in synonyms(key)}
        return exact if is_scale else loose | exact

    @cached_property
    def _sayings(self) -> dict[int, str]:
        return {self.code(level): words for level, words in self.says.items()}

    def find(self, value: object) -> int | None:
        """Give the code of the level that a value spells, if there is one."""
        return self._codes.get(fold(value))

    def code(self, level: str) -> int:
        """Give the code of a level that a playbook names."""
        code = self.find(level)
        if code is None:
            hint = suggest(level, self.levels)
            raise MistakeError(f"{quote(level)} is not a level of {self.name}. {hint}")
        return code

    def known(self, values: Any) -> Any:
        """Tell which coded values are not blank."""
        return values != BLANK

    def decode(self, value: float) -> str:
        """Give a coded value as a table would hold it."""
        return self.levels[int(value)]

    def show(self, value: float) -> str:
        """Word a coded value."""
        return self.decode(value)

    def word(self, value: str | float | None) -> str:
        """Word a value as `decode` gave it."""
        return "not known" if value is None else str(value)

    def state(self, value: float) -> str:
        """Complete the sentence "This customer ..." with a coded value."""
        return self._sayings.get(int(value)) or f"has {self.title} “{self.show(value)}”"


class Number(_Column):
    """A column that holds a quantity."""

    type: Literal["number"]
    unit: Text | None = None
    """A currency sign or code, `%`, or a noun in the singular such as `month`."""
    minimum: float | None = None
    """The least value that can be right."""
    maximum: float | None = None
    """The greatest value that can be right."""
    whole: bool = False
    """Refuses fractions."""
    direction: Literal["raises", "lowers"] | None = None
    """What a greater value may do to the risk. The model must keep to it."""
    says: Text | None = None
    """How the column completes the sentence "This customer ...", around `{value}`."""
    zero: Text | None = None
    """Words for a value of 0, such as "less than a month"."""
    lever: NumberLever | None = None
    """How it may be changed to keep someone. Without this it is frozen."""

    @model_validator(mode="after")
    def _check_limits_and_words(self) -> Self:
        if self.limits[0] > self.limits[1]:
            raise MistakeError("The maximum is below the minimum. Swap them.", "maximum")
        if self.says and "{value}" not in self.says:
            raise MistakeError("Put {value} where the number belongs.", "says")
        if self.lever and not self.lever.up_to and math.isinf(self.lever_end):
            raise MistakeError("The lever has no end. Give it 'up_to' or 'until'.", "lever")
        return self

    @property
    def lever_end(self) -> float:
        """The value that the lever cannot go beyond, which may be infinite."""
        assert self.lever is not None
        low, high = self.limits
        end = high if self.lever.stride > 0 else low
        return end if self.lever.until is None else min(max(self.lever.until, low), high)

    @property
    def decimals(self) -> int:
        """How many decimals a value is shown with, at most."""
        return 0 if self.whole else 2 if self.is_money else 4

    @property
    def limits(self) -> tuple[float, float]:
        """The least and greatest values allowed, infinite where none is declared."""
        return (
            -math.inf if self.minimum is None else self.minimum,
            math.inf if self.maximum is None else self.maximum,
        )

    @property
    def is_monthly(self) -> bool:
        """Whether its label speaks of a month, as that of a monthly charge does."""
        return "month" in self.title.lower()

    @property
    def is_money(self) -> bool:
        """Whether the unit is a currency."""
        unit = self.unit or " "
        return unicodedata.category(unit[-1]) == "Sc" or bool(_CURRENCY_CODE.fullmatch(unit))

    def code(self, number: str) -> float:
        """Give the value of a number that a playbook names."""
        try:
            value = float(number)
        except ValueError:
            value = math.nan
        if not self.allows(value):
            raise MistakeError(f"{quote(number)} is not {self.expected}, as {self.name} must be.")
        return value

    @property
    def expected(self) -> str:
        """What a value must be, in words."""
        bounds = {"at least": self.minimum, "at most": self.maximum}
        limits = [f"{words} {plain_number(at)}" for words, at in bounds.items() if at is not None]
        kind = "a whole number" if self.whole else "a number"
        return f"{kind} of {' and '.join(limits)}" if limits else kind

    def allows(self, values: Any) -> Any:
        """Tell which values are finite, within the limits and, if they must be, whole."""
        low, high = self.limits
        allowed = (values >= low) & (values <= high) & (abs(values) < math.inf)
        return allowed & (values == np.floor(values)) if self.whole else allowed

    def known(self, values: Any) -> Any:
        """Tell which coded values are not blank."""
        return ~np.isnan(values)

    def decode(self, value: float) -> float:
        """Give a coded value as a table would hold it."""
        return int(value) if value % 1 == 0 and abs(value) < 1e15 else float(value)

    def show(self, value: float) -> str:
        """Word a value, with its unit."""
        if value == 0 and self.zero:
            return self.zero
        if self.is_money:
            return money(value, self.unit or "", self.decimals)
        number = plain_number(round(value, self.decimals))
        if self.unit in {None, "%"}:
            return number + (self.unit or "")
        return f"{number} {self.unit}{'' if value == 1 else 's'}"

    def word(self, value: str | float | None) -> str:
        """Word a value as `decode` gave it."""
        return "not known" if value is None else self.show(float(value))

    def state(self, value: float) -> str:
        """Complete the sentence "This customer ..." with a value."""
        return (self.says or f"has {self.title} of {{value}}").replace("{value}", self.show(value))


Column = Annotated[Category | Number, Field(discriminator="type")]


class Target(Declared):
    """The column that says who has left."""

    column: Text
    """The column's header in the table."""
    left: OneOrMore[Text] = ()
    """The values that mean the customer left."""
    stayed: OneOrMore[Text] = ()
    """The values that mean the customer stayed."""
    dated: Annotated[bool, Field(exclude_if=lambda dated: not dated)] = False
    """In place of those: it holds the date of leaving, and no date for someone who stayed."""

    @model_validator(mode="after")
    def _check_values(self) -> Self:
        if (bool(self.left), bool(self.stayed)) != (not self.dated, not self.dated):
            raise MistakeError("Give the values under 'left' and 'stayed', or else `dated: true`.")
        if len({*map(fold, self.left + self.stayed)}) < len(self.left + self.stayed):
            raise MistakeError("A value stands twice under left and stayed. Remove one.")
        return self

    @cached_property
    def category(self) -> Category:
        """The target as a category whose first levels are those of `left`."""
        levels = ("a date", "blank") if self.dated else self.left + self.stayed
        return Category(name=self.column, type="category", levels=levels)

    def has_left(self, codes: Any) -> Any:
        """Tell which codes of `category` mean that the customer left."""
        return (codes != BLANK) & (codes < max(len(self.left), 1))
