"""Sees that a command replaces only its own kind of output."""

from pathlib import Path
from typing import NamedTuple

from ...catalog import CarreError
from ...engine.tables import only_headers, opener_for, refuse_an_input


class Kind(NamedTuple):
    """A kind of table that carre writes, known by its headers after the first, which is an id."""

    name: str
    always: str
    sometimes: str = ""
    separator: str = " "


PRESCRIPTIONS = Kind(
    "a table of prescriptions",
    "risk reason action risk_drop score evidence explanation problem",
    "already_left wording wording_note arm assigned held_back",
)
PLAN = Kind(
    "a plan",
    "action cost score evidence risk arm probability left_out chances campaign seed",
    "business days terms",
)
EXPORT = Kind(
    "an export of a ledger",
    "at staff advisor customer_id action family whole_family outcome undoes crossover stands",
    "business concern asked_to_leave squashed",
)
ROUTES = Kind(
    "a table of routes", "risk found proven rank cost risk_after rule changes already_left problem"
)


def check(output: Path, kind: Kind, *inputs: Path, force: bool) -> None:
    """Refuse, before any work is done, an output that would take the place of something else."""
    opener_for(output)
    refuse_an_input(output, *inputs)
    if not force and is_filled(output):
        # A table that someone has added a column to is their work, and no longer ours.
        headers, always = {*(only_headers(output) or ())[1:]}, {*kind.always.split()}
        headers = {each for each in headers if not each.startswith("input:")}
        if not always <= headers <= always | {*kind.sometimes.split(kind.separator)}:
            raise in_the_way(output, f"is not {kind.name} as carre writes it")


def is_filled(path: Path) -> bool:
    """Tell whether writing a file would lose anything."""
    return path.is_file() and path.stat().st_size > 0


def in_the_way(path: Path, why: str) -> CarreError:
    """Give the refusal to replace a file."""
    return CarreError(f"{path} exists and {why}. Choose another name, or pass --force.")
