"""Snapshots of the sample business as an analyst would make them, to measure carre against.

As a script it needs no carre. It reads `export/`, and takes its dates from `carre.parquet`.
"""

import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from time import perf_counter

import pandas as pd

_WINDOWS = (7, 30, 90)
_KINDS = {"logins": None, "payments": "status", "tickets": "topic"}


def snapshots(tables: Mapping[str, pd.DataFrame], dates: Sequence[str]) -> pd.DataFrame:
    """Give each customer of each date their recency, counts and sums, and whether they left."""
    customers, found = tables["subscriptions"].set_index("customer_id"), []
    for date in map(pd.Timestamp, dates):
        here = customers[(customers["signup_date"] <= date) & ~(customers["cancel_date"] <= date)]
        table = here[["plan", "monthly_fee", "channel"]].assign(
            snapshot_date=date,
            tenure=(date - here["signup_date"]).dt.days,
            left=here["cancel_date"] <= date + pd.Timedelta(days=90),
        )
        for name, kind in _KINDS.items():
            events = _last(tables[name], date, _WINDOWS[-1])
            table = table.assign(**_counted(events, name, date, table.index))
            for level, some in events.groupby(kind) if kind else ():
                table = table.assign(**_counted(some, f"{name}_{level}", date, table.index))
        found.append(table)
    return pd.concat(found).reset_index()


def with_featuretools(tables: Mapping[str, pd.DataFrame], wanted: pd.DataFrame) -> pd.DataFrame:
    """Work out the same with featuretools' cutoff times, for some pairs of an id and a date."""
    featuretools = import_module("featuretools")
    customers = tables["subscriptions"][["customer_id", "signup_date"]]
    entities = featuretools.EntitySet().add_dataframe(
        customers.astype({"customer_id": object}), "customers", index="customer_id"
    )
    for name, kind in _KINDS.items():
        events = tables[name].astype({"customer_id": object})
        entities.add_dataframe(events, name, index="event", make_index=True, time_index="date")
        entities.add_relationship("customers", "customer_id", name, "customer_id")
        if kind:
            entities.add_interesting_values(dataframe_name=name, values={kind: [*{*events[kind]}]})
    cutoffs = wanted.set_axis(["customer_id", "time"], axis=1).astype({"time": "datetime64[ns]"})
    found = [
        featuretools.dfs(
            entityset=entities,
            target_dataframe_name="customers",
            cutoff_time=cutoffs,
            training_window=f"{days} days",
            agg_primitives=["count", "sum", *(["time_since_last"] if days == _WINDOWS[-1] else [])],
            where_primitives=["count"],
            trans_primitives=[],
            max_depth=1,
        )[0].reset_index(drop=True)
        for days in _WINDOWS
    ]
    return pd.concat(found, axis=1)


def _last(events: pd.DataFrame, date: pd.Timestamp, days: int) -> pd.DataFrame:
    return events[(events["date"] <= date) & (events["date"] > date - pd.Timedelta(days=days))]


def _counted(
    events: pd.DataFrame, name: str, date: pd.Timestamp, who: pd.Index
) -> dict[str, pd.Series]:
    latest = events.groupby("customer_id")["date"].max().reindex(who)
    columns = {f"{name}_days_since": (date - latest).dt.days.fillna(_WINDOWS[-1])}
    for days in _WINDOWS:
        by_customer = _last(events, date, days).groupby("customer_id")
        columns[f"{name}_{days}d"] = by_customer.size().reindex(who, fill_value=0)
        if "minutes" in events:
            minutes = by_customer["minutes"].sum().reindex(who, fill_value=0)
            columns[f"{name}_minutes_{days}d"] = minutes
    columns[f"{name}_trend"] = columns[f"{name}_30d"] / columns[f"{name}_90d"]
    return columns


def _main(library: str) -> None:
    """Write the snapshots, and print the seconds that they took."""
    import_module(library)
    began, dates = perf_counter(), {"subscriptions": ["signup_date", "cancel_date"]}
    wanted = pd.read_parquet("carre.parquet", columns=["customer_id", "snapshot_date"])
    tables = {
        path.stem: pd.read_csv(path, parse_dates=dates.get(path.stem, ["date"]))
        for path in Path("export").iterdir()
    }
    if library == "pandas":
        snapshots(tables, [*wanted["snapshot_date"].unique()]).to_parquet("by_hand.parquet")
    else:
        with_featuretools(tables, wanted)
    sys.stdout.write(f"{perf_counter() - began}\n")


if __name__ == "__main__":
    _main(sys.argv[1])
