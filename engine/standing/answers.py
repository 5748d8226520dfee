"""What people accepted or declined while a campaign ran."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..tables import Ids, tell_apart

if TYPE_CHECKING:
    from ..ledger import Campaign, Ledger


def answers_to(campaign: "Campaign", ledger: "Ledger", people: Ids, twins: Ids) -> pd.DataFrame:
    """Give each person's last word on each offer before a campaign ended.

    Returns:
        Their `row` in `people`, the `action` in lower case, and whether it was `accepted`.
    """
    rows = ledger.outcomes(campaign.business, offers_since=campaign.at, spelt=len(twins) > 0)
    rows = rows.told_apart(twins).not_undone()
    is_in_time = rows.at < np.datetime64(campaign.ends.replace(tzinfo=None))
    rows = rows[is_in_time & rows.each(lambda kind: kind.action is not None)].standing()
    said = {
        "person": rows.person,
        "action": rows.each(lambda kind: (kind.action or "").casefold(), object),
        "accepted": rows.each(lambda kind: kind.outcome == "accepted"),
    }
    positions, known = tell_apart(people.hashes, people.spellings, twins)
    return pd.DataFrame({"row": positions, "person": known}).merge(pd.DataFrame(said))
