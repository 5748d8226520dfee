"""Decides what each column is: the id, an input, protected, or of no use to a model."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..risk.separation import separation
from . import lexicon
from .survey import Survey

MOST_DRAFTED_LEVELS = 60

_UNIQUE = 0.9
_GIVEAWAY = 0.97
# Lower bars for a column whose very name speaks of the outcome, or of a prediction.
_NAMED_GIVEAWAY, _PREDICTED_GIVEAWAY = 0.75, 0.9
_NEXT_TO_NONE = 0.005
_FEWEST_ROWS = 10

Left = NDArray[np.bool_]


def find_id(surveys: Sequence[Survey]) -> Survey | None:
    """Pick the column that best identifies a row: one that is named as an id, if there is one."""
    candidates = [
        each
        for each in surveys
        if each.header
        and each.uniqueness > _UNIQUE
        and each.cells.notna().mean() > _UNIQUE
        and (lexicon.ID.search(each.words) or _is_code(each))
        and not (lexicon.CONTACT.search(each.words) or is_protected(each))
    ]

    def merit(each: Survey) -> tuple[bool, bool]:
        return not lexicon.ROW_COUNTER.search(each.words), bool(lexicon.ID.search(each.words))

    return max(candidates, key=merit, default=None)


def is_protected(survey: Survey) -> bool:
    """Tell whether the header or the values suggest a trait that offers must not depend on."""
    values = {*map(lexicon.words, [*survey.spellings][:MOST_DRAFTED_LEVELS])}
    by_values = values == {"m", "f"} or any(map(lexicon.PROTECTED_VALUE.search, values))
    return by_values or bool(lexicon.PROTECTED.search(survey.words))


def why_set_aside(survey: Survey, left: Left) -> str | None:
    """Say why a model should not be given a column, if it should not."""
    if not survey.header:
        return "it has no header"
    if not survey.cells.count():
        return "it is empty"
    if leak := _why_it_leaks(survey, left):
        return f"it gives the answer away: {leak}"
    if (distinct := survey.cells.nunique()) == 1:
        return "it has only one value"
    if lexicon.CONTACT.search(survey.words) and distinct > _FEWEST_ROWS:
        return "it names a person, or a way to reach them"
    if _is_code(survey) or (lexicon.ID.search(survey.words) and distinct > MOST_DRAFTED_LEVELS):
        return "it is an identifier"
    if lexicon.PLACE.search(survey.words):
        return "it is an exact place, which identifies people and stands in for protected traits"
    if survey.is_date:
        return "it is a date. To use it, add a column that counts the days or months since"
    if not survey.is_number and (distinct > MOST_DRAFTED_LEVELS or survey.uniqueness > 0.5):
        return f"it has {distinct:,} different values, too many to learn from. Group them to use it"
    return None


def _is_code(survey: Survey) -> bool:
    """Tell a serial number or a code, which is different in every row, from a quantity or prose."""
    known = survey.cells.dropna()
    if survey.uniqueness < 0.99 or len(known) < _FEWEST_ROWS or survey.is_date:
        return False
    if not survey.is_number:
        return (
            known.str.fullmatch(r"\S*\d\S*").mean() > _UNIQUE and not known.str.contains("@").any()
        )
    low, high = known.min(), known.max()
    is_dense = high - low < 2 * len(known)
    return not (known % 1).any() and (is_dense or (low >= 1e6 and high < 1.5 * low))


def _why_it_leaks(survey: Survey, left: Left) -> str | None:
    filled = survey.cells.notna().to_numpy()
    if _only_among(filled, left, 0):
        return "it is filled only for those who left"
    if _only_among(~filled, left, 0.2):
        return "it is blank only for those who left"
    if _only_among(filled, ~left, 0.5):
        return "it is filled only for those who stayed"
    usual = survey.cells[~left].mode()
    if len(usual) and _only_among(filled & (survey.cells != usual[0]).to_numpy(), left, 0.3):
        return "it varies only among those who left"
    bar = _PREDICTED_GIVEAWAY if lexicon.PREDICTION.search(survey.words) else _GIVEAWAY
    bar = _NAMED_GIVEAWAY if lexicon.LEAVING.search(survey.words) else bar
    if not _is_code(survey) and (score := separation(survey.cells, left)) >= bar:
        return f"on its own it tells who left with a ROC-AUC of {score:.2f}"
    return None


def _only_among(marked: Left, group: Left, least_share: float) -> bool:
    """Tell whether a mark is on enough of a group, and on next to nobody outside it."""
    inside, outside = marked[group].mean(), marked[~group].mean()
    is_enough = marked[group].sum() >= _FEWEST_ROWS and inside >= least_share
    return is_enough and outside <= _NEXT_TO_NONE * inside * 4
