"""The one use of protected columns: to check, in totals, how an advisor treats their groups."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pydantic import BaseModel

from ...catalog import NO_ACTION, Category, Column, Playbook
from ..risk import separation
from ..tables import code_column, code_frame, find_header

_SMALLEST_GROUP = 20
_STANDS_IN = 0.8


class GroupTotal(BaseModel, frozen=True):
    """How the rows with one value of a protected column fare."""

    column: str
    group: str
    rows: int
    mean_risk: float
    offer_rate: float


def group_totals(
    frame: pd.DataFrame, prescriptions: pd.DataFrame, playbook: Playbook
) -> list[GroupTotal]:
    """Total prescriptions by protected group, leaving out groups too small to stay anonymous."""
    risk, offered = (
        prescriptions["risk"].to_numpy(),
        (prescriptions["action"] != NO_ACTION).to_numpy(),
    )
    return [
        GroupTotal(
            column=name,
            group=group,
            rows=rows.sum(),
            mean_risk=risk[rows].mean(),
            offer_rate=offered[rows].mean(),
        )
        for name, group, members in _groups(frame, playbook)
        if (rows := members & ~np.isnan(risk)).sum() >= _SMALLEST_GROUP
    ]


def proxies(frame: pd.DataFrame, playbook: Playbook) -> list[str]:
    """Describe each input that can stand in for a protected column."""
    customers, found = code_frame(frame, playbook).customers, {}
    for protected, group, members in _groups(frame, playbook):
        for name, values in customers.items() if members.sum() >= _SMALLEST_GROUP else ():
            score = separation(pd.Series(values), members)
            if score >= max(_STANDS_IN, found.get((name, protected), (0, ""))[0]):
                column, held = playbook.inputs[name], np.unique(values[members])
                how = f"it picks out {group} with a ROC-AUC of {score:.2f}"
                if len(held) == 1 and column.known(held[0]):
                    how = f"it is {column.show(held[0])} in every row of {group}"
                found[name, protected] = score, f"{name} can stand in for {protected}: {how}."
    return [words for _, words in sorted(found.values(), reverse=True)]


def _groups(frame: pd.DataFrame, playbook: Playbook) -> Iterator[tuple[str, str, np.ndarray]]:
    for column in playbook.columns:
        if column.protected and (header := find_header(frame.columns, column.name)) is not None:
            values = code_column(column, frame[header]).values
            yield from ((column.name, *group) for group in _split(column, values))


def _split(column: Column, values: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Split by level, or a number by its quartiles."""
    known = column.known(values)
    if isinstance(column, Category):
        yield from ((level, values == code) for code, level in enumerate(column.levels))
    elif known.any():
        bands = np.quantile(values[known], [0.25, 0.5, 0.75]).searchsorted(values)
        for band in np.unique(bands[known]):
            members = known & (bands == band)
            ends = dict.fromkeys(map(column.show, (values[members].min(), values[members].max())))
            yield " to ".join(ends), members
