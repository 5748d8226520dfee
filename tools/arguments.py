"""Argument types that show a model the playbook's own actions, reasons, columns and levels.

The choices are in the schema for the model to see. The engine does the checking, since it
forgives letter case and its errors name the nearest valid choice.
"""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from ..catalog import Category, Column, Playbook

MOST_LISTED = 50
_MOST_CHOICES = 100


def customer_id(playbook: Playbook) -> Any:
    """The id of one customer."""
    about = f"The {playbook.noun}'s id, exactly as it was given to you. Never guess one."
    return Annotated[str, Field(description=about, min_length=1, max_length=200)]


def one_of(choices: Iterable[str]) -> Any:
    """Text that should be one of some choices."""
    return Annotated[str, WithJsonSchema({"type": "string", "enum": list(choices)})]


def action(playbook: Playbook) -> Any:
    """The id of an action. A large catalog is not listed: a model gets its ids from results."""
    is_short = len(playbook.actions) <= _MOST_CHOICES
    return one_of(each.id for each in playbook.actions) if is_short else str


def concern(playbook: Playbook) -> Any:
    """What a caller says is wrong."""
    known = "; ".join(f"{each.id} for {each.title}" for each in playbook.concerns)
    ids = f" Or, if it is plainly one of these, its id: {known}." if known else ""
    return optional(str, f"What they complain of, in their own words.{ids}")


def values_by_column(columns: Iterable[Column]) -> Any:
    """Values for some columns."""
    schema = {
        "type": "object",
        "properties": {column.name: _value_schema(column) for column in columns},
        "additionalProperties": False,
    }
    return Annotated[dict[str, str | float | bool | list[str] | None], WithJsonSchema(schema)]


def optional(kind: Any, description: str) -> Any:
    """An argument that may be left out."""
    return Annotated[kind | None, Field(default=None, description=description)]


def count(default: int) -> Any:
    """How many results to give."""
    return Annotated[int, Field(default=default, ge=1, le=MOST_LISTED, description="How many.")]


def _value_schema(column: Column) -> dict[str, Any]:
    if isinstance(column, Category):
        return {"type": "string", "enum": list(column.levels)}
    about = f"{column.title}: {column.expected}, or a step such as '-10%' or '+5'"
    return {"anyOf": [{"type": "number"}, {"type": "string"}], "description": about}
