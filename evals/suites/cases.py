"""Files of labelled cases: which of them are for a playbook, and which split each is in."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from pydantic import BaseModel, ValidationError

from ...catalog import CarreError, Playbook
from ...catalog.spelling import fold, join_words
from ...engine import read_table
from ...engine.tables import TextFile, find_header, require_headers
from ..harness import Case, Split
from ..harness.running import fingerprint

BUILT_IN = Path(__file__).parent.parent / "cases"
"""Model-labelled cases about the rows of IBM's two tables."""

ONE_HELD_OUT_IN = 3


class Labelled(BaseModel, frozen=True, coerce_numbers_to_str=True):
    """What a case of any kind may say of itself."""

    playbook: str | None = None
    split: Split | None = None
    skip: bool = False


_Labelled = TypeVar("_Labelled", bound=Labelled)


def lines_of(path: Path) -> list[str]:
    """Give a text file's lines."""
    try:
        return TextFile(path).read().replace("\r\n", "\n").split("\n")
    except (CarreError, OSError, UnicodeError) as error:
        raise CarreError(f"Cannot read {path}: {error}") from error


def read_lines(path: Path, kind: type[_Labelled], playbook: Playbook) -> dict[int, _Labelled]:
    """Read a case a line of JSON, by the line's number."""
    lines = dict(enumerate(lines_of(path), start=1))
    found = {n: _checked(path, n, kind, line) for n, line in lines.items() if line.strip()}
    return _for_playbook(path, found, playbook)


def read_rows(path: Path, kind: type[_Labelled], playbook: Playbook) -> dict[int, _Labelled]:
    """Read a case a row of any table, by the row's number."""
    if path.suffix.lower() == ".jsonl":
        return read_lines(path, kind, playbook)
    table = read_table(path)
    require_headers(table.columns, [x for x, y in kind.model_fields.items() if y.is_required()])
    headers = {name: find_header(table.columns, name) for name in kind.model_fields}
    found = {}
    for number, row in enumerate(table.to_dict("records"), start=1):
        cells = {name: row[header] for name, header in headers.items() if header}
        cells = {name: None if _is_blank(cell) else cell for name, cell in cells.items()}
        known = {
            x: y for x, y in cells.items() if y is not None or kind.model_fields[x].is_required()
        }
        found[number] = _checked(path, number, kind, known)
    return _for_playbook(path, found, playbook)


def in_split(cases: Sequence[Case], split: Split | None) -> list[Case]:
    """Give one split, or all. A case stays in its split whatever others are added."""

    def split_of(case: Case) -> Split:
        is_held_out = int(fingerprint(case.given), 16) % ONE_HELD_OUT_IN == 0
        return case.split or ("heldout" if is_held_out else "dev")

    return [each for each in cases if split in {None, split_of(each)}]


def _is_blank(cell: Any) -> bool:
    return not cell.strip() if isinstance(cell, str) else pd.isna(cell) is True


def _checked(
    path: Path, number: int, kind: type[_Labelled], given: str | Mapping[str, Any]
) -> _Labelled:
    try:
        return (kind.model_validate_json if isinstance(given, str) else kind.model_validate)(given)  # pyright: ignore[reportArgumentType]
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"{each}: " for each in first["loc"] if isinstance(each, str))
        raise CarreError(f"Case {number} of {path}: {place}{first['msg']}.") from None


def _for_playbook(
    path: Path, found: dict[int, _Labelled], playbook: Playbook
) -> dict[int, _Labelled]:
    """Of a file that names several playbooks, keep one's cases."""
    found = {number: each for number, each in found.items() if not each.skip}
    if not found:
        raise CarreError(f"{path} has no cases.")
    named = {fold(each.playbook) for each in found.values() if each.playbook}
    if len(named) < 2:
        return found
    own = fold(playbook.name).removesuffix("-paper")
    if own not in named:
        raise CarreError(
            f"{path} has cases for {join_words(sorted(named))}, and none for {playbook.name}."
        )
    return {number: x for number, x in found.items() if fold(x.playbook or own) == own}
