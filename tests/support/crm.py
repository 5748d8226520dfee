"""A customer table with start and end dates, whose future is known."""

import numpy as np
import pandas as pd

TODAY = pd.Timestamp("2025-03-31")


def crm(seed=0, rows=8_000, *, strength=1.0, days=1_200):
    """Give the export, and for each current customer whether they leave within 90 days."""
    rng = np.random.default_rng(seed)
    age = rng.integers(days, size=rows)
    channel = np.where(
        (age < 350) & (rng.random(rows) < 0.4), "ads", rng.choice(["web", "shop"], rows)
    )
    trait, monthly = rng.normal(size=rows), rng.integers(20, 90, rows)
    log_odds = strength * (0.6 * trait + 1.0 * (channel == "ads") - 0.3 * (channel == "shop"))
    stay = np.ceil(rng.exponential(800 / np.exp(log_odds))).astype(int)
    has_left, lasted = stay <= age, np.minimum(stay, age)
    start = TODAY - pd.to_timedelta(age, "D")
    export = pd.DataFrame(
        {
            "customer_id": [f"C{n:05}" for n in range(rows)],
            "joined": start,
            "ended": (start + pd.to_timedelta(lasted, "D")).where(has_left),
            "status": np.where(has_left, "Cancelled", "Active"),
            "channel": channel,
            "distance": (10 + 2 * trait).round(1),
            "monthly": monthly,
            "price_now": (monthly * 1.12 ** (lasted // 365)).round(2),
            "app_version": (days - age + lasted - rng.integers(60, size=rows)) // 50,
            "total_billed": monthly * (lasted // 30 + 1),
            "tickets_ever": rng.poisson(lasted / 300),
            "logins_last_month": rng.poisson(np.where(has_left, 7, 10)),
        }
    )
    truth = pd.Series(stay <= age + 90, export["customer_id"])[~has_left]
    return export, truth
