"""One row of the ledger, and the query that gives it."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import sqlalchemy as sql
from pydantic import BaseModel

from ..tables import hash_texts, id_key
from .arrays import Rows
from .schema import OF_AN_OFFER, Moment, Outcome, assignments, campaigns, outcomes

IS_CROSSOVER = sql.and_(
    outcomes.c.outcome.in_(OF_AN_OFFER),
    sql.exists().where(
        assignments.c.person == outcomes.c.person,
        # As expressions, these cannot tempt the database to scan a whole control group.
        assignments.c.arm + "" == "control",
        assignments.c.campaign + "" == campaigns.c.id,
        outcomes.c.at.between(campaigns.c.at, campaigns.c.ends),
        sql.func.coalesce(campaigns.c.business == outcomes.c.business, sql.true()),
    ),
).label("crossover")


class Entry(BaseModel, frozen=True):
    """One row of the ledger."""

    id: int
    at: Moment
    staff: str
    advisor: str | None
    """The playbook's name and the advisor's fingerprint."""
    customer_id: str
    action: str | None
    """The offer that was accepted or declined."""
    family: str | None
    whole_family: bool
    """The customer refused every offer of this family."""
    outcome: Outcome | Literal["undone"]
    undoes: int | None
    crossover: bool = False
    """The customer was in the control group of a running campaign."""
    business: str | None
    """None for a row that holds for every business."""
    concern: str | None = None
    """What the caller said was wrong."""
    asked_to_leave: bool | None = None
    """Whether they asked to leave. None for a row that did not come from a call."""


def standing_entries(entries: Sequence[Entry]) -> list[Entry]:
    """Give those of one business's entries that were neither corrected nor undone."""
    rows = Rows(
        kinds=entries,
        kind=np.arange(len(entries)),
        person=hash_texts([id_key(entry.customer_id) for entry in entries]),
        id=np.array([entry.undoes or entry.id for entry in entries], np.int64),
        at=np.array([entry.at.replace(tzinfo=None) for entry in entries], "datetime64[us]"),
        spelling=None,
    )
    return [entries[at] for at in rows.standing().kind]
