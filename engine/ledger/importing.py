"""Takes outcomes from another system, in a table with the export's column names."""

from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd
import sqlalchemy as sql

from ...catalog import CarreError, Category, Playbook
from ...catalog.errors import list_some, quote
from ...catalog.sample import is_synthetic
from ...catalog.spelling import fold, fold_name, is_blank
from ..tables import (
    as_ids,
    checked_ids,
    code_column,
    find_header,
    read_dates,
    read_table,
    refuse_several_sheets,
    require_headers,
    restored,
)
from .adding import new_rows
from .database import PATIENTLY
from .exporting import COLUMNS
from .ledger import Ledger
from .schema import OF_AN_OFFER, OF_CONSENT, OUTCOMES, UNDONE, business_of, outcomes

_REQUIRED = ("customer_id", "outcome")
_OUTCOMES = {fold_name(outcome): outcome for outcome in (*OUTCOMES, UNDONE)}
_CLOCK_SKEW, _DAY = timedelta(minutes=5), timedelta(days=1)
_KEY = "import "
_EARLIEST = datetime(1970, 1, 2, tzinfo=UTC)


def read_outcome_file(
    path: Path,
    *,
    staff: str,
    business: str | None = None,
    playbook: Playbook | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a table of outcomes, and check every row.

    Args:
        path: The file. It needs `customer_id` and `outcome`, and `action` for an offer's outcome.
        staff: Who to record rows under, where they name nobody.
        business: The business of rows that name none.
        playbook: Has the actions checked, and stands in for `business`.
        sheet: As in `read_table`.
    """
    refuse_several_sheets(path, sheet)
    table = read_table(path, expecting=_REQUIRED, numbers=False, sheet=sheet)
    require_headers(table.columns, _REQUIRED)
    given = pd.DataFrame({name: _texts(table, name) for name in COLUMNS})
    _refuse(given["customer_id"].isna(), given["outcome"], "has no customer_id")
    outcome = _each(given["outcome"], lambda text: _OUTCOMES.get(fold_name(text)))
    _refuse(outcome.isna(), given["outcome"], f"has no outcome among {list_some(OUTCOMES)}")
    of_an_offer, of_consent = outcome.isin(OF_AN_OFFER), outcome.isin(OF_CONSENT)
    _refuse(of_an_offer & given["action"].isna(), given["outcome"], "names no action")
    rows = pd.DataFrame(
        {
            "customer_id": checked_ids(given["customer_id"]),
            "outcome": outcome,
            "action": given["action"].where(of_an_offer),
            "family": given["family"].where(of_an_offer),
            "whole_family": _flags(given["whole_family"]) & (outcome == "declined"),
            "squashed": _flags(given["squashed"]) & (outcome == "opted_out"),
            "at": _moments(given["at"]),
            "staff": given["staff"].fillna(staff),
            "advisor": given["advisor"],
            "concern": given["concern"],
            "asked_to_leave": _flags(given["asked_to_leave"])
            .astype("boolean")
            .mask(given["asked_to_leave"].isna()),
            "business": _each(given["business"], fold).fillna(_each(given["advisor"], business_of)),
        }
    )
    if named := business or (playbook and playbook.business):
        ours = {fold(named), *(playbook.businesses if playbook else ())}
        is_other = rows["business"].notna() & ~rows["business"].isin(ours)
        _refuse(is_other, rows["business"].rename("business"), f"is not of {quote(named)}")
        # In an export, an empty business means that an opt-out holds for all.
        is_for_all = of_consent & (find_header(table.columns, "business") is not None)
        rows["business"] = rows["business"].mask(rows["business"].isna() & ~is_for_all, fold(named))
    if playbook:
        own = of_an_offer & rows["business"].isin(playbook.businesses)
        rows.loc[own, "action"] = _each(rows["action"][own], lambda x: playbook.action(x).id)
        rows.loc[own, "family"] = _each(rows["action"][own], lambda x: playbook.action(x).family)
    return rows[~_is_taken_back(given, outcome == UNDONE)]


def import_outcomes(ledger: Ledger, rows: pd.DataFrame) -> int:
    """Add the rows that `read_outcome_file` gave, all or none, and count those that were new."""
    database = ledger.database
    if len(rows) and all(map(is_synthetic, rows["customer_id"])) and ledger.is_real():
        raise CarreError(
            f"These customers are synthetic, and the ledger {ledger.name} holds real ones."
        )
    now = datetime.now(UTC)
    rows = _placed_in_time(rows.reset_index(drop=True), now)
    imported = sql.select(outcomes.c.key).where(outcomes.c.key.startswith(_KEY))
    with database.writing(PATIENTLY):
        if rows["key"].notna().any():
            rows = rows[~rows["key"].isin([key for (key,) in database.fetch(imported)])]
        rows = new_rows(database, rows, now)
        is_unowned = rows["business"].isna() & ~rows["outcome"].isin(OF_CONSENT)
        if is_unowned.any() and len(businesses := ledger.businesses()) > 1:
            raise CarreError(
                f"The ledger holds several businesses: {list_some(businesses)}. "
                "Say whose these outcomes are, with --business."
            )
        database.insert(outcomes, rows)
    return len(rows)


def _placed_in_time(rows: pd.DataFrame, now: datetime) -> pd.DataFrame:
    """Give each row the time that errs towards not contacting someone.

    A date alone puts an opt-in at the start of its day, and anything else at the end. Nothing is
    placed later than now, where it would overrule what staff record next. A row that is given
    another time than its own gets a key, by which a later import knows it.
    """
    given, is_opt_in = rows["at"], rows["outcome"] == "opted_in"
    is_a_date = given == given.dt.floor("D")
    at = given.mask(is_a_date & ~is_opt_in, given + _DAY - timedelta(microseconds=1))
    at = at.mask((at > now) | (given.isna() & is_opt_in), now)
    said = pd.util.hash_pandas_object(
        rows[["customer_id", "outcome", "action", "business", "at"]], index=False
    )
    # With no time, the same words in another file may be a new event, unless they are an opt-in.
    whole_file = sha256(said.to_numpy().tobytes()).hexdigest()[:16]
    scope = pd.Series(whole_file, rows.index).where(given.isna() & ~is_opt_in, "")
    is_moved = at != given
    keys = _KEY + scope[is_moved] + said[is_moved].astype("str")
    rows = rows.assign(at=at, key=keys.reindex(rows.index))
    return rows[rows["key"].isna() | ~rows["key"].duplicated(keep="last")]


def _texts(table: pd.DataFrame, name: str) -> pd.Series:
    header = find_header(table.columns, name)
    if header is None:
        return pd.Series(None, table.index, "str", name)
    texts = restored(as_ids(table[header])).rename(name)
    _refuse(texts.str.contains("\x00", regex=False), texts, "holds a NUL character")
    return texts if name == "customer_id" else _each(texts, lambda x: None if is_blank(x) else x)


def _each(texts: pd.Series, convert: Any) -> pd.Series:
    """Convert each distinct text once."""
    return texts.map({text: convert(text) for text in texts.dropna().unique()}).astype("str")


def _flags(texts: pd.Series) -> pd.Series:
    coded = code_column(
        Category(name=str(texts.name), type="category", levels=("no", "yes")), texts
    )
    _refuse(
        pd.Series(texts.index.isin([*coded.faults]), texts.index), texts, "is not true or false"
    )
    return pd.Series(coded.values == 1, texts.index)


def _moments(texts: pd.Series) -> pd.Series:
    moments = read_dates(texts)
    _refuse(
        texts.notna() & ~(moments >= _EARLIEST),
        texts,
        "has no date such as 2027-01-04 or 2027-01-04T09:30+01:00",
    )
    # A date may be today where it was written, and still tomorrow in UTC.
    ahead, is_a_date = moments - datetime.now(UTC), moments == moments.dt.floor("D")
    is_future = (ahead > _DAY) | (ahead > _CLOCK_SKEW) & ~is_a_date
    _refuse(is_future, texts, "is in the future: a time with no zone is taken to be in UTC")
    return moments


def _is_taken_back(given: pd.DataFrame, is_undoing: pd.Series) -> pd.Series:
    """Mark the rows that undo another, and the rows that they undo."""
    undone = given["undoes"][is_undoing]
    _refuse(~undone.isin(given["id"].dropna()), undone, "undoes no row of this file")
    return is_undoing | given["id"].isin(undone)


def _refuse(is_wrong: pd.Series, cells: pd.Series, fault: str) -> None:
    if count := int(is_wrong.sum()):
        row = int(is_wrong.index[is_wrong][0])
        cell = "blank" if pd.isna(cells[row]) else quote(cells[row])
        others = f", and {count - 1:,} more rows are like it" if count > 1 else ""
        raise CarreError(
            f"Row {row + 1:,}, whose {cells.name} is {cell}, {fault}{others}. Nothing was imported."
        )
