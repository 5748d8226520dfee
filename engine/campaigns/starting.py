"""Starts a planned campaign."""

from datetime import datetime
from typing import TYPE_CHECKING

import pandas as pd

from .audience import DO_NOT_CONTACT
from .results import read_plan

if TYPE_CHECKING:
    from ..ledger import Campaign, Ledger


def start_campaign(
    table: pd.DataFrame, ledger: "Ledger", ends: datetime, *, staff: str
) -> "Campaign":
    """Record a plan's assignments, and the opt-outs that it was planned with."""
    plan = read_plan(table)
    campaign = ledger.campaigns.start(plan, ends, staff=staff)
    ledger.do_not_contact.add(plan["id"][plan["left_out"] == DO_NOT_CONTACT])
    return campaign
