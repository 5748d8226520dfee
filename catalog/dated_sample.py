"""A synthetic subscription business, as it would export itself: customers, and logs with dates."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .errors import CarreError

EXPORT_DATE = np.datetime64("2026-06-30")

_MOST_CUSTOMERS = 500_000
_WEEKS, _LOGGED_WEEKS = 156, 78
_PLANS = {"Basic": (19, 0.3), "Plus": (39, 0.0), "Pro": (79, -0.4)}
"""Each plan's monthly fee, and its log-odds of leaving."""
_CHANNELS = {"Search": 0.0, "Referral": -0.4, "Partner": 0.1, "Social": 0.7}
_TOPICS = ("billing", "outage", "question")


def sample_business(customers: int = 5_000, *, seed: int = 0) -> dict[str, pd.DataFrame]:
    """Generate the tables `subscriptions`, `logins`, `tickets` and `payments`.

    People join over three years, and the logs cover the last eighteen months. They leave more as
    their interest fades, and after a ticket or a failed payment. As in a real export, the newest
    channel is the worst, and `total_billed` stops on the day of leaving.
    """
    if not 0 < customers <= _MOST_CUSTOMERS:
        raise CarreError(f"A dated sample has from 1 to {_MOST_CUSTOMERS:,} customers.")
    rng, days = np.random.default_rng(seed), 7 * _WEEKS
    start = np.sort(days * rng.random(customers) ** 0.8).astype(int)
    plan = rng.choice(len(_PLANS), customers, p=[0.45, 0.35, 0.2])
    is_social = (start > days - 400) & (rng.random(customers) < 0.35)
    channel = np.where(is_social, len(_CHANNELS) - 1, rng.integers(3, size=customers))
    fee, by_plan = np.array([*_PLANS.values()])[plan].T
    base, end = -5.5 + by_plan + np.array([*_CHANNELS.values()])[channel], np.full(customers, days)
    interest, trouble = rng.normal(size=customers), np.zeros(customers)
    logs: dict[str, list[NDArray[np.int64]]] = {"logins": [], "tickets": [], "payments": []}

    for first in range(0, days, 7):
        odds = np.exp(base - 0.8 * interest + trouble + 0.5 * (first - start < 90))
        leaves = (start < first) & (end == days) & (rng.random(customers) < odds)
        end[leaves] = first + rng.integers(7, size=leaves.sum())
        due = (start - first) % 30
        rates = {"logins": 2.5 * np.exp(0.6 * interest), "tickets": 0.04 + 0.02 * trouble}
        counts = {name: rng.poisson(rate) for name, rate in rates.items()} | {"payments": due < 7}
        interest = 0.97 * interest + 0.24 * rng.normal(size=customers)
        trouble *= 0.92
        for name, count in counts.items():
            who = np.repeat(np.arange(customers), count.astype(int))
            day = first + (due[who] if name == "payments" else rng.integers(7, size=len(who)))
            # For a ticket this is its topic, and for a payment a 0 is a failure.
            kind = rng.integers(25 if name == "payments" else len(_TOPICS), size=len(who))
            rows = np.array([who, day, kind])[:, (start[who] <= day) & (day < end[who])]
            if name != "logins":
                trouble[rows[0, rows[2] == 0]] += 1
            if first >= days - 7 * _LOGGED_WEEKS:
                logs[name].append(rows[:, rows[1].argsort()])

    ids = pd.array([f"SYNTHETIC-{number}" for number in range(1, customers + 1)], "str")
    dates = pd.array([*(EXPORT_DATE - np.arange(days)[::-1]).astype(str), None], "str")
    logins, tickets, payments = (np.hstack(each) for each in logs.values())
    tables = {
        "subscriptions": {
            "customer_id": ids,
            "signup_date": dates[start],
            "cancel_date": dates[end],
            "plan": np.array([*_PLANS])[plan],
            "monthly_fee": fee.astype(int),
            "channel": np.array([*_CHANNELS])[channel],
            "total_billed": fee.astype(int) * ((end - start) // 30 + 1),
        },
        "logins": {"customer_id": ids[logins[0]], "date": dates[logins[1]]}
        | {"minutes": rng.geometric(0.08, logins.shape[1])},
        "tickets": {"customer_id": ids[tickets[0]], "date": dates[tickets[1]]}
        | {"topic": np.array(_TOPICS)[tickets[2]]},
        "payments": {"customer_id": ids[payments[0]], "date": dates[payments[1]]}
        | {"status": np.where(payments[2] == 0, "failed", "successful")},
    }
    return {name: pd.DataFrame(columns) for name, columns in tables.items()}
