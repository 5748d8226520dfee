"""Finds a source's customer table, and how each of its other tables bears on it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...catalog import CarreError
from ...catalog.errors import list_some, quote, suggest
from ...catalog.history import MOST_KINDS, EventTable, SideTable
from ...catalog.spelling import fold_name
from ..history import rows_of
from ..tables import Source, as_ids, find_header, read_days
from . import lexicon
from .dating import is_dated
from .screening import is_protected
from .survey import Survey

_SAMPLED_A_PART = 5_000
_MOST_AMOUNTS, _MOST_KIND_COLUMNS, _RARE = 3, 2, 0.005


@dataclass(frozen=True)
class Layout:
    """The tables beside the customers'."""

    joins: list[SideTable] = field(default_factory=list)
    events: list[EventTable] = field(default_factory=list)
    set_aside: dict[str, str] = field(default_factory=dict)


def first_parts(source: Source, target: str) -> Iterator[tuple[str, pd.DataFrame | CarreError]]:
    """Give the start of each table, or why it cannot be read."""
    for name in source.names:
        try:
            yield name, next(filter(len, source.parts(name, [target])), pd.DataFrame())
        except CarreError as error:
            yield name, error


def customer_table(heads: dict[str, pd.DataFrame], target: str) -> str:
    """Pick the table that has the target or, if that lists only leavers, the one with everyone."""
    having = {x: head for x, head in heads.items() if find_header(head.columns, target) is not None}
    if not having:
        hint = suggest(target, (str(x) for head in heads.values() for x in head.columns))
        raise CarreError(f"No table has a column {quote(target)}. {hint}")

    def rows_each(head: pd.DataFrame) -> float:
        people = [cells for name, cells in head.items() if _names_people(name)]
        return len(head) / max([each.nunique() for each in people] or [len(head)])

    # Payments and tickets have a status too, and several rows for a customer.
    ranked = sorted(having, key=lambda name: rows_each(having[name]))
    if len(ranked) > 1 and rows_each(having[ranked[1]]) < 1.1 * rows_each(having[ranked[0]]):
        raise CarreError(f"{list_some(ranked)} each have {target}. Name one as TABLE.{target}.")
    head = having[ranked[0]]
    cells = head[find_header(head.columns, target)]
    is_of_leavers = is_dated(cells) and not np.isnan(read_days(cells, in_any_order=True)).any()
    larger = [x for x, each in heads.items() if len(each) > len(head) and rows_each(each) == 1]
    larger = [x for x in larger if any(map(_names_people, heads[x].columns))]
    return max(larger, key=lambda x: heads[x].size) if is_of_leavers and larger else ranked[0]


def find_layout(
    source: Source, heads: dict[str, pd.DataFrame], frame: pd.DataFrame, person: str, target: str
) -> Layout:
    """Sort the other tables into side tables, event tables and those of no use."""
    layout = Layout()
    for name, head in heads.items():
        link = _link(name, head, frame, person)
        if link is None:
            layout.set_aside[name] = "none of its columns holds the customers' ids"
            continue
        ids, dates = head.drop_duplicates()[link.id].dropna(), _dates_in(head, link.id)
        is_everyones = len(ids) > 0.9 * frame[link.matches or person].nunique()
        has_target = find_header(frame.columns, target) is None and target in head
        if ids.is_unique and (is_everyones or has_target or not dates):
            layout.joins.append(link)
        elif dates:
            layout.events.append(_as_events(link, dates[0], _sample(source, link)))
        else:
            layout.set_aside[name] = "it has several rows for a customer, and no date"
    return layout


def _names_people(header: object) -> bool:
    return bool(lexicon.PERSON_ID.search(lexicon.words(header)))


def _link(name: str, head: pd.DataFrame, frame: pd.DataFrame, person: str) -> SideTable | None:
    """Find the column that holds the ids. Small numbers match by chance, so names count too."""

    def is_found(column: str, among: str) -> bool:
        ids = head[column].dropna().drop_duplicates().head(_SAMPLED_A_PART)
        found = np.count_nonzero(rows_of(ids, frame[among]) >= 0)
        return int(found) > min(len(ids), frame[among].nunique()) / 3

    def is_likely(column: str) -> bool:
        is_same = fold_name(column) == fold_name(person) != "id"
        is_text = not as_ids(head[column].dropna().head(100)).str.fullmatch(r"[\d.,-]+").all()
        return is_same or _names_people(column) or _names_people(f"{column} id") or is_text

    columns = [str(each) for each in head.columns if each]
    for column in sorted(filter(is_likely, columns), key=_names_people, reverse=True):
        if is_found(column, person):
            return SideTable(table=name, id=column)
    for column in (
        x for x in columns if lexicon.ID.search(lexicon.words(x)) and fold_name(x) != "id"
    ):
        if (same := find_header(frame.columns, column)) and is_found(column, same):
            return SideTable(table=name, id=column, matches=same)
    own = find_header(columns, "id")
    is_of_people = _names_people(f"{name.rstrip('s')} id") or fold_name(person) == "id"
    return SideTable(table=name, id=own) if own and is_of_people and is_found(own, person) else None


def _dates_in(head: pd.DataFrame, id_column: str) -> list[str]:
    """List the date columns that most rows have, the earliest first: an opening before a close."""
    dates = {
        str(name): read_days(cells.head(_SAMPLED_A_PART), in_any_order=True)
        for name, cells in head.items()
        if name != id_column and is_dated(cells) and not is_protected(Survey(str(name), cells))
    }
    # Seconds since 1970 look like any number, so they are a last resort.
    dates = dates or {
        str(x): read_days(y.head(_SAMPLED_A_PART), in_any_order=True)
        for x, y in head.items()
        if x != id_column and as_ids(y.head(100)).str.fullmatch(r"1\d{9}").all()
    }
    filled = [name for name, days in dates.items() if np.isnan(days).mean() < 0.1]
    return sorted(filled, key=lambda name: np.nanmean(dates[name]))


def _sample(source: Source, link: SideTable) -> pd.DataFrame:
    parts = source.parts(link.table, [link.id])
    return pd.concat(x.sample(min(len(x), _SAMPLED_A_PART), random_state=0) for x in parts)


def _as_events(link: SideTable, date: str, rows: pd.DataFrame) -> EventTable:
    # A second date means that a row changes later, as a ticket gets its status and its rating.
    later = [x for x, cells in rows.items() if x not in {link.id, date} and is_dated(cells)]
    kinds, amounts = {}, []
    for survey in (
        Survey.of(str(x), y) for x, y in rows.items() if x not in {link.id, date, *later, ""}
    ):
        if lexicon.ID.search(survey.words) or is_protected(survey) or survey.cells.nunique() < 2:
            continue
        if later and (survey.cells.isna().mean() > 0.02 or lexicon.AFTERWARDS.search(survey.words)):
            continue
        if survey.is_number:
            amounts.append(survey.header)
        elif (shares := survey.cells.value_counts(normalize=True)).head(MOST_KINDS).sum() > 0.8:
            common = shares[shares >= _RARE].head(MOST_KINDS).index
            kinds[survey.header] = tuple(sorted(survey.spellings[str(each)] for each in common))
    said = lexicon.words(link.table) or "event"
    is_plural = said.endswith("s") and not said.endswith(("ss", "us", "ies", "ses"))
    return EventTable(
        **dict(link),
        date=date,
        noun=said[:-1] if is_plural else f"{said} record",
        kinds=dict([*kinds.items()][:_MOST_KIND_COLUMNS]),
        amounts=tuple(amounts[:_MOST_AMOUNTS]),
    )
