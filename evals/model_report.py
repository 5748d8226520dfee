"""The report that `carre fit` writes beside an advisor."""

import pandas as pd

from ..catalog.history import UNKNOWN_PERIOD
from ..engine import Advisor
from ..engine.books import group_totals, proxies
from ..engine.history import Past
from ..engine.risk import Validation
from ..engine.tables import already_left
from ..engine.training import CHANCE
from .report import Findings, Plot, Series, Table
from .report.calibration import calibration_plot

_CHECKED_ROWS = 20_000
_EXPLAINED_ROWS = 300
_MOST_DRIVERS = 15
_FAR = 1.6


def model_report(advisor: Advisor, past: Past, validation: Validation) -> Findings:
    """Report a model's quality, calibration and drivers, and how it treats protected groups."""
    playbook, frame = advisor.playbook, past.export.frame
    if playbook.history:
        frame = frame[~already_left(frame, playbook).to_numpy(bool, na_value=False)]
    rows = frame.sample(min(len(frame), _CHECKED_ROWS), random_state=0)
    importance = advisor.importance(rows.head(_EXPLAINED_ROWS))
    groups = group_totals(rows, advisor.prescribe(rows, explain=False, candidates="all"), playbook)
    stand_ins, leading = proxies(rows, playbook), importance.head(_MOST_DRIVERS)

    quality = Table(
        title="Quality on a later period" if validation.periods else "Cross-validated quality",
        headers=["Model", "ROC-AUC", "PR-AUC", "Brier score", "Calibration error"],
        rows=[
            [kind + " (chosen)" * (kind == validation.model), *(f"{x:.4f}" for _, x in scores)]
            for kind, scores in validation.compared.items()
        ],
        note=f"{validation.method} Lift in the riskiest tenth: {validation.lift:.1f}.",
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
    found = Findings(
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
    return Findings.joined(
        [_doubts(advisor, rows, validation), found, _over_time(past, validation)]
    )


def _doubts(advisor: Advisor, rows: pd.DataFrame, validation: Validation) -> Findings:
    warnings = [] if validation.better_than_chance else [CHANCE]
    warnings += [] if advisor.playbook.period else [UNKNOWN_PERIOD]
    for last in validation.periods[-1:]:
        if abs(last.predicted - last.left) > max(0.15 * last.left, 3 * last.predicted**0.5):
            warnings.append(
                f"For {last.date}, {last.predicted:,.0f} leavers were predicted and {last.left:,} "
                "left. The rate of leaving is changing, so take totals as rough."
            )
    now, then = float(pd.Series(advisor.risk(rows)).mean()), validation.leaving_rate
    if advisor.playbook.history and not 1 / _FAR < now / then < _FAR:
        warnings.append(
            f"Today's customers get a mean risk of {now:.1%}, where {then:.1%} lately left. Most "
            "likely an input was not known on past dates. Check the strongest drivers."
        )
    return Findings(warnings=warnings)


def _over_time(past: Past, validation: Validation) -> Findings:
    periods, cohorts = validation.periods, past.retention.by_cohort() if past.retention else {}
    leavers = Table(
        title="Predicted against real leavers, by period",
        headers=["Date", "Customers", "Predicted", "Left"],
        rows=[[x.date, f"{x.customers:,}", f"{x.predicted:,.0f}", f"{x.left:,}"] for x in periods],
        note="Each by a model of only what was known on that date. A large book is sampled.",
    )
    curves = Plot(
        title="Retention by cohort",
        kind="lines",
        series=[Series(name=name, values=[*curve]) for name, curve in cohorts.items()],
        x_title="Months since joining",
        y_title="Share still here",
    )
    return Findings(
        metrics={"retention": cohorts} if cohorts else {},
        tables=[leavers] if periods else [],
        plots=[curves] if cohorts else [],
    )
