"""The address of a database, which may hold a secret."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from ...catalog import CarreError

if TYPE_CHECKING:
    from sqlalchemy import URL

_CONNECT_SECONDS = 5


def read_url(given: str, noun: str) -> "URL":
    """Read a URL as people write it. No message repeats it."""
    from sqlalchemy import make_url
    from sqlalchemy.exc import ArgumentError

    try:
        # An empty port, as `host:$PORT/` leaves with no PORT, means the usual one.
        url = make_url(re.sub(r"(://[^/?]*[^/?:]):(?=[/?]|$)(?![^?]*@)", r"\1", given, count=1))
    except (ArgumentError, ValueError):
        raise CarreError(
            f"A {noun}'s URL looks like sqlite:///file.db or postgresql://user@host/database."
        ) from None
    if "@" in (url.host or ""):
        raise CarreError(f"In a {noun}'s URL, write an @ in the password as %40.")
    if url.drivername in {"postgres", "postgresql"}:
        url = url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "postgresql":
        url = url.set(query={"connect_timeout": str(_CONNECT_SECONDS), **url.query})
    return url


def file_of(url: "URL") -> Path | None:
    """Give the file of a SQLite database that has one."""
    is_file = url.get_backend_name() == "sqlite" and url.database not in {None, "", ":memory:"}
    return Path(url.database or "").absolute() if is_file else None


def name_of(url: "URL") -> str:
    """Say where a database is, without any part of the URL that could hold a secret."""
    if (kind := url.get_backend_name()) == "sqlite":
        return str(file_of(url) or "in memory")
    return str(url.create(kind, host=url.host, port=url.port, database=url.database))
