"""The query that reads outcomes as arrays."""

from collections.abc import Collection
from datetime import UTC, datetime
from functools import cache
from typing import Any

import sqlalchemy as sql

from .arrays import Rows, grouped, moment_as_text
from .database import Database
from .schema import KIND, OF_AN_OFFER, Businesses, names_of, outcomes

_EVER = datetime(1, 1, 2, tzinfo=UTC)


def read_outcomes(
    database: Database,
    business: Businesses,
    *,
    offers_since: datetime = _EVER,
    keys: Collection[str] | None = None,
    spelt: bool = False,
    detailed: bool = False,
) -> Rows:
    """Read outcomes, undone ones and their undoing included.

    Args:
        database: The ledger's.
        business: Whose to read, with those that hold for all. With None, everyone's.
        offers_since: Acceptances and refusals from before this are left out.
        keys: The keys of the only ids to read about.
        spelt: Whether the ids are wanted as they were written, which is slower.
        detailed: Whether each kind is to have `concern`, `asked_to_leave` and `is_from_a_desk`.
    """
    query = _query(database.engine.name, business is not None, keys is not None, spelt, detailed)
    values = {"business": names_of(business), "since": offers_since, "keys": [*(keys or ())]}
    return Rows.of(database.fetch(query, values))


@cache
def _query(
    dialect: str, by_business: bool, by_keys: bool, spelt: bool, detailed: bool
) -> sql.Select[Any]:
    columns = {
        "person": outcomes.c.person,
        "id": sql.func.coalesce(outcomes.c.undoes, outcomes.c.id),
        "at": moment_as_text(outcomes.c.at, dialect),
    }
    if spelt:
        columns["spelling"] = outcomes.c.customer_id
    is_recent = outcomes.c.at >= sql.bindparam("since")
    by: list[Any] = [outcomes.c[name] for name in KIND]
    if detailed:
        is_from_a_desk = outcomes.c.advisor.is_not(None).label("is_from_a_desk")
        by += [outcomes.c.concern, outcomes.c.asked_to_leave, is_from_a_desk]
    query = grouped(by, columns)
    query = query.where(is_recent | outcomes.c.outcome.not_in(OF_AN_OFFER))
    if by_business:
        # As an expression, it leaves the database to read the index in the order of its groups.
        names = sql.bindparam("business", expanding=True)
        query = query.where(sql.func.coalesce(outcomes.c.business.in_(names), sql.true()))
    if by_keys:
        query = query.where(outcomes.c.person.in_(sql.bindparam("keys", expanding=True)))
    return query
