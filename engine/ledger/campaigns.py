"""The campaigns that have been started, and whom each has assigned to what."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sql
from pydantic import BaseModel
from sqlalchemy.exc import IntegrityError

from ...catalog import NO_ACTION, CarreError
from ...catalog.errors import quote
from ..deciding import Placement
from ..tables import as_ids, loose_ids
from .schema import Moment, assignments, campaigns, fetch, in_turn

if TYPE_CHECKING:
    from .ledger import Ledger

_BLOCK_ROWS = 20_000


class Campaign(BaseModel, frozen=True):
    """A campaign that has been started."""

    id: str
    at: Moment
    ends: Moment
    staff: str


class Campaigns:
    """The part of a ledger that holds campaigns."""

    def __init__(self, ledger: "Ledger") -> None:
        self._engine, self._barred = ledger.engine, ledger.do_not_contact

    def start(self, plan: pd.DataFrame, ends: datetime, *, staff: str) -> Campaign:
        """Record a plan's assignments, all or none, for the desk to follow until `ends`."""
        campaign = Campaign(
            id=plan["campaign"].iloc[0], at=datetime.now(UTC), ends=ends, staff=staff
        )
        if campaign.ends <= campaign.at:
            raise CarreError(f"The end date, {ends:%Y-%m-%d}, has already passed.")
        rows = plan[plan["arm"].notna()].rename(columns={"id": "customer_id"})[assignments.c.keys()]
        offered = rows["customer_id"][rows["action"] != NO_ACTION]
        if len(clashes := offered[loose_ids(offered).isin(self._barred.all())]):
            raise CarreError(
                f"{quote(clashes.iloc[0])} is now on the do-not-contact list. Plan again."
            )
        try:
            with in_turn(self._engine) as connection:
                connection.execute(campaigns.insert().values(campaign.model_dump()))
                for start in range(0, len(rows), _BLOCK_ROWS):
                    block: Any = rows.iloc[start : start + _BLOCK_ROWS].astype(object)
                    connection.execute(assignments.insert(), block.to_dict("records"))
                _refuse_overlap(connection, campaign.id)
        except IntegrityError:
            raise CarreError(f"The campaign {campaign.id} has already been started.") from None
        return campaign

    def stop(self, campaign_id: str) -> None:
        """End a running campaign now. Its assignments stay on record."""
        ending = campaigns.update().where(campaigns.c.id == campaign_id, _is_running())
        with self._engine.begin() as connection:
            if not connection.execute(ending.values(ends=datetime.now(UTC))).rowcount:
                raise CarreError(f"No campaign {quote(campaign_id)} is running.")

    def all(self) -> list[Campaign]:
        """List every campaign, oldest first."""
        return [
            Campaign(**row._mapping)
            for row in fetch(self._engine, campaigns.select().order_by(campaigns.c.at))
        ]

    def placement(self, customer_id: str) -> Placement | None:
        """Give a customer's place on the do-not-contact list or in a running campaign, if any."""
        if customer_id in self._barred:
            return Placement(arm="do_not_contact")
        rows = fetch(self._engine, _in_force().where(assignments.c.customer_id == customer_id))
        return Placement(**rows[0]._mapping) if rows else None

    def placements(self) -> pd.DataFrame:
        """Give the running campaigns' `customer_id`, `campaign`, `arm`, `action` and `score`."""
        return pd.DataFrame(fetch(self._engine, _in_force()), columns=assignments.c.keys())

    def marker(self) -> Callable[[pd.Series], dict[str, pd.Series]] | None:
        """Give the function from ids to their `arm` and `assigned` offer, unless nobody has any."""
        placed, barred = self.placements().drop_duplicates("customer_id"), self._barred.all()
        if placed.empty and not barred:
            return None
        known = pc.SetLookupOptions(pa.array(placed["customer_id"], pa.large_string()))

        def mark(cells: pd.Series) -> dict[str, pd.Series]:
            ids = as_ids(cells)
            exact, whole = (
                pc.call_function("index_in", [pa.array(each)], known)
                for each in (ids, ids.str.removesuffix(".0"))
            )
            rows = exact.fill_null(whole).fill_null(-1).to_numpy()
            is_barred = loose_ids(ids).isin(barred)
            arm, action = (
                pd.Series(placed[name].array.take(rows, allow_fill=True), ids.index, dtype="str")
                for name in ("arm", "action")
            )
            return {
                "arm": arm.mask(is_barred, "do_not_contact"),
                "assigned": action.mask(is_barred, NO_ACTION),
            }

        return mark


def _is_running() -> sql.ColumnElement[bool]:
    return campaigns.c.ends > datetime.now(UTC)


def _in_force() -> sql.Select[Any]:
    return assignments.select().join(campaigns).where(_is_running())


def _refuse_overlap(connection: sql.Connection, campaign_id: str) -> None:
    own = assignments.alias()
    drawn = sql.select(own.c.customer_id).where(own.c.campaign == campaign_id)
    elsewhere = _in_force().where(
        campaigns.c.id != campaign_id, assignments.c.customer_id.in_(drawn)
    )
    if clash := connection.execute(elsewhere.limit(1)).first():
        raise CarreError(
            f"{quote(clash.customer_id)} is already in the running campaign {clash.campaign}. "
            "Plan again with this ledger, or stop that campaign."
        )
