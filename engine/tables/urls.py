"""The address of a database, which may hold a secret."""

import re
from pathlib import Path

import sqlalchemy as sql
from sqlalchemy.exc import ArgumentError

from ...catalog import CarreError

_CONNECT_SECONDS = 5


def read_url(given: str) -> sql.URL:
    """Read a URL as people write it. No message repeats it."""
    try:
        # An empty port, as `host:$PORT/` leaves with no PORT, means the usual one.
        url = sql.make_url(re.sub(r"(://[^/?]*[^/?:]):(?=[/?]|$)(?![^?]*@)", r"\1", given, count=1))
    except (ArgumentError, ValueError):
        raise CarreError(
            "A database's URL looks like sqlite:///file.db or postgresql://user@host/database."
        ) from None
    if "@" in (url.host or ""):
        raise CarreError("In a database's URL, write an @ in the password as %40.")
    if url.drivername in {"postgres", "postgresql"}:
        url = url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "postgresql":
        url = url.set(query={"connect_timeout": str(_CONNECT_SECONDS), **url.query})
    return url


def file_of(url: sql.URL) -> Path | None:
    """Give the file of a SQLite database that has one."""
    is_file = url.get_backend_name() == "sqlite" and url.database not in {None, "", ":memory:"}
    return Path(url.database or "").absolute() if is_file else None


def name_of(url: sql.URL) -> str:
    """Say where a database is, without any part of the URL that could hold a secret."""
    if (kind := url.get_backend_name()) == "sqlite":
        return str(file_of(url) or "in memory")
    return str(sql.URL.create(kind, host=url.host, port=url.port, database=url.database))
