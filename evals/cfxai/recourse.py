"""The `recourse` suite: carre's searches beside their peers, on the same customers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from ...catalog import Number
from ...catalog.playbook import ModelKind
from ...engine import Advisor
from ...engine.recourse import Finder
from ...engine.risk import Floats
from ...engine.tables import Customers, code_frame
from ..baselines import fit_pipeline, model_inputs
from ..harness import Experiments, Findings, Plot, Series, Table
from ..harness.statistics import mean, word
from .domains import SEEDS, Domain, as_suite, baseline_library, split
from .peers import Changes, Dice, open_moves, scan

# The paper does not give its other two settings. Ours scale each weight's excess over 1.
COST_SETTINGS = {"lower": 0.5, "default": 1.0, "higher": 1.5}

_TARGET = 0.5
_FORMS = {
    "validity": ".2f",
    "proximity": ".2f",
    "sparsity": ".2f",
    "plausibility": ".2f",
    "cost": ".2f",
    "exact_saves": ".0%",
    "ms": ",.2f",
}

Search = Callable[[pd.DataFrame], list[Changes | None]]


def recourse_suite(domains: Sequence[Domain], customers: int) -> Experiments:
    """Search for the test rows at risk, under the logistic model and under the network."""
    baseline_library("dice_ml")
    work = {
        f"{domain.playbook.name}, {kind}": partial(_search, domain, kind, customers)
        for domain in domains
        for kind in ("logistic", "network")
    }
    return as_suite("recourse", domains, work, customers=customers)


def _search(domain: Domain, kind: ModelKind, customers: int) -> Findings:
    *fitted, test = split(domain.examples, SEEDS[0])
    training, held = domain.frame.iloc[np.concatenate(fitted)], domain.frame.iloc[test]
    advisor = Advisor.fit(training, domain.playbook, risk_model=kind)
    at_risk = held[advisor.risk(held) >= _TARGET].head(customers)
    return _compare(_Judge(advisor, training, held, at_risk))


@dataclass(frozen=True)
class _Judge:
    """Rescores answers, and measures them."""

    advisor: Advisor
    training: pd.DataFrame
    held: pd.DataFrame
    at_risk: pd.DataFrame

    def searches(self, setting: float) -> dict[str, Search]:
        """Give carre's searches, which are told the weights."""
        columns = [
            column.model_copy(update={"lever": lever.model_copy(update={"weight": weight})})
            if (lever := column.lever) and (weight := _reweigh(lever.weight, setting))
            else column
            for column in self.advisor.playbook.columns
        ]
        playbook = self.advisor.playbook.replaced(columns=tuple(columns))
        finder = partial(
            Finder, playbook, self.advisor.model, self.advisor.training.spreads, _TARGET
        )
        finders = {"exact": finder()}
        if playbook.risk_model == "network":
            finders["gradient, K = 10"] = finder("gradient")
            finders["gradient, K = 3"] = finder("gradient", top_k=3)
            finders["gradient, unguided"] = finder(
                "gradient", top_k=len(columns), weighs_cost=False
            )
        return {name: partial(_ask, each) for name, each in finders.items()}

    def peers(self) -> dict[str, Search]:
        """Give the searches that know nothing of the weights, or only the default ones."""
        peers: dict[str, Search] = {"DiCE": Dice(self.advisor, self.training)}
        if self.advisor.playbook.risk_model == "logistic":
            pipeline = fit_pipeline(self.training, self.advisor.playbook)
            peers["scikit-learn scan"] = partial(scan, pipeline, self.advisor)
        return peers

    def measure(self, answers: list[Changes | None], setting: float) -> pd.DataFrame:
        """Give a row of figures for each answer that reaches the target within the limits."""
        playbook = self.advisor.playbook
        records = model_inputs(self.at_risk, playbook).to_dict("records")
        changed = pd.DataFrame(
            [now | (new or {}) for now, new in zip(records, answers, strict=True)]
        )
        before, after = self._code(self.at_risk), self._code(changed)
        moves = pd.DataFrame(
            {name: self._gap(name, after[name], before[name]) for name in playbook.levers}
        )
        weights = [
            _reweigh(each.lever.weight, setting) for each in playbook.levers.values() if each.lever
        ]
        figures = {
            "proximity": moves.sum(axis=1),
            "sparsity": (moves > 0).sum(axis=1),
            "plausibility": self._is_plausible(after),
            "cost": moves @ weights,
        }
        allowed = map(_is_allowed, answers, open_moves(self.advisor, self.at_risk))
        return pd.DataFrame(figures)[(self.advisor.risk(changed) < _TARGET) & [*allowed]]

    def _code(self, frame: pd.DataFrame) -> Customers:
        return code_frame(frame, self.advisor.playbook).customers

    def _gap(self, name: str, first: Floats, second: Floats) -> Floats:
        if isinstance(self.advisor.playbook.column(name), Number):
            return np.nan_to_num(
                abs(first - second) / (self.advisor.training.spreads[name].range or 1)
            )
        return (first != second).astype(float)

    def _is_plausible(self, customers: Customers) -> Any:
        """Tell which rows are as near to a training row as 95% of real held-out rows are."""
        return self._remoteness(customers) <= self._usual_remoteness

    @cached_property
    def _usual_remoteness(self) -> float:
        return float(np.quantile(self._remoteness(self._code(self.held.head(500))), 0.95))

    @cached_property
    def _known(self) -> Customers:
        return self._code(self.training.head(10_000))

    def _remoteness(self, customers: Customers) -> Floats:
        known = self._known
        gaps = (self._gap(name, values[:, None], known[name]) for name, values in customers.items())
        return np.min(sum(gaps), axis=1)


def _compare(judge: _Judge) -> Findings:
    name = f"{judge.advisor.playbook.name}, {judge.advisor.playbook.risk_model}"
    if judge.at_risk.empty:
        return Findings(warnings=[f"{name}: no test row has a risk of {_TARGET} or more."])
    peers = {method: _timed(search, judge.at_risk) for method, search in judge.peers().items()}
    found: dict[str, dict[str, dict[str, float | None]]] = {}
    reachable = 0
    for setting, factor in COST_SETTINGS.items():
        own = {
            method: _timed(each, judge.at_risk) for method, each in judge.searches(factor).items()
        }
        timed = own | peers
        valid = {method: judge.measure(answers, factor) for method, (answers, _) in timed.items()}
        reachable = len(valid["exact"])
        found[setting] = {
            method: _summarise(valid[method], valid["exact"]) | {"ms": ms}
            for method, (_, ms) in timed.items()
        }
    default = found["default"]
    table = Table(
        title=f"{name}: {len(judge.at_risk)} at risk, of whom {reachable} can get below {_TARGET}",
        headers=[
            "Method",
            "Valid",
            "Distance",
            "Changes",
            "Plausible",
            "Cost",
            "Exact saves",
            "ms",
        ],
        rows=[
            [method, *(word(x[key], _FORMS[key]) for key in _FORMS)]
            for method, x in default.items()
        ],
        note="Validity is among those who can. The rest are means over a method's valid answers.",
    )
    costs = Table(
        title=f"{name}: cost under each setting",
        headers=["Method", *map(str.capitalize, found)],
        rows=[
            [method, *(word(x[method]["cost"], ".2f") for x in found.values())]
            for method in default
        ],
    )
    series = [
        Series(name=key, values=[x["cost"] for x in each.values()]) for key, each in found.items()
    ]
    plot = Plot(title=f"{name}: mean cost", kind="bars", labels=[*default], series=series)
    metrics = {name: {"at_risk": len(judge.at_risk), "reachable": reachable, **found}}
    return Findings(metrics=metrics, tables=[table, costs], plots=[plot])


def _summarise(valid: pd.DataFrame, exact: pd.DataFrame) -> dict[str, float | None]:
    both = valid.index.intersection(exact.index)
    cost = valid["cost"][both].sum()
    return {
        "validity": len(both) / len(exact) if len(exact) else None,
        **{str(key): mean(values.tolist()) for key, values in valid.items()},
        "exact_saves": 1 - exact["cost"][both].sum() / cost if cost else None,
    }


def _timed(search: Search, frame: pd.DataFrame) -> tuple[list[Changes | None], float]:
    """Give the answers and the milliseconds a customer, after one search to warm up."""
    search(frame.head(1))
    start = perf_counter()
    return search(frame), (perf_counter() - start) * 1000 / len(frame)


def _ask(finder: Finder, frame: pd.DataFrame) -> list[Changes | None]:
    return [answer.get("changes") for answer in finder(code_frame(frame, finder.playbook))]


def _is_allowed(changes: Changes | None, moves: dict[str, dict[Any, float]]) -> bool:
    return changes is not None and all(
        new in moves[name] if isinstance(new, str) else min(moves[name]) <= new <= max(moves[name])
        for name, new in changes.items()
    )


def _reweigh(weight: float, setting: float) -> float:
    return weight + max(weight - 1, 0) * (setting - 1)
