"""The report on a fitted model."""

from rich.console import RenderableType

from ...catalog.spelling import join_words
from ...engine import Advisor, Quality
from .text import bar, footnotes, panel, plain, table

_DRIVERS = 8


def model_view(advisor: Advisor, quality: Quality, drivers: dict[str, float]) -> RenderableType:
    """Show what a model was fitted on, how good it is, and what it leans on."""
    playbook, training = advisor.playbook, advisor.training
    share = training.left / training.rows
    scores = [
        ("ROC-AUC", f"{quality.roc_auc:.4f}", "0.5 is chance, and 1 is perfect"),
        ("PR-AUC", f"{quality.pr_auc:.4f}", f"{share:.2f} is chance"),
        ("Brier score", f"{quality.brier:.4f}", f"below {share * (1 - share):.2f} beats chance"),
        ("Calibration error", f"{quality.calibration_error:.4f}", "gap to the real leaving rate"),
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
            f"{training.rows:,} {playbook.noun}s, of whom {share:.1%} left."
        ),
        table(["Cross-validated", "", ""], scores),
        table(["What moves the risk", ">Mean log-odds", ""], leaned_on),
        footnotes(
            (), f"Protected, and not in the model: {join_words(protected)}." if protected else None
        ),
    ]
    return panel(f"Advisor for the playbook {playbook.name}", parts, synthetic=training.synthetic)
