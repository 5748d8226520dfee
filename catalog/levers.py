"""How a column may be changed in the search for what would keep a customer."""

import math
import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, PositiveFloat, model_validator

from .declared import Declared, MistakeError, OneOrMore, Text
from .errors import quote

MOST_LEVERS = 40
MOST_STEPS = 10_000

_SIZE = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)) ?%?")


def _check_size(text: str) -> str:
    if not (match := _SIZE.fullmatch(text)) or not 0 < abs(float(match[1])) < math.inf:
        raise MistakeError(f"{quote(text)} is no size. Write one such as 1, -5 or -3%.")
    return text


_Size = Annotated[Text, AfterValidator(_check_size)]


class _Lever(Declared):
    weight: PositiveFloat = 1
    """How hard the change is to make, beside the other levers."""
    says: Text | None = None
    """The change as an instruction, around `{value}`, and `{now}` if wanted."""

    def word(self, label: str, now: str, value: str) -> str:
        """Word a change."""
        words: dict[str, Any] = {"{now}": now, "{value}": value}
        template = self.says or f"move {label} from {{now}} to {{value}}"
        return re.sub("{now}|{value}", lambda place: words[place[0]], template)


class LevelLever(_Lever):
    """The moves open to a category. Each costs the weight."""

    along: OneOrMore[Text] = ()
    """Levels in order. One may move to any that comes after it."""
    to: OneOrMore[Text] = ()
    """Levels that any level outside this list may move to."""

    @model_validator(mode="after")
    def _check_one_kind(self) -> Self:
        if (len(self.along) > 1) == bool(self.to):
            raise MistakeError("Give either 'along' with two levels or more, or 'to'.")
        return self


class NumberLever(_Lever):
    """The moves open to a number. Each costs the weight times its share of the training range."""

    step: _Size
    """One step, with its sign: an amount, or a percentage of the customer's value."""
    up_to: _Size | None = None
    """The greatest change, in the same terms as `step`."""
    until: float | None = None
    """A value not to go beyond. The column's own limit, by default."""

    @model_validator(mode="after")
    def _check_extent(self) -> Self:
        if self.is_relative != (self.up_to or "").endswith("%"):
            raise MistakeError("A step in percent needs an 'up_to' in percent, and no other does.")
        if self.up_to and not 1 <= self.steps <= MOST_STEPS:
            raise MistakeError(f"This must be from 1 to {MOST_STEPS:,} steps.", "up_to")
        return self

    @property
    def is_relative(self) -> bool:
        """Whether a step is a share of the customer's value."""
        return self.step.endswith("%")

    @property
    def stride(self) -> float:
        """One step, as a signed amount or share."""
        return _amount(self.step)

    @property
    def steps(self) -> int:
        """The most steps that may be taken."""
        if self.up_to is None:
            return MOST_STEPS
        return int(min(abs(_amount(self.up_to) / self.stride) + 1e-9, MOST_STEPS + 1))


def _amount(size: str) -> float:
    return float(size.removesuffix("%")) / (100 if size.endswith("%") else 1)
