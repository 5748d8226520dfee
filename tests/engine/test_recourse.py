from itertools import product

import numpy as np
import pandas as pd
import pytest
from businesses import formula_advisor, small_playbook
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from carre.catalog import CarreError, PlaybookError
from carre.engine import Advisor
from carre.engine.recourse import exact

ADD_ONS = ["TechSupport", "OnlineSecurity", "OnlineBackup", "DeviceProtection"]
CONTRACTS = ["Month-to-month", "One year", "Two year"]
AUTOMATIC = ["Bank transfer (automatic)", "Credit card (automatic)"]
ADVISORS = ["advisor", "paper_advisor", "network_advisor", "boosted_advisor"]
FEES = pd.DataFrame({"fee": np.linspace(20, 120, 201)})


def fee(**lever):
    return {"name": "fee", "type": "number", "unit": "$", "lever": lever}


def brute_force(advisor, record, moves):
    """Give every row of a grid, with its cost and risk. `moves` has each value's cost."""
    combinations = [*product(*(each.items() for each in moves.values()))]
    rows = [record | dict(zip(moves, (v for v, _ in each), strict=True)) for each in combinations]
    grid = pd.DataFrame(rows)
    return grid.assign(
        cost=[sum(cost for _, cost in each) for each in combinations], risk=advisor.risk(grid)
    )


def telco_moves(record, span):
    now = record["MonthlyCharges"]
    prices = [
        max(round(now * (1 - 0.03 * k), 2), np.ceil(now * 70 - 1e-6) / 100) for k in range(11)
    ]
    later = CONTRACTS[CONTRACTS.index(record["Contract"]) + 1 :]
    others = {
        "Contract": dict.fromkeys(later, 3),
        "PaymentMethod": dict.fromkeys(AUTOMATIC * (record["PaymentMethod"] not in AUTOMATIC), 1),
        **{name: {"Yes": 1} if record[name] == "No" else {} for name in ADD_ONS},
    }
    moves = {name: {record[name]: 0} | each for name, each in others.items()}
    return moves | {"MonthlyCharges": {price: 3 * (now - price) / span for price in prices}}


def assert_is_best(answer, grid, tolerance=1e-9):
    reaching = grid[grid["risk"] < answer.target]
    assert answer.proven
    assert answer.found == (len(reaching) > 0)
    if answer.found:
        assert answer.cost == pytest.approx(reaching["cost"].min(), abs=tolerance)
    else:
        assert answer.risk_after == pytest.approx(grid["risk"].min(), abs=tolerance)


@pytest.mark.parametrize("which", ADVISORS)
@pytest.mark.parametrize("target", [0.5, 0.15, 0.01])
def test_the_exact_search_equals_brute_force_on_telco(request, which, target, customers):
    advisor = request.getfixturevalue(which)
    frame, span = customers[advisor.risk(customers) > 0.4].head(12), advisor.training.spreads
    for record, answer in zip(
        frame.to_dict("records"), advisor.recourse(frame, target), strict=True
    ):
        moves = telco_moves(record, span["MonthlyCharges"].range)
        assert_is_best(answer, brute_force(advisor, record, moves), tolerance=5e-4)
        changed = advisor.advise(record | answer.changes, candidates="all")
        assert changed.risk == pytest.approx(answer.risk_after)
        assert all(moves[name][new] for name, new in answer.changes.items() if name in ADD_ONS)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.integers(0, 10**6), st.sampled_from(["additive", "logistic", "bumpy"]), st.floats(0.05, 0.6)
)
def test_the_exact_search_equals_brute_force_on_random_grids(monkeypatch, seed, kind, target):
    monkeypatch.setattr(exact, "_FEW_PATHS", 0)
    monkeypatch.setattr(exact, "_BLOCK_PATHS", 50)
    rng, names = np.random.default_rng(seed), list("abcd")
    weights, slopes = rng.uniform(0.2, 3, 4).tolist(), rng.normal(0, 0.6, (2, 4))
    frame = pd.DataFrame(rng.integers(0, 5, (300, 4)), columns=names)
    columns = [
        {"name": name, "type": "number", "maximum": 4, "lever": {"step": 1, "weight": weight}}
        for name, weight in zip(names, weights, strict=True)
    ]
    if kind == "bumpy":
        advisor = formula_advisor(
            lambda x: 0.5 + 0.24 * np.sin(x[names].to_numpy() @ slopes.T).sum(axis=1),
            frame,
            *columns,
        )
    else:
        left = rng.logistic(size=300) < (frame - 2) @ slopes[0]
        advisor = Advisor.fit(
            frame.assign(id=0, left=left), small_playbook(*columns), risk_model=kind
        )

    asked = frame.head(6).assign(id=0)
    answers = advisor.recourse(asked, target, alternatives=3)
    for record, answer in zip(asked.to_dict("records"), answers, strict=True):
        moves = {
            name: {new: weight * (new - record[name]) / 4 for new in range(record[name], 5)}
            for name, weight in zip(names, weights, strict=True)
        }
        grid, moved, costs = brute_force(advisor, record, moves), [], []
        assert_is_best(answer, grid)
        for row in grid[grid["risk"] < target].sort_values(["cost", "risk"]).to_dict("records"):
            levers = {name for name in names if row[name] != record[name]}
            if not any(earlier <= levers for earlier in moved):
                moved.append(levers)
                costs.append(row["cost"])
        assert [each.cost for each in answer.alternatives] == pytest.approx(costs[1:4])


def test_a_frozen_column_never_changes():
    frame = pd.DataFrame({"age": [*range(20, 80)] * 2, "plan": ["basic"] * 60 + ["plus"] * 60})
    plan = {
        "name": "plan",
        "type": "category",
        "levels": ["basic", "plus"],
        "lever": {"to": "plus"},
    }
    advisor = formula_advisor(
        lambda x: x["age"] / 100 - 0.05 * (x["plan"] == "plus"),
        frame,
        {"name": "age", "type": "number"},
        plan,
    )
    asked = pd.DataFrame({"id": [1, 2], "age": [52, 79], "plan": "basic"})
    before = asked.copy()
    answers = advisor.recourse(asked)
    assert [(each.found, each.changes) for each in answers] == [
        (True, {"plan": "plus"}),
        (False, {"plan": "plus"}),
    ]
    pd.testing.assert_frame_equal(asked, before)


def test_limits_hold_and_an_unreachable_row_gets_the_closest():
    advisor = formula_advisor(lambda x: x["fee"].clip(0, 100) / 100, FEES, fee(step=-1, up_to=20))
    first, middle, last = advisor.recourse(pd.DataFrame({"id": [*"abc"], "fee": [55, 80, 69]}))
    assert (first.changes, last.changes) == ({"fee": 49}, {"fee": 49})
    assert (middle.found, middle.proven, middle.changes) == (False, True, {"fee": 60})
    assert middle.risk_after == 0.6
    assert middle.verdict == "No allowed changes get the risk below 50%. The closest:"


def test_rounding_cannot_undo_an_answer():
    advisor = formula_advisor(
        lambda x: np.where(x["fee"] >= 49.996, 0.9, 0.1), FEES, fee(step=-0.005, up_to=10)
    )
    answer = advisor.find_path({"fee": 52.5})
    assert (answer.changes, answer.risk_after) == ({"fee": 49.99}, 0.1)
    assert answer.rule == "Move fee from $52.50 to $49.99."


@pytest.mark.parametrize("which", ADVISORS)
def test_an_answer_does_not_depend_on_the_other_rows(request, which, customers):
    advisor = request.getfixturevalue(which)
    frame = customers[advisor.risk(customers) > 0.5].head(40)
    together = advisor.recourse(frame, 0.3, alternatives=2)
    backwards = advisor.recourse(frame[::-1], 0.3, alternatives=2)[::-1]
    alone = [advisor.find_path(each, 0.3, alternatives=2) for each in frame.to_dict("records")]
    routes = [
        [(each.customer_id, [route.changes for route in each.routes]) for each in answers]
        for answers in (together, backwards, alone)
    ]
    assert routes[0] == routes[1] == routes[2]
    assert [each.customer_id for each in together] == frame["customerID"].tolist()


def test_no_impossible_row_and_no_move_from_a_blank(advisor, record):
    offline = record | dict.fromkeys(ADD_ONS, "No internet service") | {"InternetService": "No"}
    odd = [offline, record | {"InternetService": "No"}, record | dict.fromkeys(ADD_ONS)]
    for answer in advisor.recourse(pd.DataFrame(odd), 0.001):
        assert answer.changes
        assert not answer.changes.keys() & {*ADD_ONS}


def test_safe_and_untrusted_rows_keep_their_places(advisor, record):
    rows = [record | {"Contract": "trial"}, record | {"Contract": "Two year", "tenure": 70}, record]
    bad, safe, risky = advisor.recourse(pd.DataFrame(rows))
    assert (bad.found, bad.risk_after) == (False, None)
    assert "Contract is 'trial', not one of: Month-to-month" in bad.problem
    assert (safe.found, safe.changes, safe.cost) == (True, {}, 0)
    assert risky.changes
    assert advisor.recourse(pd.DataFrame(rows).head(0)) == []


def test_a_search_that_is_cut_short_says_so(network_advisor, record, monkeypatch):
    best = network_advisor.find_path(record, 0.5)
    assert best.changes
    monkeypatch.setattr(exact, "MOST_PATHS", 5)
    answer = network_advisor.find_path(record, 0.5)
    assert (answer.found, answer.proven) == (True, False)
    assert answer.cost >= best.cost
    assert "not proven cheapest" in answer.verdict


def test_the_gradient_search_is_valid_and_keeps_to_its_mask(network_advisor, customers):
    frame = customers[network_advisor.risk(customers) > 0.5]
    cheapest = network_advisor.recourse(frame)
    answers = network_advisor.recourse(frame, method="gradient")
    assert sum(each.found for each in answers) >= 0.93 * sum(each.found for each in cheapest)
    for record, answer, best in zip(frame.to_dict("records"), answers, cheapest, strict=True):
        assert network_advisor.advise(record | answer.changes).risk == pytest.approx(
            answer.risk_after
        )
        assert not answer.found or answer.cost >= best.cost - 1e-9
        assert not answer.proven
    importance = network_advisor.model.importance
    top = sorted(network_advisor.playbook.levers, key=importance.get)[-3:]
    masked = network_advisor.recourse(frame, method="gradient", top_k=3)
    assert {name for each in masked for name in each.changes} <= {*top}
    assert network_advisor.recourse(frame, 1, method="gradient")[0].changes == {}


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"target": 30}, "up to 1, not 30"),
        ({"target": float("nan")}, "not nan"),
        ({"method": "dice"}, "exact or gradient"),
        ({"method": "gradient"}, "risk model is network"),
        ({"alternatives": 99}, "0 to 10"),
    ],
)
def test_a_question_with_no_answer_is_refused(advisor, customers, options, said):
    with pytest.raises(CarreError, match=said):
        advisor.recourse(customers, **options)


@pytest.mark.parametrize(
    ("column", "said"),
    [
        (fee(step=-1), "no end"),
        (fee(step="-3%"), "'up_to' in percent"),
        (fee(step="lots", up_to=3), "no size"),
        (fee(step=1e-3, up_to=100), "10,000 steps"),
        (fee(step=1, up_to=3) | {"protected": True}, "cannot be a lever"),
        ({"name": "p", "type": "category", "levels": ["plus"], "lever": {"to": "plsu"}}, "'plus'"),
    ],
)
def test_a_faulty_lever_is_refused(column, said):
    with pytest.raises(PlaybookError, match=said):
        small_playbook(column, {"name": "other", "type": "number"})
