"""What keeping a customer is worth."""

from collections.abc import Mapping
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from .actions import Amount, Share
from .columns import Values
from .declared import Declared, MistakeError
from .history import TENURE


class Lifetime(Declared):
    """The months that a customer is expected to stay, given how long they have stayed."""

    cap: Annotated[int, Field(ge=1, le=600)] = 36
    """The most months that are counted."""
    discount: Share = 0.1
    """The yearly rate at which later months count for less."""
    leaving: tuple[Share, ...] = ()
    """The share who leave in each month of a stay. The last holds from then on. `fit` fills it."""

    def months(self, tenure: Values) -> Values:
        """Give the discounted months that remain, for each tenure in months."""
        staying, ahead = 1 - np.array(self.leaving or [0.0]), np.arange(self.cap)
        month = np.minimum(np.arange(len(staying))[:, None] + ahead, len(staying) - 1)
        remaining = staying[month].cumprod(axis=1) @ (1 + self.discount) ** (-(ahead + 1) / 12)
        return np.interp(tenure, np.arange(len(staying)), remaining)


class Value(Amount):
    """An amount which, with a `lifetime`, is earned in each month that the customer stays."""

    lifetime: Annotated[Lifetime | None, Field(exclude_if=lambda x: not x)] = None

    @model_validator(mode="after")
    def _check_one_length(self) -> Self:
        if self.lifetime and self.periods != 1:
            raise MistakeError("A lifetime takes the place of 'periods'. Remove one.", "periods")
        return self

    @property
    def columns(self) -> list[str]:
        """The columns that it is worked out from."""
        return [*super().columns, TENURE] if self.lifetime else super().columns

    def of(self, customers: Mapping[str, Values]) -> Values | float:
        """Give the value of coded customers."""
        amount = super().of(customers)
        return amount * self.lifetime.months(customers[TENURE]) if self.lifetime else amount
