"""Each member of staff's token. Only its hash is stored."""

import hashlib
import secrets

import sqlalchemy as sql

from ...catalog import CarreError
from ...catalog.errors import quote
from .ledger import Ledger
from .schema import tokens

_OWNER = sql.select(tokens.c.staff).where(tokens.c.hash == sql.bindparam("hash"))


def new_token() -> str:
    """Make a token with 256 random bits, which is why a plain hash is enough to protect it."""
    return secrets.token_urlsafe(32)


class Staff:
    """Who may use the desk. They are kept beside the ledger, so every server agrees at once."""

    def __init__(self, ledger: Ledger) -> None:
        self._database = ledger.database

    def add(self, name: str) -> str:
        """Give a member of staff a new token, in place of any that they had."""
        if not name.strip() or not name.isprintable():
            raise CarreError(f"{quote(name)} is not a name.")
        token = new_token()
        with self._database.writing() as connection:
            connection.execute(tokens.delete().where(tokens.c.staff == name))
            connection.execute(tokens.insert().values(hash=_hash(token), staff=name))
        return token

    def revoke(self, name: str) -> None:
        """End a token at once."""
        with self._database.writing() as connection:
            if not connection.execute(tokens.delete().where(tokens.c.staff == name)).rowcount:
                raise CarreError(f"Nobody called {quote(name)} has a token.")

    def names(self) -> list[str]:
        """List those who have a token."""
        return sorted(name for (name,) in self._database.fetch(sql.select(tokens.c.staff)))

    def identify(self, token: str) -> str | None:
        """Give the name that a token belongs to."""
        found = self._database.fetch(_OWNER, {"hash": _hash(token)})
        return found[0].staff if found else None


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
