"""The `models` suite: the network against its baselines and ablations, over the paper's seeds."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

from ...catalog import Playbook
from ...engine.risk import (
    Examples,
    LogOdds,
    background_of,
    calibration,
    estimate_drivers,
    mean_outcomes,
    probability,
    spreads_of,
)
from ...engine.tables import Customers
from ..harness import Experiments, Findings, Plot, Series, Table
from ..harness.statistics import word
from ..report.calibration import calibration_plot
from .contenders import BASELINES, NETWORK, NO_INDICATOR, Contest, scores
from .domains import SEEDS, Domain, as_suite, pool, split

_EXPLAINED_ROWS = 40
_TESTED = ("accuracy", "macro_f1", "roc_auc")
_HEADERS = {
    "accuracy": "Acc.",
    "precision": "Prec.",
    "recall": "Recall",
    "f1": "F1",
    "roc_auc": "ROC",
    "pr_auc": "PR",
    "brier": "Brier",
    "calibration_error": "ECE",
    "shap_fidelity": "Fid.",
}
_COURSES = {
    "Loss": ("training loss", "validation loss"),
    "Validation scores": ("accuracy", "precision", "recall", "roc_auc", "brier"),
    "Gradient": ("gradient norm",),
}


def models_suite(domains: Sequence[Domain], seeds: int, trials: int) -> Experiments:
    """Give the contest on each table and, given several, on all of them pooled."""
    tables = {each.playbook.name: (each.playbook, each.examples) for each in domains}
    tables |= {"pooled": pool(domains)} if len(domains) > 1 else {}
    work = {
        name: partial(_compare, name, *table, SEEDS[:seeds], trials)
        for name, table in tables.items()
    }
    return as_suite("models", domains, work, seeds=SEEDS[:seeds], trials=trials)


def _compare(
    name: str, playbook: Playbook, examples: Examples, seeds: Sequence[int], trials: int
) -> Findings:
    results, plots = {}, []
    for seed in seeds:
        training, validation, test = map(examples.select, split(examples, seed))
        contest = Contest(playbook, training, validation, seed)
        models = contest.train(trials)
        risks = {model: probability(score(test.customers)) for model, score in models.items()}
        results |= {(model, seed): scores(risk, test.left) for model, risk in risks.items()}
        if seed == seeds[0]:
            background = background_of(playbook, spreads_of(playbook, training.customers))
            explained = test.select(slice(_EXPLAINED_ROWS)).customers
            for model, score in models.items():
                results[model, seed]["shap_fidelity"] = _fidelity(score, explained, background)
            curves = {
                model: calibration(risks[model], test.left) for model in (NETWORK, *BASELINES)
            }
            plots = [calibration_plot(f"{name}: calibration", curves), *_courses(name, contest)]

    found = pd.DataFrame.from_dict(results, orient="index")
    means = found.groupby(level=0, sort=False).mean()
    tests, tested = _paired_tests(name, found)
    table = Table(
        title=f"{name}: test scores, the mean of {len(seeds)} seeds",
        headers=["Model", *_HEADERS.values()],
        rows=[
            [str(model), *(f"{row[key]:.3f}" for key in _HEADERS)]
            for model, row in means.iterrows()
        ],
        note="ROC and PR are areas under the curves, and ECE is the calibration error. Fid. is "
        "SHAP fidelity: how well a column's value correlates with the effect of removing it.",
    )
    by_seed = {model: found.loc[model].drop(columns="shap_fidelity") for model in means.index}
    metrics = {
        "mean": means.to_dict("index"),
        "by_seed": {model: each.to_dict("index") for model, each in by_seed.items()},
        "paired_tests": tests,
    }
    return Findings(metrics={name: metrics}, tables=[table, tested], plots=plots)


def _fidelity(log_odds: LogOdds, customers: Customers, background: Customers) -> float:
    values = [*estimate_drivers(log_odds, customers, background)[1].values()]
    without = mean_outcomes(log_odds, customers, background, 1 - np.eye(len(customers)))
    return float(np.corrcoef(np.ravel(values), np.ravel(log_odds(customers) - without))[0, 1])


def _paired_tests(name: str, found: pd.DataFrame) -> tuple[dict[str, object], Table]:
    """Test the network against each other model, seed by seed."""
    own, tests, rows = found.loc[NETWORK], {}, []
    for model in found.index.unique(0).drop(NETWORK):
        gaps = {key: np.asarray(own[key] - found.loc[model][key]) for key in _TESTED}
        tests[model] = {
            key: {"difference": gap.mean(), "p": _p_value(gap)} for key, gap in gaps.items()
        }
        cells = (f"{x['difference']:+.3f} (p {word(x['p'], '.2f')})" for x in tests[model].values())
        rows.append([model, *cells])
    spreads = ", ".join(f"{np.std(own[key], ddof=len(own) > 1):.3f}" for key in _TESTED)
    table = Table(
        title=f"{name}: the network less each other model",
        headers=["Model", "Accuracy", "Macro F1", "ROC-AUC"],
        rows=rows,
        note=f"Paired t-tests over seeds whose splits overlap, so a p-value is only a guide. The "
        f"network's standard deviations are {spreads}."
        + " The pooled ROC-AUC gains from the domains' unlike leaving rates."
        * (NO_INDICATOR in tests),
    )
    return tests, table


def _p_value(gaps: np.ndarray) -> float | None:
    return float(stats.ttest_1samp(gaps, 0).pvalue) if np.ptp(gaps) > 1e-12 else None  # pyright: ignore


def _courses(name: str, contest: Contest) -> list[Plot]:
    epochs = [*map(float, range(1, len(contest.history["accuracy"]) + 1))]
    return [
        Plot(
            title=f"{name}: {title.lower()} by epoch",
            kind="lines",
            series=[Series(name=key, values=[*contest.history[key]], x=epochs) for key in keys],
            x_title="Epoch",
        )
        for title, keys in _COURSES.items()
    ]
