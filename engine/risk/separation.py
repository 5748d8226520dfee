"""How well one column, on its own, tells two groups of rows apart."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_BINS = 20
_FOLDS = 5


def separation(cells: pd.Series, flagged: NDArray[np.bool_]) -> float:
    """Give the ROC-AUC of guessing each row from others with a like value, blank being a value."""
    if flagged.all() or not flagged.any():
        return 0.5
    if pd.api.types.is_numeric_dtype(cells) and cells.nunique() > _BINS:
        cells = pd.Series(np.ceil(cells.rank(pct=True) * _BINS))
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    folds = np.random.default_rng(0).integers(_FOLDS, size=len(codes))
    rows, hits = np.zeros((2, _FOLDS, len(distinct)))
    np.add.at(rows, (folds, codes), 1)
    np.add.at(hits, (folds, codes), flagged)
    # Each fold is guessed from the others, with one average row added to every bin.
    rates = (hits.sum(axis=0) - hits + flagged.mean()) / (rows.sum(axis=0) - rows + 1)
    ranks = pd.Series(rates[folds, codes]).rank().to_numpy()
    return float((ranks[flagged].mean() - (flagged.sum() + 1) / 2) / (~flagged).sum())
