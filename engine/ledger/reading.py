"""The query that reads outcomes as arrays."""

from collections.abc import Collection
from datetime import UTC, datetime
from functools import cache
from typing import Any

import sqlalchemy as sql

from .arrays import Rows, grouped, moment_as_text
from .database import Database
from .schema import KIND, OF_AN_OFFER, outcomes

_EVER = datetime(1, 1, 2, tzinfo=UTC)


def read_outcomes(
    database: Database,
    business: str | None,
    *,
    offers_since: datetime = _EVER,
    keys: Collection[str] | None = None,
    spelt: bool = False,
) -> Rows:
    """Read outcomes, undone ones and their undoing included.

    Args:
        database: The ledger's.
        business: Whose to read, with those that hold for all. With None, everyone's.
        offers_since: Acceptances and refusals from before this are left out.
        keys: The keys of the only ids to read about.
        spelt: Whether the ids are wanted as they were written, which is slower.
    """
    query = _query(database.engine.name, business is not None, keys is not None, spelt)
    values = {"business": business, "since": offers_since, "keys": [*(keys or ())]}
    return Rows.of(database.fetch(query, values))


@cache
def _query(dialect: str, by_business: bool, by_keys: bool, spelt: bool) -> sql.Select[Any]:
    columns = {
        "person": outcomes.c.person,
        "id": sql.func.coalesce(outcomes.c.undoes, outcomes.c.id),
        "at": moment_as_text(outcomes.c.at, dialect),
    }
    if spelt:
        columns["spelling"] = outcomes.c.customer_id
    is_recent = outcomes.c.at >= sql.bindparam("since")
    query = grouped([outcomes.c[name] for name in KIND], columns)
    query = query.where(is_recent | outcomes.c.outcome.not_in(OF_AN_OFFER))
    if by_business:
        business = sql.bindparam("business", type_=sql.Text)
        query = query.where(sql.func.coalesce(outcomes.c.business, business) == business)
    if by_keys:
        query = query.where(outcomes.c.person.in_(sql.bindparam("keys", expanding=True)))
    return query
