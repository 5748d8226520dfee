"""What can be offered, what it changes and what it costs."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, WithJsonSchema, model_validator

from .columns import Category, Column, Values
from .conditions import Condition
from .declared import Declared, MistakeError, OneOrMore, Text, inside, refuse_repeats
from .spelling import plain_number

NO_ACTION = "NONE"
"""What stands in place of an action's id when no offer should be made."""

MOST_ACTIONS = 10_000
"""In one playbook, variants included."""

_VARIANTS_SCHEMA = {"type": "array", "items": {"type": "object", "required": ["id"]}}

Share = Annotated[float, Field(ge=0, le=1)]


class Change(Declared):
    """What an action does to one column."""

    column: Text
    to: Text | None = None
    """The new level or number."""
    times: NonNegativeFloat | None = None
    """A factor on the number."""
    plus: float | None = None
    """An amount added to the number."""

    @model_validator(mode="after")
    def _check_one_change(self) -> Self:
        self._require_one_of("to", "times", "plus")
        return self

    def compile(self, column: Column) -> Callable[[Values], Values]:
        """Give the function that makes this change to a coded column, within its limits."""
        if self.to is not None:
            with inside("to"):
                new = column.code(self.to)
            return lambda values: np.full_like(values, new)
        if isinstance(column, Category):
            raise MistakeError(f"{column.name} is a category. Give its new level with 'to'.")

        def change(values: Values) -> Values:
            moved = values + self.plus if self.times is None else values * self.times
            return (moved.round() if column.whole else moved).clip(*column.limits)

        return change


class Amount(Declared):
    """Money: a fixed `amount` or a customer's `column`, times `periods` and `share`."""

    amount: NonNegativeFloat | None = None
    column: Text | None = None
    periods: PositiveFloat = 1
    share: NonNegativeFloat = 1

    @model_validator(mode="before")
    @classmethod
    def _read_a_bare_number(cls, data: Any) -> Any:
        return {"amount": data} if isinstance(data, str | int | float) else data

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> dict[str, Any]:
        """Tell editors that a bare number will do."""
        return {"anyOf": [{"type": "number", "minimum": 0}, handler(schema)]}

    @model_validator(mode="after")
    def _check_one_source(self) -> Self:
        self._require_one_of("amount", "column")
        return self

    @property
    def factor(self) -> float:
        """The amount or, if it has a column, what that is multiplied by."""
        return (1 if self.amount is None else self.amount) * self.periods * self.share

    @property
    def columns(self) -> list[str]:
        """The columns that it is worked out from."""
        return [self.column] if self.column else []

    def of(self, customers: Mapping[str, Values]) -> Values | float:
        """Give the amount for coded customers."""
        return customers[self.column] * self.factor if self.column else self.factor


class Price(Amount):
    """What an accepted offer costs the business."""

    recurring: bool = False
    """Paid over time, and so only for customers who stay."""


class Action(Declared):
    """One offer that staff can make."""

    id: Text
    family: Text
    """Groups actions of one kind, such as two lengths of contract."""
    label: Text
    """Completes the sentence "Offer ..."."""
    words: OneOrMore[Text] = ()
    """What staff call it in the chat, written as in a `Phrase`."""
    description: Text | None = None
    """What the offer is. Retrieval reads it."""
    suits: Text | None = None
    """Whom the offer is meant for. Retrieval reads it."""
    benefit: Text | None = None
    """How the offer is thought to help. Retrieval reads it."""
    script: Text | None = None
    """Words to say. `{Name}` is the customer's value, and `{new Name}` the value once changed."""
    eligible: OneOrMore[Condition] = ()
    """Conditions that must all hold."""
    changes: OneOrMore[Change] = ()
    """What accepting does to the customer's row."""
    combines: Annotated[OneOrMore[Text], Field(exclude_if=lambda ids: not ids)] = ()
    """Makes it a bundle of other actions, with their conditions, changes, effects and prices."""
    assumed_effect: Share | None = None
    """The share of the risk that accepting removes, used in place of the model's answer."""
    price: Price | None = None
    """Needed by the `net_value` policy."""
    acceptance: Share | None = None
    """The share of customers who accept. Needed by the `net_value` policy."""
    cost: PositiveFloat | None = None
    """The cost relative to other actions. The `risk_drop` policy penalises it."""
    variants: Annotated[tuple["Action", ...], WithJsonSchema(_VARIANTS_SCHEMA)] = ()
    """Other versions, such as tiers of a discount. Each has an id, and the keys that differ."""

    @model_validator(mode="before")
    @classmethod
    def _hand_keys_down(cls, data: Any) -> Any:
        if not isinstance(data, dict) or not isinstance(data.get("variants"), list | tuple):
            return data
        own = {"id", "words", "variants"}
        shared = {key: value for key, value in data.items() if key not in own}
        variants = [shared | each if isinstance(each, dict) else each for each in data["variants"]]
        return data | {"variants": variants}

    @model_validator(mode="after")
    def _check_variants(self) -> Self:
        for position, variant in enumerate(self.variants):
            if variant.variants or variant.family != self.family:
                message = "A variant keeps its action's family, and has no variants of its own."
                raise MistakeError(message, "variants", position)
        return self

    @model_validator(mode="after")
    def _check_effect(self) -> Self:
        if self.id.upper() == NO_ACTION:
            raise MistakeError(f"{NO_ACTION} stands for no offer. Choose another id.", "id")
        if self.combines and (self.changes or self.assumed_effect is not None):
            raise MistakeError("A bundle does what its parts do, and no more.", "combines")
        if not self.changes and self.assumed_effect is None and not self.combines:
            raise MistakeError("The action does nothing. Give it 'changes' or 'assumed_effect'.")
        refuse_repeats((change.column for change in self.changes), "change's column", "changes")
        return self

    @model_validator(mode="after")
    def _check_stated_percentages(self) -> Self:
        """Staff read these words out, so they must follow an edit to the size of a discount."""
        factors = [change.times for change in self.changes if change.times is not None]
        real = [plain_number(round(abs(1 - factor) * 100, 6)) for factor in factors]
        for key in ("label", "description", "script"):
            stated = re.findall(r"([\d.]+) ?%", getattr(self, key) or "")
            if real and stated and not {*real} & {*stated}:
                message = f"This says {stated[0]}%, but the change is {real[0]}%. Make them agree."
                raise MistakeError(message, key)
        return self

    @property
    def names(self) -> set[str]:
        """What a concern may call it by: its id, its family, or the id of a part."""
        return {self.id, self.family, *self.combines}

    @property
    def document(self) -> str:
        """The action as the text that retrieval embeds and prompts show."""
        fields = {
            "Action": self.id,
            "Description": self.description or self.label,
            "Suits": self.suits,
            "Expected effect": self.benefit,
            "Eligible when": " and ".join(map(str, self.eligible)),
        }
        return "\n".join(f"{name}: {text}" for name, text in fields.items() if text)
