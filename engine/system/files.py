"""Where carre keeps things between runs, and how it replaces a file without risk to the old one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from platformdirs import user_data_path

from ...catalog import CarreError


def home() -> Path:
    """Give the folder for caches, runs and the ledger, which need not exist yet.

    It is `CARRE_HOME`, or else the nearest `.carre` in or above the working folder, or else
    carre's folder among the user's data.
    """
    if named := os.environ.get("CARRE_HOME"):
        return Path(named).expanduser().absolute()
    above = (folder / ".carre" for folder in (Path.cwd(), *Path.cwd().parents))
    return next(filter(Path.is_dir, above), None) or user_data_path("carre", appauthor=False)


def default_ledger() -> Path:
    """Give the file of the ledger that is used when none is named."""
    return home() / "ledger.db"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path that takes the place of `path` if the block ends without an error."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        raise CarreError(f"Cannot write to {path}: it is not an ordinary file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid4().hex[:8]}.{path.name}")
    try:
        # A file that its owner had made private must not come back readable by everyone.
        scratch.touch(path.stat().st_mode & 0o777 | 0o200 if path.exists() else 0o666)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write a text file whole or not at all."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
