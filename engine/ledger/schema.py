"""The ledger's tables, in the current format."""

import re
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, get_args

import sqlalchemy as sql
from pydantic import AfterValidator

from ...catalog.spelling import fold

VERSION = 2

Outcome = Literal["accepted", "declined", "left", "no_answer", "opted_out", "opted_in"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
OF_AN_OFFER = ("accepted", "declined")
OF_CONSENT = ("opted_out", "opted_in")
UNDONE = "undone"

Businesses = str | Collection[str] | None
"""Whose rows to read, besides those that hold for all. None means everyone's."""

Moment = Annotated[
    datetime, AfterValidator(lambda at: at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC))
]
"""A time in UTC. SQLite gives one back without its zone."""

metadata = sql.MetaData()
versions = sql.Table("carre_schema", metadata, sql.Column("version", sql.Integer, primary_key=True))
outcomes = sql.Table(
    "carre_outcomes",
    metadata,
    sql.Column("id", sql.Integer, primary_key=True),
    sql.Column("key", sql.Text, unique=True),
    sql.Column("at", sql.DateTime(timezone=True), nullable=False),
    sql.Column("staff", sql.Text, nullable=False),
    sql.Column("advisor", sql.Text),
    sql.Column("customer_id", sql.Text, nullable=False),
    sql.Column("action", sql.Text),
    sql.Column("family", sql.Text),
    sql.Column("whole_family", sql.Boolean, nullable=False),
    sql.Column("outcome", sql.Text, nullable=False),
    sql.Column("undoes", sql.ForeignKey("carre_outcomes.id")),
    sql.Column("business", sql.Text),
    # The key of `customer_id`.
    sql.Column("person", sql.Text, nullable=False, index=True),
    # An opt-out from format 1, which kept the id only without its punctuation.
    sql.Column("squashed", sql.Boolean, nullable=False),
    sql.Column("concern", sql.Text),
    sql.Column("asked_to_leave", sql.Boolean),
)
KIND = ("business", "outcome", "action", "family", "whole_family", "squashed")
"""The columns that many outcomes have in common."""

# A whole ledger is read from this index alone, already grouped by kind.
sql.Index(
    "ix_carre_outcomes_kind", *(outcomes.c[x] for x in (*KIND, "at", "person", "undoes", "id"))
)

campaigns = sql.Table(
    "carre_campaigns",
    metadata,
    sql.Column("id", sql.Text, primary_key=True),
    sql.Column("at", sql.DateTime(timezone=True), nullable=False),
    sql.Column("ends", sql.DateTime(timezone=True), nullable=False),
    sql.Column("staff", sql.Text, nullable=False),
    sql.Column("business", sql.Text),
)
assignments = sql.Table(
    "carre_assignments",
    metadata,
    sql.Column("customer_id", sql.Text, primary_key=True),
    sql.Column("campaign", sql.ForeignKey("carre_campaigns.id"), primary_key=True),
    sql.Column("arm", sql.Text, nullable=False),
    sql.Column("action", sql.Text, nullable=False),
    sql.Column("score", sql.Float, nullable=False),
    sql.Column("person", sql.Text, nullable=False, index=True),
    sql.Index("ix_carre_assignments_kind", "campaign", "arm", "action", "person"),
)
plans = sql.Table(
    "carre_plans",
    metadata,
    sql.Column("campaign", sql.ForeignKey("carre_campaigns.id"), primary_key=True),
    # The members' rows of the plan, as Parquet.
    sql.Column("rows", sql.LargeBinary, nullable=False),
)
tokens = sql.Table(
    "carre_tokens",
    metadata,
    sql.Column("hash", sql.Text, primary_key=True),
    sql.Column("staff", sql.Text, nullable=False),
)
calls = sql.Table(
    "carre_calls",
    metadata,
    sql.Column("holder", sql.Text, primary_key=True),
    sql.Column("version", sql.Integer, nullable=False),
    sql.Column("at", sql.DateTime(timezone=True), nullable=False, index=True),
    sql.Column("call", sql.Text, nullable=False),
)
leases = sql.Table(
    "carre_leases",
    metadata,
    sql.Column("business", sql.Text, primary_key=True),
    sql.Column("customer_id", sql.Text, primary_key=True),
    sql.Column("holder", sql.Text, primary_key=True),
    sql.Column("staff", sql.Text, nullable=False),
    sql.Column("until", sql.DateTime(timezone=True), nullable=False),
    sql.Column("cause", sql.Text, nullable=False),
    sql.Column("concern", sql.Text),
)
turns = sql.Table(
    "carre_turns",
    metadata,
    sql.Column("id", sql.Text, primary_key=True),
    sql.Column("at", sql.DateTime(timezone=True), nullable=False, index=True),
    sql.Column("business", sql.Text, nullable=False),
    sql.Column("holder", sql.Text, nullable=False, index=True),
    sql.Column("is_marked", sql.Boolean, nullable=False),
    sql.Column("turn", sql.Text, nullable=False),
)

_REFUSAL = "The ledger is append-only"
APPEND_ONLY = {
    "sqlite": [
        f"CREATE TRIGGER carre_no_{verb} BEFORE {verb} ON carre_outcomes "
        f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
        for verb in ("update", "delete")
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION carre_refuse() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN RAISE EXCEPTION '{_REFUSAL}'; END $$",
        "CREATE TRIGGER carre_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON carre_outcomes "
        "EXECUTE FUNCTION carre_refuse()",
    ],
}
"""The statements that have each kind of database refuse to change an outcome."""


def business_of(advisor: str) -> str | None:
    """Give the business of a row that names only its advisor: a playbook's name, and a hash."""
    named = re.fullmatch(r"(?s)(.+) [0-9a-f]{12}", advisor)
    return fold(named[1]) if named else None


def names_of(business: Businesses) -> list[str] | None:
    """Give the names that rows are kept under."""
    if business is None:
        return None
    return [*map(fold, [business] if isinstance(business, str) else business)]


def holds_for(row: Any, business: Businesses) -> bool:
    """Tell whether a row is a business's own, or holds for all."""
    names = names_of(business)
    return names is None or row.business is None or row.business in names
