"""Works out which values of the target mean leaving, or asks."""

from collections.abc import Sequence

import pandas as pd

from ...catalog import CarreError, Category
from ...catalog.columns import Target
from ...catalog.errors import list_some, quote
from ...catalog.spelling import fold, synonyms
from .lexicon import LEAVING, NEGATION, STAYING, words
from .survey import fold_levels

_MOST_VALUES = 12


def find_target(header: str, cells: pd.Series, positive: Sequence[str]) -> Target:
    """Split the target's values by `positive` or, without it, by what they and the header say."""
    levels = sorted(fold_levels(cells)[1].values(), key=fold)
    listed = list_some(map(quote, levels)) or "nothing"
    if len(levels) < 2:
        raise CarreError(
            f"{header} holds only {listed}. It needs some who left and some who stayed."
        )
    if len(levels) > _MOST_VALUES:
        raise CarreError(
            f"{header} has {len(levels):,} values. Name the column that says who left."
        )
    if positive:
        category = Category(name=header, type="category", levels=tuple(levels))
        left = {levels[category.code(value)] for value in positive}
    else:
        left = _leaving(header, levels)
    if not 0 < len(left) < len(levels):
        raise CarreError(
            f"Which value of {header} means leaving? It holds {listed}. Pass it as --positive, "
            "once for each if there are several, and leave at least one that means staying."
        )
    stayed = tuple(level for level in levels if level not in left)
    return Target(column=header, left=tuple(sorted(left)), stayed=stayed)


def _leaving(header: str, levels: list[str]) -> set[str]:
    answers = {level: synonyms(level) for level in levels}
    if all(answers.values()):
        meaning = {True: "yes", False: "no", None: ""}[_says_leaving(header)]
        return {level for level, spellings in answers.items() if meaning in spellings}
    says = {level: _says_leaving(level) for level in levels}
    unclear = [level for level in levels if says[level] is None]
    if not unclear or (len(levels) == 2 and True in says.values()):
        return {level for level in levels if says[level]}
    return set()


def _says_leaving(text: str) -> bool | None:
    said = words(text)
    leaves, stays = bool(LEAVING.search(said)), bool(STAYING.search(said))
    return None if leaves == stays else leaves != bool(NEGATION.search(said))
