"""SHAP values for a model with no closed form, through the `shap` library's kernel estimator."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import Lock
from warnings import catch_warnings

import numpy as np

from ..tables import Customers, select, size_of
from .model import Floats

LogOdds = Callable[[Customers], Floats]

_COALITIONS_A_COLUMN = 8
_MOST_CELLS = 4_000_000
_SEEDED = Lock()


def estimate_drivers(
    log_odds: LogOdds, customers: Customers, background: Customers
) -> tuple[float, dict[str, Floats]]:
    """Give the background's mean log-odds, and each column's share of a customer's gap from it.

    The explainer is shown one game with a player for each column and an outcome for each
    customer. All are therefore judged on the same coalitions, and a customer's values do not
    depend on who else is in the batch.
    """
    # Its plots, which are not used, warn of changes in matplotlib as they are imported.
    with catch_warnings(action="ignore", category=PendingDeprecationWarning):
        import shap

    width, coalitions = len(customers), _COALITIONS_A_COLUMN * len(customers)
    step = max(_MOST_CELLS // (coalitions * size_of(background) * width), 1)
    values = np.empty((width, size_of(customers)))
    for start in range(0, size_of(customers), step):
        block = slice(start, start + step)
        game = partial(mean_outcomes, log_odds, select(customers, block), background)
        with _fixed_seed():
            explainer = shap.KernelExplainer(game, np.zeros((1, width)))
            found = explainer.shap_values(np.ones(width), nsamples=coalitions, l1_reg=False)
        values[:, block] = np.reshape(found, (width, -1))
    return float(log_odds(background).mean()), dict(zip(customers, values, strict=True))


def mean_outcomes(
    log_odds: LogOdds, customers: Customers, background: Customers, coalitions: Floats
) -> Floats:
    """Give the mean log-odds when each coalition has a customer's values, and the rest vary."""
    mixed = {
        name: np.where(present[:, None, None], values[:, None], background[name]).ravel()
        for (name, values), present in zip(customers.items(), coalitions.T > 0, strict=True)
    }
    return log_odds(mixed).reshape(len(coalitions), size_of(customers), -1).mean(axis=2)


@contextmanager
def _fixed_seed() -> Iterator[None]:
    """Seed NumPy's global generator, the only one that `shap` draws from, and put it back."""
    with _SEEDED:
        state = np.random.get_state()
        np.random.seed(0)
        try:
            yield
        finally:
            np.random.set_state(state)
