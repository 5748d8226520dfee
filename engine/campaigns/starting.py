"""Starts a planned campaign."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

import pandas as pd

from ...catalog import NO_ACTION, CarreError
from ...catalog.errors import quote
from ...catalog.sample import is_synthetic
from ...catalog.spelling import fold
from ..standing import Register
from ..tables import Ids
from .audience import DO_NOT_CONTACT
from .results import read_plan

if TYPE_CHECKING:
    from ..ledger import Campaign, Ledger


def start_campaign(
    table: pd.DataFrame, ledger: "Ledger", ends: datetime, *, staff: str
) -> "Campaign":
    """Record a plan, its assignments and the opt-outs that it was planned with: all or none."""
    from ..ledger import PATIENTLY, Campaign

    plan, now = read_plan(table), datetime.now(UTC)
    business = next(map(fold, plan["business"].dropna()), None)
    name = plan["campaign"].iloc[0]
    campaign = Campaign(id=name, at=now, ends=ends, staff=staff, business=business)
    if campaign.ends <= now:
        raise CarreError(f"The end date, {ends:%Y-%m-%d}, has already passed.")
    if all(map(is_synthetic, plan["id"])) and ledger.is_real():
        raise CarreError(
            f"The plan is for synthetic customers, and the ledger {ledger.name} holds real ones. "
            "To practise, name another with --ledger."
        )
    people, is_drawn = Ids(plan["id"]), plan["arm"].notna().to_numpy()
    assigned = plan[is_drawn].rename(columns={"id": "customer_id"})
    with ledger.database.writing(PATIENTLY):
        if any(each.id == name for each in ledger.campaigns.all()):
            raise CarreError(f"The campaign {name} has already been started.")
        standing = Register(ledger, business, twins=people.twins).standing(people)
        is_barred = standing.has_opted_out
        if len(clashes := plan["id"][is_barred & (plan["action"] != NO_ACTION)]):
            raise CarreError(
                f"{quote(clashes.iloc[0])} is now on the do-not-contact list. Plan again."
            )
        if (is_elsewhere := is_drawn & (standing.place >= 0) & ~is_barred).any():
            row = int(is_elsewhere.argmax())
            other = standing.placements[standing.place[row]].campaign
            raise CarreError(
                f"{quote(plan['id'][row])} is already in the running campaign {other}. "
                "Plan again with this ledger, or stop that campaign."
            )
        ledger.campaigns.add(campaign, assigned[["customer_id", "arm", "action", "score"]])
        ledger.campaigns.keep_plan(name, table[is_drawn])
        listed = plan["id"][(plan["left_out"] == DO_NOT_CONTACT) & ~is_barred]
        ledger.add(listed.dropna(), "opted_out", business=business, staff=staff)
    return campaign
