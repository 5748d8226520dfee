"""The report on a fitted model."""

from rich.console import RenderableType

from ...catalog.spelling import join_words
from ...engine import Advisor, Validation
from .text import bar, footnotes, panel, plain, table

_DRIVERS = 8


def model_view(advisor: Advisor, quality: Validation, drivers: dict[str, float]) -> RenderableType:
    """Show what a model was fitted on, how good it is, and what it leans on."""
    playbook, training = advisor.playbook, advisor.training
    share, rows = quality.leaving_rate, f"{playbook.noun}s"
    if playbook.history or playbook.panel:
        rows = f"dated rows of {rows}" if training.as_of else "rows"
    within = f" within {playbook.period}" if playbook.period else ""
    scores = [
        ("ROC-AUC", f"{quality.roc_auc:.4f}", "0.5 is chance, and 1 is perfect"),
        ("PR-AUC", f"{quality.pr_auc:.4f}", f"{share:.2f} is chance"),
        ("Brier score", f"{quality.brier:.4f}", f"below {share * (1 - share):.2f} beats chance"),
        ("Calibration error", f"{quality.calibration_error:.4f}", "gap to the real leaving rate"),
        ("Lift in the top tenth", f"{quality.lift:.1f}", "1 is chance"),
    ]
    periods = [
        (x.date, f"{x.customers:,}", f"{x.predicted:,.0f}", f"{x.left:,}") for x in quality.periods
    ]
    weights = [*drivers.items()][:_DRIVERS]
    leaned_on = (
        (playbook.column(name).title, f"{weight:.2f}", bar(weight / (weights[0][1] or 1)))
        for name, weight in weights
    )
    protected = [column.name for column in playbook.columns if column.protected]
    parts = [
        plain(
            f"Fitted the {playbook.risk_model} model on {len(playbook.inputs)} columns and "
            f"{training.rows:,} {rows}, of which {training.left / training.rows:.1%} left{within}."
        ),
        table(["On a later period" if periods else "Cross-validated", "", ""], scores),
        plain(quality.method, "dim"),
        table(["Date", ">Customers", ">Predicted", ">Left"], periods) if periods else None,
        table(["What moves the risk", ">Mean log-odds", ""], leaned_on),
        footnotes(
            (), f"Protected, and not in the model: {join_words(protected)}." if protected else None
        ),
    ]
    return panel(f"Advisor for the playbook {playbook.name}", parts, synthetic=training.synthetic)
