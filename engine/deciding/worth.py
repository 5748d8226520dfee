"""How sure a total of expected net value is, and how much of it campaigns' data carry."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import BaseModel

from ...catalog import NO_ACTION, NetValue, Playbook
from ..effects import Beliefs, Estimate
from ..risk import Floats
from .learned import Learned, modelled_in
from .rates import Rates
from .simulation import Evidence


class Worth(BaseModel, frozen=True):
    """The expected net value of some offers."""

    total: Estimate
    """The interval is of the offers' effects, and not of the luck of one campaign."""
    measured: float
    """The part that the data carry. The rest is what remains of the earlier figures."""
    by_offer: dict[str, Estimate]
    by_evidence: dict[Evidence, float]
    """What is not `measured` of a measured offer counts as its earlier figure's kind."""


def stakes_of(offers: pa.Table) -> pd.DataFrame:
    """Sum offers by `action` and `evidence`. Such sums add up from one part of a book to the next.

    Args:
        offers: With their `score`, the customer's `worth`, and `gross`: that times the risk drop.
    """
    figures, keys = ["score", "worth", "gross"], ["action", "evidence"]
    sums = (
        offers.group_by(keys, use_threads=False)
        .aggregate([(x, "sum") for x in figures])
        .to_pandas()
    )
    return sums[sums["action"] != NO_ACTION].rename(columns=lambda name: name.removesuffix("_sum"))


def if_made(stakes: pd.DataFrame, playbook: Playbook, rates: Rates) -> pd.DataFrame:
    """Turn stakes whose unmeasured drops are for an accepted offer into those for each one made."""
    accepting = np.array([rates.acceptance(playbook.action(x)) for x in stakes["action"]], float)
    shares = np.where(stakes["evidence"] == "measured", 1, accepting)
    made = stakes.assign(gross=stakes["gross"] * shares)
    return made.groupby(["action", "evidence"], as_index=False).sum()


def worth_of(stakes: pd.DataFrame, playbook: Playbook, learned: Learned) -> Worth:
    """Put an interval on the net value of some offers."""
    assert isinstance(playbook.policy, NetValue)
    if stakes.empty:
        return Worth(total=Estimate.around(0, 0), measured=0, by_offer={}, by_evidence={})
    pooled, modelled, by_evidence = learned.pooled, modelled_in(playbook), Counter()
    typical = pooled.pool.typical if pooled and pooled.pool else {}
    # Where an effect is measured, the earlier figure is no longer in the table.
    is_pooled = (stakes["evidence"] == "measured") & stakes["action"].isin([*typical])
    earlier = stakes["gross"].mask(is_pooled, stakes["worth"] * stakes["action"].map(typical))
    stakes = stakes.assign(earlier=earlier.astype(float))
    remaining = {
        x: y
        for each in learned.measurements
        for x, y in zip(each.actions, each.relative_sd, strict=True)
    }
    for row in stakes.to_dict("records"):
        unmeasured = row["score"]
        if row["evidence"] == "measured":
            # A posterior mean is so much of the prior's, and the rest comes from the data.
            before = row["earlier"] - row["gross"] + row["score"]
            unmeasured = min(max(remaining[row["action"]] ** 2 * before, 0), row["score"])
            by_evidence["measured"] += row["score"] - unmeasured
        by_evidence["modelled" if row["action"] in modelled else "assumed"] += unmeasured
    sums = stakes.groupby("action")[["score", "worth", "earlier"]].sum()
    beliefs, gains = (
        learned.beliefs(playbook, [*sums.index]),
        sums[["worth", "earlier"]].to_numpy().T,
    )
    by_offer = {
        str(action): _wide_enough(score, beliefs, gains * (sums.index == action))
        for action, score in sums["score"].items()
    }
    total = _wide_enough(sums["score"].sum(), beliefs, gains)
    measured = by_evidence["measured"]
    return Worth(total=total, measured=measured, by_offer=by_offer, by_evidence=dict(by_evidence))


def _wide_enough(score: float, beliefs: Beliefs, gains: Floats) -> Estimate:
    """Give an interval that holds whether or not the model's associations are overstated."""
    found = Estimate.around(score, beliefs.variance_of(*gains))
    cautious = found.scaled(1, -float(beliefs.caution @ gains[1]))
    return Estimate(effect=score, low=min(found.low or 0, cautious.low or 0), high=found.high)
