"""Works out which values of the target mean leaving, or asks."""

from collections.abc import Sequence

import pandas as pd

from ...catalog import CarreError, Category
from ...catalog.columns import Target
from ...catalog.errors import list_some, quote
from ...catalog.spelling import fold, synonyms
from .lexicon import FILLER, LEAVING, NEGATION, STAYING, STILL_HERE, words
from .survey import fold_levels

_MOST_VALUES = 12


def find_target(header: str, cells: pd.Series, positive: Sequence[str]) -> Target:
    """Split the target's values by `positive` or, without it, by what they and the header say."""
    levels = sorted(fold_levels(cells)[1].values(), key=fold)
    listed = list_some(map(quote, levels))
    if not levels:
        raise CarreError(f"No row has a value under {header}.")
    if len(levels) == 1 and cells.hasnans:
        raise CarreError(
            f"{header} holds only {listed} and blanks. A blank is unknown: fill them in."
        )
    if len(levels) < 2:
        raise CarreError(
            f"{header} holds only {listed}. It needs some who left and some who stayed."
        )
    if len(levels) > _MOST_VALUES:
        raise CarreError(
            f"{header} has {len(levels):,} values, which are no dates that carre can read. "
            "Name the column that says who left, or when."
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
    answers = {level: _answer(level) for level in levels}
    if None not in answers.values():
        yes_means_left = _asks_about_leaving(header)
        return {level for level, answer in answers.items() if answer == yes_means_left}
    says = {level: _says_leaving(words(level)) for level in levels}
    says |= {x: False for x in levels if says[x] is None and STILL_HERE.search(words(x))}
    if None not in says.values() or (len(levels) == 2 and True in says.values()):
        return {level for level in levels if says[level]}
    return set()


def _answer(level: str) -> bool | None:
    spellings = synonyms({"t": "true", "f": "false"}.get(said := words(level), said))
    return "yes" in spellings if spellings and not level.startswith("-") else None


def _asks_about_leaving(header: str) -> bool | None:
    """Read a header only if it is one word for the outcome: "renewal declined" is not "renewed"."""
    said = " ".join(FILLER.sub(" ", words(header)).split())
    is_one_word = len(NEGATION.sub("", said).split()) == 1 and "=" not in header
    return _says_leaving(said) if is_one_word else None


def _says_leaving(said: str) -> bool | None:
    rest = NEGATION.sub("", said)
    leaves, stays = bool(LEAVING.search(rest)), bool(STAYING.search(rest))
    is_muddled = {"no", "not", "non", "never"} & {*rest.split()}
    return None if leaves == stays or is_muddled else leaves == (rest == said)
