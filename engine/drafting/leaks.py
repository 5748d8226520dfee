"""Finds the columns that give the answer away, as those filled in after someone left do."""

import numpy as np
from numpy.typing import NDArray

from ..risk import separation
from . import lexicon
from .survey import Survey

Left = NDArray[np.bool_]

SUSPICIOUS = 0.88
"""A ROC-AUC that few honest columns reach on their own."""

_GIVEAWAY = 0.97
# Lower bars for a flag, for a prediction, and for a column whose words speak of the outcome.
_FLAG_GIVEAWAY, _PREDICTED_GIVEAWAY, _NAMED_GIVEAWAY = 0.92, 0.9, 0.75
_FEWEST_ROWS = 10


def why_it_leaks(survey: Survey, left: Left) -> str | None:
    """Say how a column gives the answer away, if it does."""
    cells, filled = survey.cells, survey.cells.notna().to_numpy()
    if _only_among(filled, left, 0):
        return "it is filled only for those who left"
    if _only_among(~filled, left, 0.2):
        return "it is blank only for those who left"
    if _only_among(filled, ~left, 0.5):
        return "it is filled only for those who stayed"
    usual = cells[~left].mode()
    if len(usual) and _only_among(filled & (cells != usual[0]).to_numpy(), left, 0.1, 0.02):
        return "it varies only among those who left"
    if survey.is_number and _only_among((cells != 0).to_numpy(), ~left, 0.6, 0.01):
        return "it is 0 for all who left"
    if (score := separation(cells, left)) >= _bar(survey):
        return f"on its own it tells who left with a ROC-AUC of {score:.2f}"
    return None


def _bar(survey: Survey) -> float:
    levels = map(lexicon.words, survey.spellings if len(survey.spellings) <= 12 else ())
    if lexicon.AFTERWARDS.search(survey.words) or any(map(lexicon.LEAVING.search, levels)):
        # "Active days" is an honest count, where a flag called "active" is the outcome itself.
        is_count = survey.is_number and not lexicon.LEAVING.search(survey.words)
        return _GIVEAWAY if is_count else _NAMED_GIVEAWAY
    if lexicon.PREDICTION.search(survey.words):
        return _PREDICTED_GIVEAWAY
    return _FLAG_GIVEAWAY if survey.cells.nunique() <= 3 else _GIVEAWAY


def _only_among(marked: Left, group: Left, least_share: float, slips: float = 0.05) -> bool:
    """Tell whether a mark is on enough of a group, and on next to nobody outside it."""
    inside, outside = marked[group].mean(), marked[~group].mean()
    is_enough = marked[group].sum() >= _FEWEST_ROWS and inside >= least_share
    return is_enough and outside <= slips * inside
