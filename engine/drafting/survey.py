"""Looks at one column of a table that has no playbook yet."""

import re
from dataclasses import dataclass, field
from typing import Self

import pandas as pd

from ...catalog import Category, Column, Number
from ...catalog.spelling import fold, is_blank, synonyms
from ..tables import as_text, code_column
from .lexicon import DATE, words

MOST_DRAFTED_LEVELS = 60

_MOSTLY = 0.9
_STRAYS = 0.01
_GLANCE = 200
_FEW = 10
_WITH_UNIT = re.compile(r"[-+]?[\d.,]+ ?(%|[^\W\d]+?)s?")


@dataclass(frozen=True)
class Survey:
    """A column's cells, read as numbers if they nearly all are, and else as folded text."""

    header: str
    cells: pd.Series
    """With NaN for a blank."""
    spellings: dict[str, str] = field(default_factory=dict)
    """For text, the commonest spelling of each folded value."""
    is_date: bool = False
    unit: str | None = None
    strays: int = 0
    """For numbers, how many cells hold something else."""

    @classmethod
    def of(cls, header: str, given: pd.Series) -> Self:
        """Survey a column."""
        given = given.reset_index(drop=True)
        glance = [as_text(x) for x in given.dropna().head(_GLANCE).tolist() if not is_blank(x)]
        is_date = sum(bool(DATE.match(cell)) for cell in glance) > len(glance) * _MOSTLY
        # A quantity with one decimal can look like a year and a month.
        is_date &= given.dtype.kind != "f" or not any("." in cell for cell in glance)
        distinct = given.nunique()
        unit = _common_unit(glance) if distinct > _FEW else None
        number = Number(name=header or "?", type="number", unit=unit)
        if not is_date and len(code_column(number, pd.Series(glance)).faults) < len(glance) / 2:
            coded = code_column(number, given)
            numbers, strays = pd.Series(coded.values), len(coded.faults)
            # Among a few values, a common one such as "Unlimited" makes it a category.
            allowed = 1 - _MOSTLY if distinct > MOST_DRAFTED_LEVELS else _STRAYS
            is_exact = numbers.abs().max() < 2**53
            if numbers.nunique() > 2 and strays <= allowed * given.count() and is_exact:
                return cls(header, numbers, unit=unit, strays=strays)
        keys, spellings = fold_levels(given)
        return cls(
            header, given.astype(object).map(as_text, "ignore").map(keys), spellings, is_date
        )

    @property
    def is_number(self) -> bool:
        """Whether the column holds quantities."""
        return self.cells.dtype.kind == "f" and not self.spellings

    @property
    def words(self) -> str:
        """The header as plain words."""
        return words(self.header)

    @property
    def uniqueness(self) -> float:
        """The share of filled cells that differ."""
        return self.cells.nunique() / max(self.cells.count(), 1)

    def declare(self, *, protected: bool = False) -> Column:
        """Give the playbook's entry. It declares no limit, as a training range is not one."""
        about = {"name": self.header, "protected": protected}
        if self.header.isascii() and self.words not in {self.header, ""}:
            about["label"] = self.words
        if self.is_number:
            return Number.model_validate(about | {"type": "number", "unit": self.unit})
        levels = sorted(self.spellings.values(), key=fold)
        return Category.model_validate(about | {"type": "category", "levels": levels})


def fold_levels(cells: pd.Series) -> tuple[dict[str, str], dict[str, str]]:
    """Give the key that each spelling stands for, and the commonest spelling of each key.

    `None` is a level beside other words, and `NA` beside other codes in capitals. Beside numbers,
    or yes and no, each is a blank.
    """
    counts = cells.dropna().astype(object).map(as_text).value_counts().sort_index()
    spelt = [*map(str, counts.sort_values(ascending=False, kind="stable").index)]
    keys = {cell: fold(cell) for cell in spelt if not is_blank(cell)}
    if all(synonyms(key) or key in {"t", "f"} for key in keys.values()):
        keys = {cell: max(synonyms(key), default=key) for cell, key in keys.items()}
    elif not any(key[:1].isdigit() and key[-1].isdigit() for key in keys.values()):
        is_coded = all(cell.isupper() and len(cell) > 1 for cell in keys)
        keys |= {
            cell: fold(cell)
            for cell in spelt
            if fold(cell) == "none" or (cell == "NA" and is_coded)
        }
    spellings: dict[str, str] = {}
    for cell, key in keys.items():
        spellings.setdefault(key, " ".join(cell.split()))
    return keys, spellings


def _common_unit(cells: list[str]) -> str | None:
    units = [match[1] for cell in cells if (match := _WITH_UNIT.fullmatch(cell))]
    return units[0] if len({*units}) == 1 and len(units) > len(cells) * _MOSTLY else None
