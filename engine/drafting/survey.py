"""Looks at one column of a table that has no playbook yet."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ...catalog import Category, Column, Number
from ...catalog.spelling import fold, is_blank, synonyms
from ..tables.cells import as_text, code_column
from .lexicon import DATE, words

_MOSTLY = 0.9
_GLANCE = 200


@dataclass(frozen=True)
class Survey:
    """A column's cells, read as numbers if they nearly all are, and else as folded text."""

    header: str
    cells: pd.Series
    """With NaN for a blank."""
    spellings: dict[str, str]
    """For text, the commonest spelling of each folded value."""
    is_date: bool

    @classmethod
    def of(cls, header: str, given: pd.Series) -> Self:
        """Survey a column."""
        is_date = given.dtype.kind == "M"
        is_typed = given.dtype.kind in "iuf"
        if not is_typed or given.nunique() <= 2:
            given = given.astype(object).map(as_text, na_action="ignore").astype("str")
        known = given.dropna()
        if not is_typed or given.nunique() <= 2:
            counts = known.value_counts()
            known = known[~known.isin([cell for cell in counts.index if is_blank(cell)])]
        glance = known.head(_GLANCE).astype("str")
        is_date |= (
            len(glance) > 0
            and glance.map(lambda cell: bool(DATE.match(str(cell)))).mean() > _MOSTLY
        )

        number = Number(name=header or "?", type="number")
        looks_numeric = (
            len(glance) and np.isfinite(code_column(number, glance).values).mean() > _MOSTLY
        )
        if looks_numeric and known.nunique() > 2 and not is_date:
            return cls(header, pd.Series(code_column(number, given).values), {}, is_date)
        keys, spellings = fold_levels(given)
        return cls(header, given.map(keys).reset_index(drop=True), spellings, is_date)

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
            return Number.model_validate(about | {"type": "number"})
        levels = sorted(self.spellings.values(), key=fold)
        return Category.model_validate(about | {"type": "category", "levels": levels})


def fold_levels(cells: pd.Series) -> tuple[dict[str, str], dict[str, str]]:
    """Give the key that each spelling stands for, and the commonest spelling of each key.

    `None` is a level beside other words, such as offers, but a blank beside numbers or yes and no.
    """
    counts = (
        cells.dropna()
        .map(as_text)
        .value_counts()
        .sort_index()
        .sort_values(ascending=False, kind="stable")
    )
    keys = {str(cell): fold(cell) for cell in counts.index if not is_blank(cell)}
    if all(synonyms(key) or key in {"t", "f"} for key in keys.values()):
        keys = {cell: max(synonyms(key), default=key) for cell, key in keys.items()}
    elif not any(key[:1].isdigit() and key[-1].isdigit() for key in keys.values()):
        keys |= {str(cell): "none" for cell in counts.index if fold(cell) == "none"}
    spellings: dict[str, str] = {}
    for cell, key in keys.items():
        spellings.setdefault(key, " ".join(cell.split()))
    return keys, spellings
