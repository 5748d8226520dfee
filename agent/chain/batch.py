"""Has a model word the explanations of a whole table."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pandas as pd

from ...catalog import NO_ACTION
from .graph import PrescriptionChain

_QUEUED = 2_000


def rows_to_word(table: pd.DataFrame) -> np.ndarray:
    """Give the positions that cost a model call: those with an offer."""
    return np.flatnonzero(table["action"] != NO_ACTION)


def reword_table(
    chain: PrescriptionChain,
    frame: pd.DataFrame,
    table: pd.DataFrame,
    *,
    concurrency: int,
    progress: Callable[[int], object],
) -> pd.DataFrame:
    """Give `table`, the prescriptions for `frame`, with a model's checked words for each offer.

    The columns `wording` and `wording_note` are added, to say who wrote each explanation and why.
    """
    wording = np.where(table["problem"].isna(), "built-in", None)  # pyright: ignore
    columns = {
        "explanation": table["explanation"].to_numpy(object, copy=True),
        "wording": wording,
        "wording_note": np.full(len(table), None),
    }
    positions = iter(rows_to_word(table))
    with ThreadPoolExecutor(concurrency) as pool:
        while rows := [*islice(positions, _QUEUED)]:
            worded = pool.map(chain.invoke, frame.iloc[rows].to_dict("records"))
            for row, prescription in zip(rows, worded, strict=True):
                for name, values in columns.items():
                    values[row] = getattr(prescription, name)
                progress(1)
    return table.assign(**{name: pd.array(values, "str") for name, values in columns.items()})
