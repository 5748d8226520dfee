"""Tables 3 to 5: ways of choosing an offer, the depth of retrieval, and the cost penalty."""

import numpy as np

from ...engine.deciding import NO_OFFER
from ..harness import Findings, Plot, Series, Table
from ..harness.statistics import word
from .cohort import DEPTH, Choices, Cohort, highest

_PENALTY = 0.25
_HIGH_COST = 3.0
_SHAP_ACTIONS = {
    "Contract": "A_CONTRACT_12M",
    "PaymentMethod": "A_PAYMENT_AUTOPAY",
    "TechSupport": "A_TECH_SUPPORT",
    "OnlineSecurity": "A_ONLINE_SECURITY",
    "MonthlyCharges": "A_PRICE_DISCOUNT",
}
_PUBLISHED_DROP = {
    "Random": 0.137,
    "Rules": 0.074,
    "SHAP": 0.168,
    "SHAP + cost": 0.167,
    "CARRE, top 5": 0.302,
}
_PUBLISHED_EFFICIENCY = {"Random": 0.061, "SHAP": 0.084, "CARRE, top 5": 0.093}
_PUBLISHED_RECALL = {3: 0.013, 4: 0.709, 5: 0.853, 6: 1.0}
_PUBLISHED_SWEEP = {0.1: 0.303, 0.25: 0.302, 0.5: 0.122, 1.0: None, 2.0: None}


def methods(cohort: Cohort) -> Findings:
    """Table 3: CARRE against its baselines."""
    results = {name: cohort.result(choices) for name, choices in _choices(cohort).items()}
    rows = [
        [
            name,
            word(each.risk_drop, ".3f", each.interval),
            _published(_PUBLISHED_DROP.get(name)),
            word(each.helped),
            word(each.cost, ".2f"),
            word(each.efficiency, ".3f"),
            _published(_PUBLISHED_EFFICIENCY.get(name)),
        ]
        for name, each in results.items()
    ]
    headers = ["Method", "Risk drop", "Paper", "Helped", "Cost", "Drop per cost", "Paper"]
    measured = Series(
        name="carre",
        values=[each.risk_drop for each in results.values()],
        intervals=[each.interval for each in results.values()],
    )
    paper = Series(name="Paper", values=[_PUBLISHED_DROP.get(name) for name in results])
    note = f"{len(cohort.frame)} customers, with 95% intervals from 2,000 resamples."
    return Findings(
        metrics={"methods": {name: vars(each) for name, each in results.items()}},
        tables=[Table(title="Ways of choosing (Table 3)", headers=headers, rows=rows, note=note)],
        plots=[
            Plot(title="Mean risk drop", kind="bars", labels=[*results], series=[measured, paper])
        ],
    )


def depths(cohort: Cohort) -> Findings:
    """Table 4: how often the best action is among the first k retrieved."""
    found = {}
    for k in range(1, len(cohort.playbook.actions) + 1):
        choices = cohort.oracle.best_of(cohort.shortlist(k))
        found[k] = vars(cohort.result(choices)) | {
            "recall": (choices == cohort.oracle.action).mean(),
            "no_offer": (choices == NO_OFFER).mean(),
        }
    rows = [
        [
            str(k),
            word(each["recall"]),
            _published(_PUBLISHED_RECALL.get(k), ".1%"),
            word(each["risk_drop"], ".3f"),
            word(each["cost"], ".2f"),
            word(each["no_offer"]),
        ]
        for k, each in found.items()
    ]
    series = [
        Series(name="carre", values=[each["recall"] for each in found.values()]),
        Series(name="Paper", values=[_PUBLISHED_RECALL.get(k) for k in found]),
    ]
    headers = ["k", "Recall", "Paper", "Risk drop", "Cost", "No offer"]
    return Findings(
        metrics={"depths": found},
        tables=[Table(title="Depth of retrieval (Table 4)", headers=headers, rows=rows)],
        plots=[Plot(title="Recall by k", kind="lines", labels=[*map(str, found)], series=series)],
    )


def penalties(cohort: Cohort) -> Findings:
    """Table 5: the sweep of the cost penalty, lambda."""
    simulation = cohort.oracle.simulation
    allowed = simulation.eligible & simulation.worthwhile & cohort.shortlist(DEPTH)
    costs, found = simulation.cost[:, 0], {}
    for penalty in _PUBLISHED_SWEEP:
        choices = highest(simulation.risk_drop - penalty * simulation.cost / costs.max(), allowed)
        is_dear = (costs[choices] >= _HIGH_COST) & (choices != NO_OFFER)
        found[penalty] = vars(cohort.result(choices)) | {"high_cost": is_dear.mean()}
    rows = [
        [
            f"{penalty:.2f}",
            word(each["risk_drop"], ".3f"),
            _published(_PUBLISHED_SWEEP[penalty]),
            word(each["cost"], ".2f"),
            word(each["efficiency"], ".3f"),
            word(each["high_cost"]),
        ]
        for penalty, each in found.items()
    ]
    series = [
        Series(name="carre", values=[each["risk_drop"] for each in found.values()]),
        Series(name="Paper", values=[*_PUBLISHED_SWEEP.values()]),
    ]
    headers = ["λ", "Risk drop", "Paper", "Cost", "Drop per cost", "Costly offers"]
    return Findings(
        metrics={"penalties": found},
        tables=[Table(title="Cost penalty (Table 5)", headers=headers, rows=rows)],
        plots=[
            Plot(title="Risk drop by λ", kind="lines", labels=[*map(str, found)], series=series)
        ],
    )


def _choices(cohort: Cohort) -> dict[str, Choices]:
    simulation = cohort.oracle.simulation
    eligible, costs = simulation.eligible, simulation.cost

    def first_of(*action_ids: str) -> Choices:
        preference = np.zeros(eligible.shape)
        for rank, action_id in enumerate(reversed(action_ids), start=1):
            preference[cohort.playbook.position(action_id)] = rank
        return highest(preference, eligible & (preference > 0))

    drivers, blame = cohort.study.advisor.drivers(cohort.frame), np.zeros(eligible.shape)
    for column, action_id in _SHAP_ACTIONS.items():
        blame[cohort.playbook.position(action_id)] = drivers[column].clip(lower=0)
    implicated, share = eligible & (blame > 0), blame / blame.max(axis=0).clip(min=1e-12)
    return {
        "Random": highest(np.random.default_rng(42).random(eligible.shape), eligible),
        "Rules": first_of("A_PRICE_DISCOUNT", "A_CONTRACT_12M"),
        "SHAP": highest(blame, implicated),
        "SHAP + cost": highest(share - _PENALTY * costs / costs.max(), implicated),
        "CARRE, top 5": cohort.oracle.best_of(cohort.shortlist(DEPTH)),
        "CARRE, all six": cohort.oracle.action,
        "Two years for everyone": first_of("A_CONTRACT_24M"),
    }


def _published(value: float | None, form: str = ".3f") -> str:
    return "" if value is None else word(value, form)
