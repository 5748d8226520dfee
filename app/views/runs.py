"""Eval runs, and comparisons between them."""

from collections.abc import Sequence

from rich.console import Group, RenderableType

from ...evals.harness import Run
from ...evals.harness.comparing import ChangedCase, Comparison
from ...evals.harness.statistics import word
from .findings import findings_view
from .text import panel, plain, table

_MOST_CHANGES = 15
_LONGEST_ANSWER = 60


def run_view(run: Run) -> RenderableType:
    """Show a run's tables and warnings."""
    title = f"{run.suite}: {run.label}" if run.label else run.suite
    shown = findings_view(title, run.findings, synthetic=run.synthetic)
    if not (cost := run.usage["per_case"])["calls"]:
        return shown
    each = (
        f"A case took {cost['calls']:.1f} calls, {cost['input_tokens']:,.0f} tokens in and "
        f"{cost['output_tokens']:,.0f} out, and {cost['median_seconds']:.2f} s at the median "
        f"({cost['p95_seconds']:.2f} s at p95)."
    )
    return Group(shown, plain(each, "dim"))


def runs_view(runs: Sequence[Run]) -> RenderableType:
    """Show several runs, a line each."""

    def result(run: Run) -> str:
        metrics = run.findings.metrics
        if "macro_f1" in metrics:
            agreement = word(metrics["agreement"], interval=metrics["agreement_interval"])
            f1, violations = word(metrics["macro_f1"], ".3f"), word(metrics["violation_rate"])
            return f"{agreement}\nF1 {f1}, violations {violations}"
        # Format 1 did not name its main figure.
        key = run.main or next((x for x in ("score", "catch_rate", "right") if x in metrics), None)
        return f"{key} {word(metrics[key], '.3f')}" if key else ""

    rows = ((f"{run.id}\n{run.suite}", run.label, result(run), run.errors) for run in runs)
    listed = table(["Run", "Settings", "Result", ">Errors"], rows)
    return panel("Runs", [listed], synthetic=any(run.synthetic for run in runs))


def comparison_view(found: Comparison, a: Run, b: Run) -> RenderableType:
    """Show the paired difference, and the cases that changed."""
    form = ".2f" if a.is_graded else ".1%"
    style = {"better": "bold green", "worse": "bold red"}.get(found.verdict, "bold yellow")
    verdict = (
        f"B is {found.verdict}" if found.verdict in {"better", "worse"} else "No clear difference"
    )
    difference = word(found.difference, f"+{form}", found.interval)
    unpaired = f", leaving out {found.unpaired} that were not scored in both" * bool(found.unpaired)
    sides = [
        ("A", a.id, a.label, word(found.mean_a, form)),
        ("B", b.id, b.label, word(found.mean_b, form)),
    ]
    groups = [(group, each["fixed"], each["broken"]) for group, each in found.by_group.items()]
    parts = [
        plain(f"{verdict}: {difference}, p = {found.p_value:.2g}", style),
        plain(
            f"Paired over {found.n} cases{unpaired}; {found.test} test, 95% bootstrap interval. "
            f"The runs differ in: {', '.join(found.differs_in) or 'nothing'}."
        ),
        table(["", "Run", "Settings", ">Mean"], sides),
        table(["Group", ">Fixed", ">Broken"], groups),
        _changes("Broken", found.broken),
        _changes("Fixed", found.fixed),
    ]
    return panel(f"{a.suite}: B against A", parts, synthetic=a.synthetic)


def _changes(title: str, changes: list[ChangedCase]) -> RenderableType | None:
    rows = [
        (each.case, each.group, each.before[:_LONGEST_ANSWER], each.after[:_LONGEST_ANSWER])
        for each in changes[:_MOST_CHANGES]
    ]
    more = [plain("The rest are in --json.", "dim")] * (len(changes) > _MOST_CHANGES)
    headers = [f"{title} ({len(changes)})", "Group", "A", "B"]
    return Group(table(headers, rows), *more) if changes else None
