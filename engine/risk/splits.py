"""Chooses which rows a model is judged on, and which it may have learned from."""

from typing import NamedTuple

import numpy as np

from ...catalog import Playbook
from ..tables import Mask, date_of
from .examples import Examples

FOLDS = 5

_MOST_PERIODS = 3
_FEWEST_TO_LEARN_FROM = 30
# With this many leavers, a ROC-AUC is good to about 0.02. Older periods would only make it stale.
_ENOUGH_LEAVERS = 600


class Splits(NamedTuple):
    """Pairs of rows to learn from and rows to score."""

    pairs: list[tuple[Mask, Mask]]
    headline: Mask
    """The rows that the main figures are of."""
    method: str
    is_later: bool
    """Whether the scored rows come from a later period than those learned from."""


def splits_of(playbook: Playbook, examples: Examples, seed: int) -> Splits:
    """Split by date where there is room for that, and else into folds."""
    days, folds = examples.days, examples.folds(FOLDS, seed)
    later = [] if days is None else _later_days(examples, playbook.horizon or 1)
    if days is None or not later:
        together = "the copies of a row" if examples.people is None else "a customer's rows"
        why = "" if days is None else " The history is too short to judge on a later period."
        pairs = [(folds != fold, folds == fold) for fold in range(FOLDS)]
        method = f"Five folds, with {together} in one fold.{why}"
        return Splits(pairs, np.ones(len(folds), bool), method, is_later=False)

    known_by = days + (playbook.horizon or 1)
    leavers = np.cumsum([examples.left[days == day].sum() for day in later])
    recent = later[: leavers.searchsorted(_ENOUGH_LEAVERS) + 1]
    dates = ", ".join(map(date_of, sorted(recent)))
    method = f"Customers on {dates}, scored by a model of only what was known by then."
    if playbook.history:
        pairs = [(known_by <= day, days == day) for day in later]
    else:
        # carre did not make a panel's labels, so one customer's may repeat from row to row.
        method += " It never saw their own rows."
        pairs = [
            ((known_by <= day) & (folds != fold), (days == day) & (folds == fold))
            for day in recent
            for fold in range(FOLDS)
        ]
    return Splits(pairs, np.isin(days, recent), method, is_later=True)


def _later_days(examples: Examples, horizon: int) -> list[float]:
    """Give the latest dates, a horizon apart, before which there was enough to learn from."""
    assert examples.days is not None
    dates, found = np.unique(examples.days), []
    for day in dates[::-1]:
        earlier = examples.left[examples.days + horizon <= day]
        is_enough = min(earlier.sum(), (~earlier).sum()) >= _FEWEST_TO_LEARN_FROM
        # A model of a small part of the history would say little of one fitted on all of it.
        is_like = not found or len(earlier) >= len(examples.left) / 4
        is_mixed = 0 < examples.left[examples.days == day].mean() < 1
        if is_enough and is_like and is_mixed and (not found or day + horizon <= found[-1] + 2):
            found.append(day)
    return found[:_MOST_PERIODS]
