"""Counts who accepted what, and who left after asking to. It reads no effect from them."""

from collections.abc import Callable
from datetime import UTC, datetime
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...catalog import Playbook
from ..deciding import NO_CONCERN, Rates
from ..effects import HALF_LIFE
from ..tables import Ids

if TYPE_CHECKING:
    from ..ledger import Ledger

# Someone who asked to leave, and is still here after this many days, has stayed.
_SETTLED_DAYS = 30


def count_rates(
    ledger: "Ledger", playbook: Playbook, earlier: Rates, gone: Ids | None = None
) -> Rates:
    """Count a ledger's answers afresh, the older for less. What it has none of stays as it was.

    Args:
        ledger: The business's.
        playbook: Declares the actions and the concerns.
        earlier: The rates so far.
        gone: Those who have left according to the customer table, if that tells.
    """
    rows = ledger.outcomes(playbook.businesses, detailed=True).not_undone()
    fields = {x: rows.each(attrgetter(x), object) for x in ("outcome", "action", "concern")}
    asked = rows.each(lambda kind: bool(kind.asked_to_leave))
    table = pd.DataFrame(
        {"person": rows.person, "at": rows.at, "id": rows.id, "asked": asked, **fields}
    )
    now = np.datetime64(datetime.now(UTC).replace(tzinfo=None))
    table["age"] = (now - table["at"]) / pd.Timedelta(days=1)
    table["weight"] = 0.5 ** (np.floor(table["age"].clip(lower=0)) / HALF_LIFE)
    table = table.sort_values(["at", "id"])

    answers = _answers(table, playbook, earlier)
    is_inbound = answers["asked"] | answers["concern"].notna()
    outbound = pd.concat([answers[~is_inbound], *_silences(answers, ledger, playbook, earlier)])
    inbound = answers[is_inbound].fillna({"concern": NO_CONCERN})
    by_concern = {str(x): _counts(own, "concern") for x, own in inbound.groupby("action")}
    askers = _askers(table, gone)
    return earlier.model_copy(
        update={
            "outbound": earlier.outbound | _counts(outbound, "action"),
            "inbound": earlier.inbound | by_concern,
            "askers": askers if askers[1] else earlier.askers,
        }
    )


def _answers(table: pd.DataFrame, playbook: Playbook, earlier: Rates) -> pd.DataFrame:
    """Give each person's last word on each offer, on its present terms."""
    ids = {action.id.casefold(): action.id for action in playbook.actions}
    answers = table.assign(action=table["action"].astype("str").str.casefold().map(ids))
    answers = answers.dropna(subset="action").drop_duplicates(["person", "action"], keep="last")
    is_current = _since(earlier)
    kept = [*map(is_current, answers["action"], answers["at"])] if earlier.since else slice(None)
    return answers.assign(did=answers["outcome"] == "accepted").loc[kept]


def _silences(
    answers: pd.DataFrame, ledger: "Ledger", playbook: Playbook, earlier: Rates
) -> list[pd.DataFrame]:
    """Give a no for each member of a campaign who never answered an offer that others did."""
    now, found, is_current = datetime.now(UTC), [], _since(earlier)
    for campaign in (
        x for x in ledger.campaigns.all() if x.business in {None, *playbook.businesses}
    ):
        rows = ledger.campaigns.assigned([campaign.id])
        members = pd.DataFrame(
            {"person": rows.person, "action": rows.each(attrgetter("action"), object)}
        )
        began = pd.Timestamp(campaign.at.replace(tzinfo=None))
        heard = members.merge(
            answers.loc[answers["at"] >= began, ["person", "action", "did"]], how="left"
        )
        # While it runs, silence is a no only for an offer whose refusals are never recorded.
        telling = heard["did"].notna() if campaign.ends <= now else heard["did"].eq(True)
        counted = {x for x in heard.loc[telling, "action"] if is_current(x, began)}
        if campaign.ends > now:
            counted -= {*heard.loc[heard["did"].eq(False), "action"]}
        silent = heard[heard["did"].isna() & heard["action"].isin(counted)]
        found.append(silent.assign(did=False, weight=0.5 ** ((now - campaign.at).days / HALF_LIFE)))
    return found


def _askers(table: pd.DataFrame, gone: Ids | None) -> tuple[float, float]:
    """Count the leavers among those who asked to leave long enough ago, and accepted nothing."""
    who = table.groupby("outcome")["person"].unique().to_dict()
    if gone is None and "left" not in who:
        return 0, 0
    askers = table[table["asked"] & (table["age"] >= _SETTLED_DAYS)].drop_duplicates(
        "person", keep="last"
    )
    askers = askers[~askers["person"].isin(who.get("accepted", []))]
    has_left = askers["person"].isin(who.get("left", [])) | askers["person"].isin(
        [] if gone is None else gone.hashes
    )
    return float(askers["weight"] @ has_left), float(askers["weight"].sum())


def _since(earlier: Rates) -> Callable[[str, pd.Timestamp], bool]:
    times = {x: pd.Timestamp(y).tz_localize(None) for x, y in earlier.since.items()}
    return lambda action, at: action not in times or at >= times[action]


def _counts(answers: pd.DataFrame, by: str) -> dict[str, tuple[float, float]]:
    return {
        str(name): (float(own["weight"] @ own["did"].astype(float)), float(own["weight"].sum()))
        for name, own in answers.groupby(by)
    }
