"""Reads a list of ids, such as opt-outs. None may be lost or misread."""

import re
from pathlib import Path

import pandas as pd

from ...catalog import CarreError
from ...catalog.errors import quote
from ...catalog.spelling import fold_name
from .book import find_header, named_column
from .cells import as_ids, as_text
from .formats import is_delimited, refuse_several_sheets
from .ids import Ids
from .reading import read_table
from .text import TextFile
from .writing import restored

_GROUPED_LINE = r"[0-9]{1,3}(,[0-9]{2,3})*,[0-9]{3}(\.0+)?"
# A header that is not recognised is kept as an id, which matches nobody. The reverse loses someone.
_NAMES_A_COLUMN = re.compile(
    r"(?i)[^\d@.]*\b(id|no|nr|number|customer|client|account|member|employee|user|e-?mail|phone)s?\W*"
)


def read_ids(path: Path, header: str, sheet: str | None = None) -> list[str]:
    """Read the ids under a header, or else a single column of them, which needs no header."""
    cells = _grouped_numbers(path)
    if cells is None:
        refuse_several_sheets(path, sheet)
        frame = read_table(path, expecting=[header], numbers=False, sheet=sheet)
        if frame.shape[1] > 1 or find_header(frame.columns, header) is not None:
            return checked_ids(named_column(frame, header).dropna()).tolist()
        cells = [as_text(frame.columns[0]), *as_ids(frame.iloc[:, 0]).dropna()]
    if _is_header(cells[0], header):
        del cells[0]
    return checked_ids(pd.Series(cells, dtype="str")).tolist()


def checked_ids(cells: pd.Series) -> pd.Series:
    """Give some ids as text, unless it is unclear whose one of them is."""
    ids = restored(as_ids(cells))
    Ids(ids).refuse_lost_digits()
    if (is_in_doubt := ids.str.match(r"[1-9][0-9]{0,2}\.000$")).any():
        either = ids[is_in_doubt].iloc[0]
        raise CarreError(
            f"The id {quote(either)} could be {either[:-4]} or {either.replace('.', '')}. "
            "Write the ids without decimals or separators."
        )
    return ids


def _grouped_numbers(path: Path) -> list[str] | None:
    """Give the lines of a text file whose only commas are those of numbers such as 1,234,567."""
    if not path.is_file() or not is_delimited(path):
        return None
    try:
        lines = pd.Series(TextFile(path).read().splitlines(), dtype="str").str.strip()
    except (CarreError, OSError, UnicodeError):
        # `read_table` says what is wrong.
        return None
    lines = lines[lines != ""]
    has_comma = lines.str.contains(",")
    if not has_comma.any() or not lines[has_comma].str.fullmatch(_GROUPED_LINE).all():
        return None
    if len(lines) == 1 and lines.iloc[0].index(",") == 3:
        raise CarreError(f"{quote(lines.iloc[0])} could be one id or several. Put one on a line.")
    return lines.str.strip('"').tolist()


def _is_header(first: str, header: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", first)
    return fold_name(first) == fold_name(header) or bool(_NAMES_A_COLUMN.fullmatch(words))
