"""The totals of a prescription table."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel

from ..catalog import NO_ACTION, NetValue
from ..catalog.sample import is_synthetic
from .advisor import Advisor
from .offers.simulation import Evidence

_MOST_PROBLEMS = 5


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
    untrusted: int
    expected_leavers: float
    offers: list[OfferTotal]
    reasons: list[ReasonTotal]
    net_value: dict[Evidence, float] | None
    """Expected net value by kind of evidence, if the policy works in money."""
    illustrative: bool
    """Whether the money rests on the playbook's example figures."""
    synthetic: bool
    """Whether the customers, or those that the advisor was fitted on, were generated."""
    problems: dict[str, int]
    """The commonest problems, and how many rows have each."""


def is_current(prescriptions: pd.DataFrame) -> NDArray[np.bool_]:
    """Tell which rows belong in totals and call lists: trusted, and not thought to have left."""
    trusted = prescriptions["problem"].isna()
    left = prescriptions.get("already_left", trusted & False)
    return (trusted & ~left.fillna(True)).to_numpy(bool)


def summarise(prescriptions: pd.DataFrame, advisor: Advisor) -> Summary:
    """Total the result of `Advisor.prescribe`."""
    trusted = prescriptions["problem"].isna()
    left = prescriptions.get("already_left", trusted & False)[trusted]
    figures = prescriptions[["risk", "reason", "action", "risk_drop", "score", "evidence"]]
    current = figures[is_current(prescriptions)]
    offered = current[current["action"] != NO_ACTION]
    offers = offered.groupby(["action", "evidence"], as_index=False).agg(
        customers=("score", "size"),
        mean_risk_drop=("risk_drop", "mean"),
        total_score=("score", "sum"),
    )
    reasons = current.groupby("reason", as_index=False).agg(
        customers=("risk", "size"), mean_risk=("risk", "mean")
    )
    policy = advisor.playbook.policy
    first_ids = prescriptions[advisor.playbook.id].head(1)
    in_money = isinstance(policy, NetValue)
    return Summary.model_validate(
        {
            "rows": len(prescriptions),
            "current": len(current),
            "already_left": left.sum(),
            "status_unknown": left.isna().sum(),
            "untrusted": (~trusted).sum(),
            "expected_leavers": current["risk"].sum(),
            "offers": offers.sort_values("customers", ascending=False).to_dict("records"),
            "reasons": reasons.sort_values("mean_risk", ascending=False).to_dict("records"),
            "net_value": dict(offers.groupby("evidence")["total_score"].sum())
            if in_money
            else None,
            "illustrative": in_money and policy.illustrative,
            "synthetic": advisor.training.synthetic or any(map(is_synthetic, first_ids)),
            "problems": prescriptions["problem"].value_counts().head(_MOST_PROBLEMS).to_dict(),
        }
    )
