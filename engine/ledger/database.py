"""Opens a ledger's database, and gives connections to read and write with."""

import threading
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pandas as pd
import pyarrow as pa
import sqlalchemy as sql
from sqlalchemy.event import listens_for
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from ...catalog import CarreError
from ..system import default_ledger, file_of, name_of, read_url
from .schema import APPEND_ONLY, VERSION, metadata, versions

BRIEFLY, PATIENTLY = 2, 120
"""Seconds to wait for another writer: with a caller on the line, and for a bulk job."""

_BLOCK_ROWS = 20_000
_BULK_CACHE_KILOBYTES = 200_000
# Any number would do for PostgreSQL's lock, so long as every carre uses the same.
_TAKE_TURNS = {
    "sqlite": ["PRAGMA busy_timeout = {milliseconds}", "BEGIN IMMEDIATE"],
    "postgresql": ["SET LOCAL lock_timeout = {milliseconds}", "SELECT pg_advisory_xact_lock(2609)"],
}


class LedgerError(CarreError):
    """A ledger that is busy, damaged or out of reach. The message is for whoever runs carre."""

    for_staff = "The ledger is busy or out of reach, and nothing was saved. Try again."


class Database:
    """A SQLite or PostgreSQL database that holds a ledger in the current format."""

    def __init__(self, given: str | None, *, create: bool) -> None:
        url = _read_url(given)
        self.name = name_of(url)
        if (path := file_of(url)) and not path.exists():
            self._refuse_a_missing_one(unless=create)
            path.parent.mkdir(parents=True, exist_ok=True)
        self.engine = _sqlite(url) if url.drivername.startswith("sqlite") else _postgresql(url)
        self.close = weakref.finalize(self, self.engine.dispose)
        self._open = threading.local()
        try:
            self.is_new = self._prepare(create)
        except CarreError:
            self.close()
            raise

    def fetch(self, query: sql.Executable, values: Mapping[str, Any] | None = None) -> list[Any]:
        """Give a query's rows. It never waits for a writer."""
        with self._connection() as connection:
            return [*connection.execute(query, values)]

    @contextmanager
    def writing(self, seconds: float = BRIEFLY, *, alone: bool = True) -> Iterator[sql.Connection]:
        """Give a transaction that no other writer overlaps, on any server.

        Whatever this thread reads or writes inside the block is part of it. Without `alone`,
        other writers may overlap it where the database lets them.
        """
        if connection := getattr(self._open, "connection", None):
            yield connection
            return
        with self._connection() as connection, connection.begin():
            for statement in _TAKE_TURNS[self.engine.name][: 2 if alone else 1]:
                connection.exec_driver_sql(statement.format(milliseconds=int(seconds * 1_000)))
            self._open.connection = connection
            try:
                yield connection
            finally:
                self._open.connection = None

    def insert(self, table: sql.Table, rows: pd.DataFrame) -> None:
        """Add many rows, all or none."""
        # SQLAlchemy's handling of each value would double the time that others wait to write.
        is_sqlite, quoted = self.engine.name == "sqlite", self.engine.dialect.identifier_preparer
        names = ", ".join(quoted.quote(table.c[name].name) for name in rows.columns)
        places = ", ".join(["?" if is_sqlite else "%s"] * len(rows.columns))
        statement = f"INSERT INTO {table.name} ({names}) VALUES ({places})"
        if rows.empty:
            return
        with self.writing(PATIENTLY) as connection:
            if is_sqlite:
                connection.exec_driver_sql(f"PRAGMA cache_size = -{_BULK_CACHE_KILOBYTES}")
            for block in pa.Table.from_pandas(rows, preserve_index=False).to_batches(_BLOCK_ROWS):
                columns = (_as_stored(each, has_zones=not is_sqlite) for each in block.columns)
                connection.exec_driver_sql(statement, [*zip(*columns, strict=True)])

    @contextmanager
    def _connection(self) -> Iterator[sql.Connection]:
        if connection := getattr(self._open, "connection", None):
            yield connection
            return
        try:
            with self.engine.connect() as connection:
                yield connection
        except (SQLAlchemyError, UnicodeDecodeError) as error:
            # SQLAlchemy's own message would hold the statement and its customers' ids.
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise LedgerError(f"Cannot use the ledger {self.name}: {cause}") from None

    def _prepare(self, create: bool) -> bool:
        """Bring the tables to the current format, and tell whether there were none."""
        version = self._version()
        if version == VERSION:
            return False
        self._refuse_a_missing_one(unless=create or version is not None)
        if self.engine.name == "sqlite":
            # With a write-ahead log, readers go on while someone writes.
            self.fetch(sql.text("PRAGMA journal_mode = WAL"))
        with self.writing(PATIENTLY) as connection:
            # Another process may have got there first.
            if (version := self._version()) == VERSION:
                return False
            if version == 1:
                from .migration import upgrade_from_1

                upgrade_from_1(connection, self.insert)
            metadata.create_all(connection)
            for statement in APPEND_ONLY[self.engine.name]:
                connection.exec_driver_sql(statement)
            connection.execute(versions.insert().values(version=VERSION))
        return version is None

    def _version(self) -> int | None:
        with self._connection() as connection:
            if not sql.inspect(connection).has_table(versions.name):
                return None
            version = connection.scalar(sql.select(sql.func.max(versions.c.version)))
        if version not in range(1, VERSION + 1):
            raise CarreError(f"The ledger {self.name} is from a newer carre. Upgrade carre.")
        return version

    def _refuse_a_missing_one(self, *, unless: bool) -> None:
        if not unless:
            raise CarreError(
                f"There is no ledger at {self.name}. Check the name: without the right ledger, "
                "opt-outs would be missed."
            )


def _as_stored(column: Any, *, has_zones: bool) -> list[Any]:
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us", "UTC" if has_zones else None)).cast(pa.string())
    return column.to_pandas().to_numpy(object, na_value=None).tolist()


def _read_url(given: str | None) -> sql.URL:
    if not given:
        return sql.URL.create("sqlite", database=str(default_ledger()))
    url = read_url(given, "ledger")
    if url.get_backend_name() not in {"sqlite", "postgresql"}:
        raise CarreError("A ledger is kept in SQLite or PostgreSQL.")
    return url


def _sqlite(url: sql.URL) -> sql.Engine:
    path = file_of(url)
    # A database in memory lives in its one connection, which all threads use in turn.
    pool = {"max_overflow": -1} if path else {"pool_size": 1, "max_overflow": 0}
    engine = sql.create_engine(
        url.set(database=str(path)) if path else url,
        connect_args={"timeout": BRIEFLY, "check_same_thread": False},
        poolclass=sql.QueuePool,
        **pool,
    )

    @listens_for(engine, "connect")
    def make_durable(connection: Any, _record: Any) -> None:
        connection.execute("PRAGMA synchronous = FULL")

    return engine


def _postgresql(url: sql.URL) -> sql.Engine:
    try:
        return sql.create_engine(
            url,
            # A writer who has waited for their turn must see what the one before them wrote.
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
            max_overflow=40,
        )
    except (ImportError, ArgumentError) as error:
        raise CarreError('For PostgreSQL, install the driver: pip install ".[postgres]"') from error
