"""Snapshots, retention curves, and models that do not trust their memory."""

import numpy as np
import pandas as pd
import pytest
from crm import TODAY, crm

from carre.agent import create_prescription_chain
from carre.catalog import Playbook, sample_business
from carre.catalog.value import Lifetime
from carre.engine import Advisor, Source
from carre.engine.drafting import Asked, as_yaml, draft_playbook
from carre.engine.history import Retention, open_history
from carre.engine.tables import day_of
from carre.evals import by_hand


def drafted(source, target, folder):
    (folder / "mine.yaml").write_text(
        as_yaml(draft_playbook(Source(source), Asked(target)), "mine")
    )
    return Playbook.load(folder / "mine.yaml")


@pytest.fixture(scope="module")
def business(tmp_path_factory):
    tables = sample_business(600, seed=2)
    return tables, drafted(tables, "cancel_date", tmp_path_factory.mktemp("business"))


def on(date, tables, playbook):
    with open_history(Source(tables, as_of="2026-06-30"), playbook) as history:
        return pd.concat(history.past([day_of(date)])).set_index("customer_id").sort_index()


@pytest.mark.parametrize("seed", range(6))
def test_nothing_dated_after_a_snapshot_changes_its_inputs(business, seed):
    (tables, playbook), rng = business, np.random.default_rng(seed)
    date = str(np.datetime64("2025-06-01") + rng.integers(270))

    def later(count):
        return (np.datetime64(date) + 1 + rng.geometric(0.02, count) - 1).astype(str)

    changed = {}
    for name, table in tables.items():
        table = table.copy()
        for column in (each for each in table if "date" in each):
            is_later = ~(table[column] <= date)
            table.loc[is_later, column] = later(is_later.sum())
        if name == "subscriptions":
            table.loc[table["signup_date"] > date, "cancel_date"] = None
            renewals = table[table["cancel_date"] > date].sample(50, random_state=seed)
            table = pd.concat(
                [
                    table,
                    renewals.assign(
                        signup_date=renewals["cancel_date"], cancel_date=None, plan="Pro"
                    ),
                ]
            )
        else:
            for column in table.columns.drop("date"):
                table.loc[is_later, column] = rng.permutation(
                    table.loc[is_later, column].to_numpy()
                )
        changed[name] = table
    inputs = [*playbook.inputs]
    pd.testing.assert_frame_equal(
        on(date, changed, playbook)[inputs], on(date, tables, playbook)[inputs]
    )


def test_snapshots_are_what_an_analyst_would_count(business):
    tables, playbook = business
    typed = {
        name: x.astype({y: "datetime64[us]" for y in x if "date" in y})
        for name, x in tables.items()
    }
    expected = by_hand.snapshots(typed, ["2026-02-03"]).set_index("customer_id").sort_index()
    found = on("2026-02-03", tables, playbook)
    shared = [x for x in playbook.inputs if x in expected and not x.endswith("trend")]
    assert len(shared) > 25
    pd.testing.assert_frame_equal(found[shared], expected[shared], check_dtype=False)
    assert found["cancel_date"].notna().tolist() == expected["left"].tolist()


def test_the_retention_curve_is_that_of_lifelines(tmp_path):
    from lifelines import KaplanMeierFitter

    export, first_kept = crm(1, 6_000)[0], pd.Timestamp("2024-01-01")
    export = export[~(export["ended"] <= first_kept)]
    with open_history(Source(export), drafted(export, "ended", tmp_path)) as history:
        curve = Retention.of(history.stays, history.as_of).curve()
    export = export[export["joined"] < TODAY]
    lasted = (export["ended"].fillna(TODAY) - export["joined"]).dt.days
    entry = (first_kept - export["joined"]).dt.days.clip(lower=0)
    fitted = KaplanMeierFitter().fit(lasted, export["ended"].notna(), entry=entry)
    expected = fitted.predict((np.arange(len(curve)) * 365.25 / 12).astype(int))
    assert len(curve) > 36
    np.testing.assert_allclose(curve, expected, atol=0.003)


def test_a_lifetime_is_capped_discounted_and_longer_once_the_risky_months_are_past():
    assert Lifetime(cap=12, discount=0, leaving=[0]).months(np.array([0.0, 80])).tolist() == [
        12,
        12,
    ]
    new, old = Lifetime(cap=2, discount=0.1, leaving=[0.5, 0.1]).months(np.array([0.0, 7]))
    month = 1.1 ** (-1 / 12)
    assert new == pytest.approx(0.5 * month + 0.45 * month**2)
    assert old == pytest.approx(0.9 * month + 0.81 * month**2)


@pytest.mark.parametrize("has_ids", [True, False])
def test_nobody_looks_safe_for_having_been_trained_on(has_ids, tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(3_000, 6)).round(3), columns=[*"abcdef"])
    frame["churned"] = (frame["a"] * frame["b"] + rng.normal(size=3_000) / 2 > 0.6).astype(int)
    if has_ids:
        frame["customer_id"] = [f"C{n}" for n in range(3_000)]
    seen, fresh = frame[:1_500], frame[1_500:]
    Advisor.fit(seen, drafted(seen, "churned", tmp_path), risk_model="lightgbm").save("advisor")
    advisor = Advisor.load("advisor")
    stayers = [advisor.risk(each[each["churned"] == 0]).mean() for each in (seen, fresh)]
    assert stayers[0] == pytest.approx(stayers[1], rel=0.15)

    some, chain = seen.head(12), create_prescription_chain(advisor)
    risks, drivers = advisor.risk(some), advisor.drivers(some)
    assert [chain.invoke(each).risk for each in some.to_dict("records")] == risks.tolist()
    np.testing.assert_allclose(
        drivers.sum(axis=1) + drivers.attrs["base"], np.log(risks / (1 - risks))
    )
