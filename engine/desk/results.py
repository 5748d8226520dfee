"""What came of a team's calls."""

from datetime import UTC, datetime, timedelta
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from ..ledger import Businesses, Ledger


class Tally(BaseModel, frozen=True):
    """Some calls. A call is one person on one day, with an outcome that was recorded at a desk."""

    name: str | None
    calls: int
    accepted: int
    declined: int
    """Calls with a refusal and no acceptance."""
    lost: int
    """Calls with someone who left on that day or since."""
    no_answer: int


class Results(BaseModel, frozen=True):
    """The same calls, counted in four ways. A call counts under each offer that was answered."""

    total: Tally
    by_offer: list[Tally]
    by_concern: list[Tally]
    by_week: list[Tally]
    """Named by their Mondays, in UTC."""


def tally_calls(ledger: Ledger, business: Businesses, weeks: int) -> Results:
    """Count the calls of this week and those before it, leaving out what was undone."""
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    start = today - timedelta(days=today.weekday(), weeks=weeks - 1)
    rows = ledger.outcomes(business, offers_since=start, detailed=True).not_undone()
    rows = rows[rows.at >= np.datetime64(start.replace(tzinfo=None))]
    fields = {
        name: rows.each(attrgetter(name), object) for name in ("outcome", "action", "concern")
    }
    table = pd.DataFrame({"person": rows.person, "at": rows.at, "id": rows.id, **fields})
    table["day"] = table["at"].dt.floor("D")
    left = table[table["outcome"] == "left"].groupby("person")["day"].max()

    # Of two answers to one offer in a call, the second is a correction.
    said = table[rows.each(attrgetter("is_from_a_desk"))].sort_values(["at", "id"])
    said = said[said["action"].isna() | ~said.duplicated(["person", "day", "action"], keep="last")]
    said = said.assign(
        **{name: said["outcome"] == name for name in ("accepted", "declined", "no_answer")},
        lost=left.reindex(said["person"]).to_numpy() >= said["day"],
        week=said["day"] - pd.to_timedelta(said["day"].dt.day_of_week, "D"),
    )
    flags = dict.fromkeys(["accepted", "declined", "lost", "no_answer"], "max")
    calls = said.groupby(["person", "day"]).agg(flags | {"concern": "last", "week": "first"})
    calls["declined"] &= ~calls["accepted"]
    by_week = _by(calls, calls["week"].dt.strftime("%Y-%m-%d"))
    offers = said[said["action"].notna()]
    return Results(
        total=_tally(None, calls),
        by_offer=_by(offers, offers["action"]),
        by_concern=_by(calls, calls["concern"]),
        by_week=sorted(by_week, key=lambda week: week.name or "", reverse=True),
    )


def _by(calls: pd.DataFrame, names: pd.Series) -> list[Tally]:
    groups = calls.groupby(names, dropna=False)
    return sorted((_tally(name, some) for name, some in groups), key=lambda each: -each.calls)


def _tally(name: Any, calls: pd.DataFrame) -> Tally:
    sums = {each: int(calls[each].sum()) for each in ("accepted", "declined", "lost", "no_answer")}
    return Tally(name=None if pd.isna(name) else name, calls=len(calls), **sums)
