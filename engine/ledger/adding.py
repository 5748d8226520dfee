"""Adds many outcomes at once: all or none, and none that is on record already."""

from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
import pandas as pd

from ...catalog import CarreError
from ...catalog.errors import quote
from ..tables import Ids, Mask
from .arrays import Rows
from .database import PATIENTLY, Database
from .reading import read_outcomes
from .schema import OF_CONSENT, outcomes

_LASTING = (*OF_CONSENT, "left")
_SAME = ["customer_id", "business", "outcome", "action", "whole_family"]
_DEFAULTS = {"business": None, "action": None, "whole_family": False, "squashed": False}
_MOST_KEYS = 5_000


def is_repeat(outcome: Any, age: Any) -> Any:
    """Tell whether saying an outcome again is no news, given how long it has stood."""
    return np.isin(outcome, _LASTING) | (age < timedelta(days=1))


def refuse_control_characters(ids: pd.Series | list[str]) -> None:
    """Raise at an id that is empty or holds a character that no real one has."""
    texts = pd.Series(ids, dtype="str").fillna("")
    if len(wrong := texts[(texts == "") | texts.str.contains(r"[\x00-\x1f]")]):
        raise CarreError(f"{quote(wrong.iloc[0])} is not an id.")


def add_rows(database: Database, rows: pd.DataFrame) -> int:
    """Add those of some rows that are news, and count them."""
    with database.writing(PATIENTLY):
        rows = new_rows(database, rows, datetime.now(UTC))
        database.insert(outcomes, rows)
    return len(rows)


def new_rows(database: Database, rows: pd.DataFrame, now: datetime) -> pd.DataFrame:
    """Leave out the rows that are on record.

    A row with a time is, if another has that time and says the same. One with none is, if the
    last word on its topic says the same and `is_repeat`.
    """
    refuse_control_characters(rows["customer_id"])
    ids = Ids(rows["customer_id"])
    defaults = {name: value for name, value in _DEFAULTS.items() if name not in rows}
    rows = rows.reset_index(drop=True).assign(person=pd.array(ids.keys, "str"), **defaults)
    rows["at"] = rows.get("at", pd.Series(pd.NaT, rows.index, "datetime64[us, UTC]"))
    rows = rows.drop_duplicates([*_SAME, "at"], keep="last")
    keys = ids.keys.unique().to_pylist() if len(ids) <= _MOST_KEYS else None
    known = read_outcomes(database, None, keys=keys, spelt=True)

    is_known = _among(rows, _as_table(known), [*_SAME, "at"])
    is_undated = rows["at"].isna().to_numpy()
    # Of several rows on one topic, the last must be added whatever stood before them.
    topics = rows["action"].fillna(rows["outcome"].replace(dict.fromkeys(OF_CONSENT, "consent")))
    is_alone = (
        ~rows.assign(topic=topics).duplicated(["customer_id", "topic"], keep=False).to_numpy()
    )
    for name in rows["business"][is_undated].unique():
        business = None if pd.isna(name) else name
        standing = _as_table(_last_words(known, business)).assign(business=business)
        standing = standing[is_repeat(standing["outcome"], now - standing["at"])]
        is_known |= is_undated & is_alone & _among(rows, standing, _SAME)
    return rows[~is_known].fillna({"at": now})


def _last_words(known: Rows, business: str | None) -> Rows:
    """Give what stands for a business or, with None, what stands for every one."""
    if business is not None:
        return known[known.each(lambda kind: kind.business in {None, business})].standing()
    latest = known.standing()
    return latest[latest.each(lambda kind: kind.business is None)]


def _as_table(rows: Rows) -> pd.DataFrame:
    columns = {
        name: rows.each(lambda kind, name=name: getattr(kind, name), object) for name in _SAME[1:]
    }
    moments = pd.Series(rows.at).dt.tz_localize(UTC)
    return pd.DataFrame(
        {"customer_id": pd.array(rows.spelling or [], "str"), **columns, "at": moments}
    )


def _among(rows: pd.DataFrame, known: pd.DataFrame, columns: list[str]) -> Mask:
    types = {"customer_id": "str", "business": "str", "outcome": "str", "action": "str"}
    both = (each[columns].astype(types | {"whole_family": bool}) for each in (known, rows))
    return pd.concat(both).duplicated().to_numpy(copy=True)[len(known) :]
