"""The totals of a prescription table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel

from ...catalog import NO_ACTION, NetValue
from ...catalog.sample import is_synthetic
from ..advisor import Advisor
from ..deciding import Evidence, HeldBack, if_made, stakes_of, worth_of
from ..tables import code_column, named_column

_MOST_PROBLEMS = 5
_PROBLEMS_A_PART = 100
_OF_THE_CURRENT: tuple[HeldBack, ...] = ("opted_out", "control", "accepted")
_KEYS = ["action", "evidence", "reason"]
_FIGURES = ["risk", "risk_drop", "score"]


class OfferTotal(BaseModel, frozen=True):
    """The customers who get one offer."""

    action: str
    evidence: Evidence
    customers: int
    mean_risk_drop: float
    total_score: float


class ReasonTotal(BaseModel, frozen=True):
    """The customers who have one reason."""

    reason: str
    customers: int
    mean_risk: float


class Summary(BaseModel, frozen=True):
    """A book at a glance. Totals leave out rows that have a problem or have already left."""

    rows: int
    current: int
    already_left: int
    status_unknown: int
    """Rows whose target value is neither of leaving nor of staying. They are in no total."""
    held_back: dict[HeldBack, int]
    """How many current customers get nothing for each cause that the ledger gives."""
    untrusted: int
    expected_leavers: float
    offers: list[OfferTotal]
    reasons: list[ReasonTotal]
    net_value: dict[Evidence, float] | None
    """Expected net value by kind of evidence, if the policy works in money. It is `measured` only
    as far as campaigns' data carry it."""
    net_value_interval: tuple[float, float] | None = None
    """The 95% interval of the sum, where the customers' own table was at hand."""
    illustrative: bool
    """Whether the money rests on the playbook's example figures."""
    synthetic: bool
    """Whether the customers, or those that the advisor was fitted on, were generated."""
    problems: dict[str, int]
    """The commonest problems, and how many rows have each."""


def summarise(
    prescriptions: pd.DataFrame, advisor: Advisor, customers: pd.DataFrame | None = None
) -> Summary:
    """Total the result of `Advisor.prescribe`. With its `customers`, the value has an interval."""
    return Tally.total([Tally.of(prescriptions, advisor, customers)], advisor)


@dataclass(frozen=True)
class Tally:
    """The counts and sums of some prescriptions, which add up from part to part."""

    counts: Counter[str]
    sums: pd.DataFrame
    problems: Counter[Any]
    stakes: pd.DataFrame | None

    @classmethod
    def of(
        cls, prescriptions: pd.DataFrame, advisor: Advisor, customers: pd.DataFrame | None
    ) -> "Tally":
        """Tally one table."""
        playbook, policy, stakes = advisor.playbook, advisor.playbook.policy, None
        trusted = prescriptions["problem"].isna()
        has_left = prescriptions.get("already_left", trusted & False).astype("boolean")
        causes = prescriptions.get("held_back", prescriptions["problem"][:0])
        has_left = has_left | (causes == "left") if len(causes) else has_left
        is_current = (trusted & ~has_left.fillna(True)).to_numpy(bool)
        counts = {
            **(causes[is_current].value_counts().to_dict() if len(causes) else {}),
            "rows": len(prescriptions),
            "already_left": has_left[trusted].sum(),
            "status_unknown": has_left[trusted].isna().sum(),
            "untrusted": (~trusted).sum(),
            "synthetic": any(map(is_synthetic, prescriptions[playbook.id].head(1))),
        }
        table = pa.Table.from_pandas(
            prescriptions[[*_KEYS, *_FIGURES]], preserve_index=False, nthreads=1
        )
        groups = table.filter(is_current).group_by(_KEYS, use_threads=False)
        sums = groups.aggregate([([], "count_all"), *((name, "sum") for name in _FIGURES)])
        problems = prescriptions["problem"][~trusted].value_counts().head(_PROBLEMS_A_PART)
        if isinstance(policy, NetValue):
            worth = _worth(policy, advisor, customers)
            gross = pc.call_function(
                "multiply", [table["risk_drop"], pa.array(np.broadcast_to(worth, len(table)))]
            )
            priced = table.append_column("worth", pa.array(np.broadcast_to(worth, len(table))))
            stakes = stakes_of(priced.append_column("gross", gross).filter(is_current))
            counts["valued"] = customers is not None or not policy.customer_value.columns
        return cls(Counter(counts), sums.to_pandas(), Counter(problems.to_dict()), stakes)

    @staticmethod
    def total(tallies: Sequence["Tally"], advisor: Advisor) -> Summary:
        """Add tallies up."""
        counts = sum((each.counts for each in tallies), Counter())
        problems = sum((each.problems for each in tallies), Counter())
        sums = pd.concat(each.sums for each in tallies)
        policy, offered = advisor.playbook.policy, sums[sums["action"] != NO_ACTION]
        in_money, worth, interval = isinstance(policy, NetValue), None, None
        if in_money:
            stakes = pd.concat(each.stakes for each in tallies if each.stakes is not None)
            worth = worth_of(
                if_made(stakes, advisor.playbook, advisor.learned.rates),
                advisor.playbook,
                advisor.learned,
            )
            interval = (worth.total.low or 0, worth.total.high or 0) if counts["valued"] else None
        return Summary(
            rows=counts["rows"],
            current=int(sums["count_all"].sum()),
            already_left=counts["already_left"],
            status_unknown=counts["status_unknown"],
            held_back={cause: counts[cause] for cause in _OF_THE_CURRENT if counts[cause]},
            untrusted=counts["untrusted"],
            expected_leavers=sums["risk_sum"].sum(),
            offers=sorted(_offers(offered), key=lambda offer: -offer.customers),
            reasons=sorted(_reasons(sums), key=lambda reason: -reason.mean_risk),
            net_value=worth and worth.by_evidence,
            net_value_interval=interval,
            illustrative=isinstance(policy, NetValue) and policy.illustrative,
            synthetic=advisor.training.synthetic or counts["synthetic"] > 0,
            problems=dict(problems.most_common(_MOST_PROBLEMS)),
        )


def _offers(sums: pd.DataFrame) -> Iterator[OfferTotal]:
    for total in _added(sums, "action", "evidence"):
        drop = total["risk_drop_sum"] / total["customers"]
        yield OfferTotal(**total, mean_risk_drop=drop, total_score=total["score_sum"])


def _reasons(sums: pd.DataFrame) -> Iterator[ReasonTotal]:
    for total in _added(sums, "reason"):
        yield ReasonTotal(**total, mean_risk=total["risk_sum"] / total["customers"])


def _worth(policy: NetValue, advisor: Advisor, customers: pd.DataFrame | None) -> Any:
    """Give each customer's value or, without their table, that of a typical one."""
    playbook, names = advisor.playbook, policy.customer_value.columns
    if customers is None:
        spreads = advisor.training.spreads
        return policy.customer_value.of(
            {x: np.dot(spreads[x].points, spreads[x].shares) for x in names}
        )
    coded = {x: code_column(playbook.column(x), named_column(customers, x)).values for x in names}
    return policy.customer_value.of(coded)


def _added(sums: pd.DataFrame, *keys: str) -> list[Any]:
    added = sums.groupby([*keys], as_index=False).sum(numeric_only=True)
    return added.rename(columns={"count_all": "customers"}).to_dict("records")
