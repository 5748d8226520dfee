"""Synthetic customers in the shape of IBM's Telco Customer Churn table.

Columns are drawn in the order in which they would come about: the household, then its services,
contract, tenure and bill, and last whether it left. No row is taken from real data.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from .errors import CarreError

MOST_ROWS = 50_000_000

ID_PREFIX = "SYNTHETIC-"
_DSL, _FIBER, _NO_INTERNET = range(3)
_NO_YES = ("No", "Yes")

# Each add-on's log-odds for a new customer, monthly price, and effect on the log-odds of leaving.
_ADD_ONS = {
    "OnlineSecurity": (-1.9, 5, -0.40),
    "OnlineBackup": (-1.5, 5, -0.15),
    "DeviceProtection": (-1.5, 5, -0.05),
    "TechSupport": (-1.9, 5, -0.35),
    "StreamingTV": (-1.1, 10, 0.25),
    "StreamingMovies": (-1.1, 10, 0.25),
}
_PAYMENT_METHODS = (
    "Electronic check",
    "Mailed check",
    "Bank transfer (automatic)",
    "Credit card (automatic)",
)


def sample_customers(rows: int = 5_000, *, seed: int = 0) -> pd.DataFrame:
    """Generate synthetic customers that the Telco playbooks can read.

    Args:
        rows: How many customers.
        seed: The same seed and count give the same customers.

    Returns:
        A table with the 21 Telco columns. Every id starts with `SYNTHETIC-`.
    """
    if not 0 < rows <= MOST_ROWS:
        raise CarreError(f"A sample has from 1 to {MOST_ROWS:,} rows, not {rows:,}.")
    rng = np.random.default_rng(seed)

    def chance(share: ArrayLike) -> NDArray[np.bool_]:
        return rng.random(rows) < np.asarray(share)

    def odds(log_odds: ArrayLike) -> NDArray[np.bool_]:
        return rng.logistic(size=rows) < np.asarray(log_odds)

    def pick(shares: ArrayLike, given: ArrayLike) -> NDArray[np.intp]:
        """Draw a level with the shares in the row of `shares` that `given` selects."""
        bounds = np.cumsum(shares, axis=1)[:, :-1].take(np.asarray(given, np.intp), axis=0)
        return (rng.random((rows, 1)) > bounds).sum(axis=1)

    senior, partner = chance(0.16), chance(0.48)
    dependents = chance(np.where(partner, 0.58, 0.12) * np.where(senior, 0.25, 1))
    internet = pick([[0.37, 0.39, 0.24], [0.23, 0.72, 0.05]], senior)
    online, fiber = internet != _NO_INTERNET, internet == _FIBER
    phone = (internet != _DSL) | chance(0.72)
    single = [[0.65, 0.20, 0.15], [0.80, 0.13, 0.07], [0.48, 0.23, 0.29]]
    coupled = [[0.35, 0.27, 0.38], [0.57, 0.22, 0.21], [0.18, 0.25, 0.57]]
    contract = pick(single + coupled, internet + 3 * partner)
    lived = rng.beta(np.take([0.55, 1.7, 2.0], contract), np.take([1.8, 1.2, 0.6], contract))
    tenure = np.ceil(lived * 72).astype(np.int64) * ~chance(0.002)
    lines = phone & odds(-1.7 + 2.2 * lived + 1.3 * fiber)

    # Households that take one add-on tend to take others.
    keen = 1.9 * lived + 0.4 * contract + rng.normal(0, 0.7, rows)
    add_ons = {name: online & odds(base + keen) for name, (base, _, _) in _ADD_ONS.items()}
    by_hand = [[0.36, 0.32, 0.16, 0.16], [0.60, 0.10, 0.15, 0.15], [0.12, 0.64, 0.12, 0.12]]
    settled = [[0.15, 0.17, 0.32, 0.36], [0.33, 0.05, 0.32, 0.30], [0.05, 0.39, 0.28, 0.28]]
    payment = pick(by_hand + settled, internet + 3 * (contract > 0))
    paperless = chance(np.take([0.55, 0.77, 0.29], internet))

    monthly = np.take([25, 50, 0], internet) + 20 * phone + 5 * lines + rng.normal(0, 1, rows)
    monthly += sum(add_ons[name] * price for name, (_, price, _) in _ADD_ONS.items())
    monthly = (monthly * 20).round() / 20
    total = np.where(tenure > 0, (monthly * tenure * rng.normal(1, 0.03, rows)).round(2), np.nan)

    leaving = 0.25 - 0.62 * np.log1p(tenure) + 0.25 * lines + 0.35 * paperless + 0.2 * senior
    leaving += np.take([0, -0.75, -1.6], contract) + np.take([0, 0.95, -1.1], internet)
    leaving += np.take([0.35, 0, -0.05, -0.1], payment)
    leaving += sum(add_ons[name] * effect for name, (_, _, effect) in _ADD_ONS.items())

    serials = pd.Series(np.arange(1, rows + 1), dtype="int64[pyarrow]").astype("str")
    return pd.DataFrame(
        {
            "customerID": ID_PREFIX + serials,
            "gender": _spell(chance(0.5), ("Female", "Male")),
            "SeniorCitizen": senior.astype(np.int64),
            "Partner": _spell(partner),
            "Dependents": _spell(dependents),
            "tenure": tenure,
            "PhoneService": _spell(phone),
            "MultipleLines": _spell(np.where(phone, lines, 2), (*_NO_YES, "No phone service")),
            "InternetService": _spell(internet, ("DSL", "Fiber optic", "No")),
            **{
                name: _spell(np.where(online, held, 2), (*_NO_YES, "No internet service"))
                for name, held in add_ons.items()
            },
            "Contract": _spell(contract, ("Month-to-month", "One year", "Two year")),
            "PaperlessBilling": _spell(paperless),
            "PaymentMethod": _spell(payment, _PAYMENT_METHODS),
            "MonthlyCharges": monthly,
            "TotalCharges": total,
            "Churn": _spell(odds(leaving)),
        }
    )


def is_synthetic(customer_id: object) -> bool:
    """Tell whether an id comes from `sample_customers`, whatever file it has been through."""
    return str(customer_id).strip().upper().startswith(ID_PREFIX)


def _spell(codes: ArrayLike, levels: Sequence[str] = _NO_YES) -> pd.Series:
    return pd.Series(pa.array(levels).take(np.asarray(codes, np.int8)), dtype="str")
