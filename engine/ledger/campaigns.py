"""The campaigns that have been started, and whom each has assigned to what."""

from collections.abc import Collection
from datetime import UTC, datetime
from functools import cache
from io import BytesIO
from typing import Any

import pandas as pd
import sqlalchemy as sql
from pydantic import BaseModel

from ...catalog import CarreError
from ...catalog.errors import quote
from ..tables import Ids
from .adding import refuse_control_characters
from .arrays import Rows, grouped
from .database import PATIENTLY, Database
from .schema import Businesses, Moment, assignments, campaigns, holds_for, plans

_ALL = campaigns.select().order_by(campaigns.c.at)


class Campaign(BaseModel, frozen=True):
    """A campaign that has been started."""

    id: str
    at: Moment
    ends: Moment
    staff: str
    business: str | None
    """None for one that was planned before plans named their business. It holds for all."""


class Campaigns:
    """The part of a ledger that holds campaigns."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, campaign: Campaign, assigned: pd.DataFrame) -> None:
        """Record a campaign with its `customer_id`, `arm`, `action` and `score`: all or none."""
        refuse_control_characters(assigned["customer_id"])
        people = pd.array(Ids(assigned["customer_id"]).keys, "str")
        with self._database.writing(PATIENTLY) as connection:
            connection.execute(campaigns.insert().values(campaign.model_dump()))
            self._database.insert(assignments, assigned.assign(campaign=campaign.id, person=people))

    def keep_plan(self, campaign_id: str, rows: pd.DataFrame) -> None:
        """Keep the rows of a plan, so that its campaign can be read without the file."""
        texts = rows.select_dtypes(["object", "category"], exclude="str").columns
        content = rows.astype(dict.fromkeys(texts, "str")).to_parquet(index=False)
        with self._database.writing(PATIENTLY) as connection:
            connection.execute(plans.insert().values(campaign=campaign_id, rows=content))

    def plan(self, campaign_id: str) -> pd.DataFrame | None:
        """Give the rows that were kept of a plan, if any were."""
        found = self._database.fetch(plans.select().where(plans.c.campaign == campaign_id))
        return pd.read_parquet(BytesIO(found[0].rows)) if found else None

    def stop(self, campaign_id: str) -> None:
        """End a running campaign now. Its assignments stay on record."""
        now = datetime.now(UTC)
        ending = campaigns.update().where(campaigns.c.id == campaign_id, campaigns.c.ends > now)
        with self._database.writing() as connection:
            if not connection.execute(ending.values(ends=now)).rowcount:
                raise CarreError(f"No campaign {quote(campaign_id)} is running.")

    def all(self) -> list[Campaign]:
        """List every campaign, oldest first."""
        return [Campaign(**row._mapping) for row in self._database.fetch(_ALL)]

    def running(self, business: Businesses) -> list[str]:
        """Give the ids of the campaigns that hold for a business now or, with None, for any."""
        now = datetime.now(UTC)
        return [each.id for each in self.all() if each.ends > now and holds_for(each, business)]

    def assigned(
        self, ids: Collection[str], *, keys: Collection[str] | None = None, spelt: bool = False
    ) -> Rows:
        """Read some campaigns' assignments as arrays. The options are as for outcomes."""
        values = {"campaigns": [*ids], "keys": [*(keys or ())]}
        return Rows.of(self._database.fetch(_query(keys is not None, spelt), values) if ids else [])


@cache
def _query(by_keys: bool, spelt: bool) -> sql.Select[Any]:
    columns, campaign = {"person": assignments.c.person}, assignments.c.campaign
    if spelt:
        columns["spelling"] = assignments.c.customer_id
    by = [campaign, assignments.c.arm, assignments.c.action]
    query = grouped(by, columns)
    if by_keys:
        query = query.where(assignments.c.person.in_(sql.bindparam("keys", expanding=True)))
        # As an expression, it cannot tempt the database to scan a whole campaign.
        campaign = campaign + ""
    return query.where(campaign.in_(sql.bindparam("campaigns", expanding=True)))
