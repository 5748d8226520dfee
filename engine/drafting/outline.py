"""The outline of a playbook: a source's tables, its id, its target and its dates."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ...catalog import CarreError, Playbook
from ...catalog.columns import MOST_COLUMNS, Target
from ...catalog.errors import quote, suggest
from ...catalog.history import HORIZON, History, Tables
from ...catalog.playbook import ROW_NUMBER
from ...catalog.spelling import fold_name
from ..history import with_sides
from ..tables import Source, find_header
from .dating import find_time, fuller_status, is_dated
from .layout import Layout, customer_table, find_layout, first_parts
from .lexicon import CONTACT
from .outcome import find_target
from .screening import find_id, find_person
from .survey import Survey


@dataclass(frozen=True)
class Asked:
    """What the user has said of a source."""

    target: str
    """The column that says who left, or when. `TABLE.COLUMN` says where it is."""
    positive: Sequence[str] = ()
    """Its values that mean leaving, when their words do not make that clear."""
    horizon: int | None = None
    start: str | None = None
    end: str | None = None


def outline_of(source: Source, asked: Asked) -> tuple[Playbook, pd.DataFrame, dict[str, str]]:
    """Give a playbook with no columns yet, its customer table, and why tables were set aside."""
    name, target, others, set_aside = _tables(source, asked.target)
    frame = source.read(name, expecting=[target]).reset_index(drop=True)
    _check_headers(frame)
    person = _person(frame, target, is_needed=bool(others))
    layout = find_layout(source, others, frame, person, target) if person else Layout()
    if not person:
        set_aside |= dict.fromkeys(others, f"{name} has no id to join it by")
        if find_header(frame.columns, ROW_NUMBER) is not None:
            raise CarreError(f"Rename the column {ROW_NUMBER}: the rows are numbered under it.")
    tables = None if source.is_one_table else Tables(customers=name, joins=tuple(layout.joins))
    outline = Playbook.model_construct(id=person or ROW_NUMBER, tables=tables, columns=())
    own, frame = frame, with_sides(frame, source, outline)

    header = _header(frame, target)
    if is_dated(frame[header]) and not asked.positive:
        outcome = Target(column=header, dated=True)
    else:
        outcome = find_target(header, frame[header], asked.positive)
    # A period's own dates come before those of a side table, such as the day of registration.
    history, panel = (
        find_time(own, outcome, person, asked.horizon) if header in own else (None, None)
    )
    if not history and frame is not own:
        history, panel = find_time(frame, outcome, person, asked.horizon)
    if asked.start or asked.end:
        history, panel = (
            _as_told(asked, frame, history.model_dump() if history else {}, outcome),
            None,
        )
    set_aside |= layout.set_aside
    if history:
        outcome = fuller_status(frame, outcome) or outcome
        history = history.model_copy(update={"events": tuple(layout.events)})
    else:
        why = "with no start and end dates, nothing says which of its rows came before leaving"
        set_aside |= {each.table: why for each in layout.events}
    fields = {"id": outline.id, "tables": tables, "history": history, "panel": panel}
    outline = Playbook.model_construct(target=outcome, columns=(), **fields)
    return outline, frame, {f"the table {name}": why for name, why in set_aside.items()}


def _tables(
    source: Source, target: str
) -> tuple[str, str, dict[str, pd.DataFrame], dict[str, str]]:
    """Give the customer table, the bare target, the start of each other table, and the unread."""
    if len(source.names) == 1:
        return source.names[0], target, {}, {}
    table, _, column = target.partition(".")
    told = next((x for x in source.names if column and fold_name(x) == fold_name(table)), None)
    target = column if told else target
    found = dict(first_parts(source, target))
    heads = {
        name: each for name, each in found.items() if isinstance(each, pd.DataFrame) and len(each)
    }
    unread = {
        name: str(each).rstrip(".") for name, each in found.items() if isinstance(each, CarreError)
    }
    if unread and not any(find_header(x.columns, target) is not None for x in heads.values()):
        raise CarreError(f"{next(iter(unread.values()))}.")
    name = told or customer_table(heads, target)
    return name, target, {x: head for x, head in heads.items() if x != name}, unread


def _person(frame: pd.DataFrame, target: str, *, is_needed: bool) -> str | None:
    # Copies of a row would make an id look like a category.
    rows = frame.drop_duplicates()
    surveys = [Survey.of(str(x), y) for x, y in rows.items() if fold_name(x) != fold_name(target)]
    found = find_person(surveys) or find_id(surveys)
    # An e-mail address is the id only where tables cannot be joined without one.
    contacts = (x for x in surveys if is_needed and CONTACT.search(x.words) and x.uniqueness > 0.95)
    found = found or next(contacts, None)
    return found and found.header


def _as_told(asked: Asked, frame: pd.DataFrame, found: dict[str, str], target: Target) -> History:
    start = asked.start or found.get("start")
    end = asked.end or (target.column if target.dated else found.get("end"))
    if not start or not end:
        raise CarreError("Give both --start and --end.")
    start, end = _header(frame, start), _header(frame, end)
    if start == end:
        raise CarreError("The start and the end must be two columns.")
    return History(start=start, end=end, horizon=asked.horizon or HORIZON)


def _check_headers(frame: pd.DataFrame) -> None:
    """Refuse too many headers, or a repeated one."""
    if frame.shape[1] > MOST_COLUMNS:
        raise CarreError(f"The table has {frame.shape[1]:,} columns. The limit is {MOST_COLUMNS}.")
    for name in filter(fold_name, frame.columns):
        find_header(frame.columns, name)


def _header(frame: pd.DataFrame, name: str) -> str:
    if (header := find_header(frame.columns, name)) is None:
        hint = suggest(name, map(str, frame.columns))
        raise CarreError(f"The table has no column {quote(name)}. {hint}")
    return header
