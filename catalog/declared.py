"""What every part of a playbook has in common."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetPydanticSchema,
    StringConstraints,
    WithJsonSchema,
    model_validator,
)

from .errors import CarreError, quote, suggest

Place = tuple[str | int, ...]
"""The keys and list positions that lead to one value of a playbook."""

Text = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1),
    WithJsonSchema({"type": ["string", "number", "boolean"]}),
]


def _one_or_more(schema: Any, handler: Any) -> dict[str, Any]:
    several = handler(schema)
    return {"anyOf": [several["items"], several]}


_Item = TypeVar("_Item")
OneOrMore = Annotated[
    tuple[_Item, ...],
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
    GetPydanticSchema(get_pydantic_json_schema=_one_or_more),
]
"""A list, which may be written without its brackets when it has one item."""


class MistakeError(CarreError):
    """A mistake at a place inside the part that is being validated."""

    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place: Place = place


@contextmanager
def inside(*place: str | int) -> Iterator[None]:
    """Report a mistake made in the block as lying under `place`."""
    try:
        yield
    except MistakeError as mistake:
        mistake.place = (*place, *mistake.place)
        raise


def refuse_repeats(keys: Iterable[str], noun: str, *place: str | int) -> None:
    """Raise at the first item of a list whose key an earlier item has."""
    seen: set[str] = set()
    for position, key in enumerate(keys):
        if key in seen:
            message = f"This repeats an earlier {noun}. Rename or remove one of them."
            raise MistakeError(message, *place, position)
        seen.add(key)


class Declared(BaseModel):
    """A frozen part of a playbook that refuses keys which it does not know."""

    model_config = ConfigDict(
        frozen=True,
        defer_build=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _name_the_likely_key(cls, data: Any) -> Any:
        if isinstance(data, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in data:
                if key not in known:
                    raise MistakeError(f"Unknown key {quote(key)}. {suggest(key, known)}", key)
        return data

    def _require_one_of(self, *names: str) -> None:
        if sum(getattr(self, name) is not None for name in names) != 1:
            keys = ", ".join(name.rstrip("_") for name in names)
            raise MistakeError(f"Give exactly one of: {keys}.")
