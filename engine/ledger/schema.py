"""The ledger's tables, and opening a database that holds them."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import sqlalchemy as sql
from pydantic import AfterValidator
from sqlalchemy.event import listens_for
from sqlalchemy.exc import ArgumentError, IntegrityError

from ...catalog import CarreError

VERSION = 1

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
    sql.Column("key", sql.Text, nullable=False, unique=True),
    sql.Column("at", sql.DateTime(timezone=True), nullable=False, index=True),
    sql.Column("staff", sql.Text, nullable=False),
    sql.Column("advisor", sql.Text, nullable=False),
    sql.Column("customer_id", sql.Text, nullable=False, index=True),
    sql.Column("action", sql.Text, nullable=False),
    sql.Column("family", sql.Text, nullable=False),
    sql.Column("whole_family", sql.Boolean, nullable=False),
    sql.Column("outcome", sql.Text, nullable=False),
    sql.Column("undoes", sql.ForeignKey("carre_outcomes.id")),
)
campaigns = sql.Table(
    "carre_campaigns",
    metadata,
    sql.Column("id", sql.Text, primary_key=True),
    sql.Column("at", sql.DateTime(timezone=True), nullable=False),
    sql.Column("ends", sql.DateTime(timezone=True), nullable=False),
    sql.Column("staff", sql.Text, nullable=False),
)
assignments = sql.Table(
    "carre_assignments",
    metadata,
    sql.Column("customer_id", sql.Text, primary_key=True),
    sql.Column("campaign", sql.ForeignKey("carre_campaigns.id"), primary_key=True),
    sql.Column("arm", sql.Text, nullable=False),
    sql.Column("action", sql.Text, nullable=False),
    sql.Column("score", sql.Float, nullable=False),
)
barred = sql.Table(
    "carre_do_not_contact",
    metadata,
    sql.Column("key", sql.Text, primary_key=True),
    sql.Column("at", sql.DateTime(timezone=True), nullable=False),
)
tokens = sql.Table(
    "carre_tokens",
    metadata,
    sql.Column("hash", sql.Text, primary_key=True),
    sql.Column("staff", sql.Text, nullable=False),
)

_REFUSAL = "The ledger is append-only"
_APPEND_ONLY = {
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
_TAKE_TURNS = {"sqlite": "BEGIN IMMEDIATE", "postgresql": "SELECT pg_advisory_xact_lock(2609)"}


class LedgerError(CarreError):
    """A ledger that cannot be reached, or is damaged."""


def connect(url: str) -> sql.Engine:
    """Open a ledger, creating its tables if the database has none."""
    try:
        engine = _engine(sql.make_url(url))
    except ArgumentError:
        raise CarreError(
            "A ledger's URL looks like sqlite:///ledger.db or postgresql://..."
        ) from None
    except ImportError as error:
        raise CarreError('For PostgreSQL, install the driver: pip install ".[postgres]"') from error

    @listens_for(engine, "handle_error")
    def explain(context: Any) -> None:
        if not context.is_pre_ping and not isinstance(context.sqlalchemy_exception, IntegrityError):
            raise LedgerError(f"Cannot use the ledger {engine.url}: {context.original_exception}")

    try:
        with in_turn(engine) as connection:
            _prepare(connection)
    except CarreError:
        engine.dispose()
        raise
    except UnicodeDecodeError:
        engine.dispose()
        raise LedgerError(f"The ledger {engine.url} is damaged. Restore it.") from None
    return engine


@contextmanager
def in_turn(engine: sql.Engine) -> Iterator[sql.Connection]:
    """Give a transaction that no other one from here overlaps, on any server."""
    with engine.begin() as connection:
        connection.exec_driver_sql(_TAKE_TURNS[engine.name])
        yield connection


def fetch(engine: sql.Engine, query: sql.Executable) -> list[Any]:
    """Give a query's rows."""
    with engine.connect() as connection:
        return [*connection.execute(query)]


def _engine(url: sql.URL) -> sql.Engine:
    if url.get_backend_name() == "postgresql":
        driver = "postgresql+psycopg" if url.drivername == "postgresql" else url.drivername
        return sql.create_engine(url.set(drivername=driver), pool_pre_ping=True)
    if url.get_backend_name() != "sqlite":
        raise CarreError("A ledger is kept in SQLite or PostgreSQL.")
    if url.database not in {None, "", ":memory:"}:
        Path(url.database or "").parent.mkdir(parents=True, exist_ok=True)
    # One connection serves all threads in turn, as SQLite has one writer anyway.
    pool = {"poolclass": sql.QueuePool, "pool_size": 1, "max_overflow": 0}
    engine = sql.create_engine(
        url, connect_args={"timeout": 30, "check_same_thread": False}, **pool
    )

    @listens_for(engine, "connect")
    def make_durable(connection: Any, _record: Any) -> None:
        connection.execute("PRAGMA synchronous = FULL")

    return engine


def _prepare(connection: sql.Connection) -> None:
    is_new = not sql.inspect(connection).has_table(versions.name)
    if not is_new and connection.scalar(versions.select().where(versions.c.version > VERSION)):
        raise CarreError(
            f"The ledger {connection.engine.url} is from a newer carre. Upgrade carre."
        )
    metadata.create_all(connection)
    if is_new:
        for statement in _APPEND_ONLY[connection.engine.name]:
            connection.exec_driver_sql(statement)
        connection.execute(versions.insert().values(version=VERSION))
