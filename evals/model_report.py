"""The report that `carre fit` writes beside an advisor."""

import pandas as pd

from ..engine import Advisor
from ..engine.books import group_totals, proxies
from ..engine.risk import Validation
from .report import Findings, Plot, Series, Table
from .report.calibration import calibration_plot

_CHECKED_ROWS = 20_000
_EXPLAINED_ROWS = 300
_MOST_DRIVERS = 15


def model_report(advisor: Advisor, frame: pd.DataFrame, validation: Validation) -> Findings:
    """Report a model's quality, calibration and drivers, and how it treats protected groups."""
    playbook = advisor.playbook
    rows = frame.sample(min(len(frame), _CHECKED_ROWS), random_state=0)
    importance = advisor.importance(rows.head(_EXPLAINED_ROWS))
    groups = group_totals(rows, advisor.prescribe(rows, explain=False, candidates="all"), playbook)
    stand_ins, leading = proxies(rows, playbook), importance.head(_MOST_DRIVERS)

    quality = Table(
        title="Cross-validated quality",
        headers=["Model", "ROC-AUC", "PR-AUC", "Brier score", "Calibration error"],
        rows=[
            [kind + " (chosen)" * (kind == validation.model), *(f"{x:.4f}" for _, x in scores)]
            for kind, scores in validation.compared.items()
        ],
        note="Five folds, with the copies of a row in one fold.",
    )
    by_group = Table(
        title="Offer rates by protected group",
        headers=["Column", "Group", "Rows", "Mean risk", "Offered"],
        rows=[
            [x.column, x.group, f"{x.rows:,}", f"{x.mean_risk:.1%}", f"{x.offer_rate:.1%}"]
            for x in groups
        ],
        note="The model never reads these columns. A gap comes from inputs that differ by group.",
    )
    drivers = Plot(
        title="What moves the risk",
        kind="bars",
        labels=[playbook.column(str(name)).title for name in leading.index],
        series=[Series(name="drivers", values=leading.tolist())],
        x_title="Mean absolute SHAP value, in log-odds",
    )
    return Findings(
        metrics={
            "drivers": importance.to_dict(),
            "groups": [each.model_dump() for each in groups],
            "proxies": stand_ins,
        },
        tables=[quality, by_group] if groups else [quality],
        plots=[
            calibration_plot("Calibration", {validation.model: validation.calibration}),
            drivers,
        ],
        warnings=stand_ins,
    )
