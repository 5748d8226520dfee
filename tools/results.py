"""The shape of each tool's artifact, for clients that want a schema."""

from typing import Any

from pydantic import BaseModel, create_model

from ..engine import Diagnosis, Offer, Recourse, WhatIf
from ..engine.deciding import HeldBack, Line, Placement
from ..engine.ledger import Entry


class _Result(BaseModel, frozen=True):
    lines: list[Line]
    """The answer in words for staff."""


class _AboutOne(BaseModel, frozen=True):
    lines: list[Line]
    customer_id: str | None = None
    already_left: bool | None = False
    held_back: HeldBack | None
    campaign: Placement | None
    warnings: list[str]
    profile: dict[str, str | float | None]


class _Customer(_AboutOne, frozen=True):
    risk: float
    history: list[Entry]


class _Pitch(_AboutOne, frozen=True):
    risk: float
    modelled_risk: float | None
    reason: str
    action: str
    offer: str | None
    offers: list[Offer]
    script: str | None


class _Found(BaseModel, frozen=True):
    action: str
    label: str
    similarity: float


class _Search(_Result, frozen=True):
    offers: list[_Found]


class _List(_Result, frozen=True):
    customers: list[dict[str, Any]]
    matching: int


_PARTS: dict[str, tuple[type[BaseModel], ...]] = {
    "get_customer": (_Customer,),
    "diagnose": (_AboutOne, Diagnosis),
    "search_offers": (_Search,),
    "simulate": (_AboutOne, WhatIf),
    "recommend_offers": (_Pitch,),
    "explain_offer": (_Pitch,),
    "find_path": (_AboutOne, Recourse),
    "list_at_risk": (_List,),
    "record_outcome": (_Result, Entry),
}


def result_schema(tool: str) -> dict[str, Any]:
    """Give the JSON Schema of a tool's artifact. It may hold more than the schema names."""
    model = create_model(f"{tool}_result", __base__=_PARTS[tool])
    return model.model_json_schema(mode="serialization")
