"""Drafts the part of a playbook that comes from start dates, end dates and event tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...catalog import CarreError, Column, Playbook
from ...catalog.history import SNAPSHOT_DATE, EventTable
from ...catalog.spelling import fold_name
from ..history import (
    Log,
    Snapshots,
    Stays,
    days_of,
    derived_columns,
    features_of,
    has_stopped,
    leavers_kept,
    notes_on,
    open_history,
)
from ..tables import Source, code_column, code_target, date_of
from .dating import other_starts
from .hindsight import Lives, is_gone_today
from .inputs import Inputs, screen

_WINDOWS = ((7, 30, 90), (7, 30, 60), (7, 30), (7, 14), (7,))
_MOST_ROWS_A_DATE = 12_000


@dataclass(frozen=True)
class Dated:
    """What a dated export gives."""

    playbook: Playbook
    inputs: Inputs
    rows: pd.DataFrame
    """Snapshots whose horizons do not overlap."""
    as_of: str
    notes: list[str]


def draft_dated(source: Source, outline: Playbook, frame: pd.DataFrame) -> Dated:
    """Choose the columns and event tables that can be known as they were on past dates."""
    history = outline.history
    assert history
    with open_history(source, outline, frame) as export:
        stays, as_of = export.stays, export.as_of
        rows = stays.last_begun(as_of)
        rows = rows[(rows >= 0) & stays.is_sound]
        since, until = stays.since[rows], stays.until[rows]
        first_kept = leavers_kept(stays, as_of)[0]
        lives = Lives(
            as_of - since, np.fmin(until, as_of) - since, until <= as_of, since > first_kept
        )
        used = {outline.id, outline.target.column, history.start, history.end}
        inputs = screen(frame.take(rows).drop(columns=[*used], errors="ignore"), lives.left, lives)

        inputs.doubts.extend(
            f"{name} could be the start too. If a stay begins then, pass --start."
            for name in other_starts(frame, history)
        )

        kept = []
        for log in export.logs:
            fitted = _fitted(log, stays, as_of, history.horizon)
            if isinstance(fitted, str):
                inputs.set_aside[f"the table {log.declared.table}"] = fitted
            else:
                kept.append(replace(log, declared=fitted))
        snapshots, table = _trial(replace(export, logs=kept), inputs)
        if _set_hindsight_aside(snapshots, table, inputs, kept):
            snapshots, table = _trial(replace(export, logs=kept), inputs)
    playbook = snapshots.playbook
    inputs.columns.extend(_distinct(playbook.columns[len(inputs.columns) :], table))
    return Dated(playbook, inputs, table, date_of(as_of), notes_on(snapshots))


def _trial(export: Snapshots, inputs: Inputs) -> tuple[Snapshots, pd.DataFrame]:
    """Make snapshots, a horizon apart, with the inputs so far and all that the logs can give."""
    assert export.playbook.history
    events = tuple(log.declared for log in export.logs)
    history = export.playbook.history.model_copy(update={"events": events})
    derived = derived_columns(history)
    for own in [x for x in inputs.columns if _is_among(x, derived)]:
        inputs.columns.remove(own)
        inputs.set_aside[own.name] = "carre works it out for each date"
    playbook = export.playbook.replaced(history=history, columns=(*inputs.columns, *derived))
    snapshots = replace(export, playbook=playbook)
    days = days_of(snapshots)
    days = [day for day in days if (days[-1] - day) % history.horizon < 3]
    parts = [*snapshots.past(days, [_MOST_ROWS_A_DATE] * len(days))]
    if not parts:
        raise CarreError("Nobody was a customer on the dates that can be learned from.")
    return snapshots, pd.concat(parts, ignore_index=True)


def _set_hindsight_aside(
    snapshots: Snapshots, table: pd.DataFrame, inputs: Inputs, logs: list[Log]
) -> bool:
    """Take out each column, of the customers or of a log, that was written in after the event."""
    then, now = table[table[SNAPSHOT_DATE] == table[SNAPSHOT_DATE].max()], snapshots.current()
    now, left = (
        now[~code_target(now, snapshots.playbook)[0]],
        code_target(then, snapshots.playbook)[0],
    )
    late = {
        x for x in snapshots.playbook.inputs if len(now) and is_gone_today(then[x], left, now[x])
    }
    before, why = (
        len(inputs.set_aside),
        "it marks past leavers and next to nobody today, so it is written in later",
    )
    inputs.set_aside.update({x.name: why for x in inputs.columns if x.name in late})
    inputs.columns[:] = [each for each in inputs.columns if each.name not in late]
    for at, log in enumerate(logs):
        declared = log.declared
        for name in (*declared.kinds, *declared.amounts):
            rest = _without(declared, name)
            only_its = {x.column.name for x in features_of(declared)} - {
                x.column.name for x in features_of(rest)
            }
            if only_its & late:
                inputs.set_aside[f"{name} of {declared.table}"] = why
                logs[at] = replace(log, declared=_without(logs[at].declared, name))
    return len(inputs.set_aside) > before


def _without(log: EventTable, column: str) -> EventTable:
    kinds = {name: levels for name, levels in log.kinds.items() if name != column}
    return log.model_copy(
        update={"kinds": kinds, "amounts": tuple(x for x in log.amounts if x != column)}
    )


def _fitted(log: Log, stays: Stays, as_of: int, horizon: int) -> EventTable | str:
    """Give a log the longest windows that its length allows, or say why it is of no use."""
    span = log.span
    if has_stopped(span, as_of):
        return f"it stops on {date_of(span.last)}, so it says nothing of today"
    until, has_events = stays.until[stays.last_rows], log.has_events
    gone, here = has_events[(until > span.first + 30) & (until <= as_of)], has_events[until > as_of]
    if len(gone) >= 20 and gone.mean() < here.mean() / 20:
        return "it gives the answer away: the rows of those who left are gone from it"
    if len(here) >= 20 and here.mean() < gone.mean() / 20 and gone.mean() > 0.5:
        return "it gives the answer away: it has rows only for those who left"
    room = as_of - horizon - span.first + span.gap
    # Leave a horizon to judge the model on, if any windows can.
    for spare in (horizon + 30, 0):
        for windows in _WINDOWS[: 3 if spare else None]:
            if windows[-1] + spare <= room:
                long_enough = tuple(x for x in windows if x >= min(span.gap - 1, windows[-1]))
                return log.declared.model_copy(update={"windows": long_enough})
    return (
        f"it begins on {date_of(span.first)}, too late to see who left in the {horizon} days after"
    )


def _is_among(column: Column, others: Sequence[Column]) -> bool:
    return fold_name(column.name) in {fold_name(each.name) for each in others}


def _distinct(columns: Sequence[Column], table: pd.DataFrame) -> list[Column]:
    """Leave out a column that never varies, or that repeats an earlier one."""
    by_values: dict[bytes, Column] = {}
    for column in (each for each in columns if table[each.name].nunique() > 1):
        by_values.setdefault(code_column(column, table[column.name]).values.tobytes(), column)
    return [*by_values.values()]
