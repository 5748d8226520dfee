"""A plan's outlook and a campaign's results as tables and plots, for the terminal and for HTML."""

from ..catalog import Playbook
from ..catalog.spelling import money
from ..engine.campaigns import ArmReport, CampaignReport, Plan, require_money
from ..engine.deciding import ILLUSTRATIVE
from ..engine.effects import TENTHS, Estimate
from .report import Findings, Plot, Series, Table


def plan_findings(plan: Plan, playbook: Playbook) -> Findings:
    """Lay a plan out."""
    summary, currency = plan.summary, require_money(playbook).currency

    def amount(value: float) -> str:
        return money(value, currency)

    measured = summary.value_by_evidence.get("measured", 0)
    totals = [
        ["Expected spend", amount(summary.spend)],
        ["Spend if all accept", amount(summary.worst_case_spend)],
        ["Expected net value, unmeasured", amount(summary.value - measured)],
        ["Expected net value, measured", amount(measured)],
        ["Upper bound on net value", amount(summary.upper_bound)],
        ["Short of the bound by", f"{summary.gap:.2%}"],
        *([f"In the {arm} arm", f"{count:,}"] for arm, count in summary.arms.items()),
    ]
    offers = [
        [playbook.action(x.action).label, f"{x.customers:,}", amount(x.spend), amount(x.value)]
        for x in summary.offers
    ]
    left_out = [[why, f"{count:,}"] for why, count in summary.left_out.items()]
    tables = [
        Table(title="Totals", headers=["", ""], rows=totals, note=_power(plan)),
        Table(title="Offers", headers=["Offer", "Count", "Spend", "Net value"], rows=offers),
        Table(title="With no offer", headers=["Because", "Count"], rows=left_out),
    ]
    budgets = [point.budget for point in plan.curve]
    series = [
        Series(name="this planner", x=budgets, values=[x.planned for x in plan.curve]),
        Series(name="riskiest first", x=budgets, values=[x.riskiest_first for x in plan.curve]),
    ]
    title = "Expected net value by budget, with nobody held out"
    plot = Plot(title=title, kind="lines", series=series, x_title="Budget", y_title="Net value")
    warnings = [ILLUSTRATIVE] * summary.illustrative
    if strangers := summary.unknown_do_not_contact:
        warnings.append(
            f"Ids on the do-not-contact list that are not in the table: {strangers:,}. The plan "
            "cannot carry them, so add the list with `carre campaign do-not-contact`."
        )
    return Findings(
        tables=[x for x in tables if x.rows], plots=[plot] * bool(budgets), warnings=warnings
    )


def _power(plan: Plan) -> str:
    expected, detectable = plan.summary.expected_effect, plan.summary.detectable_effect
    if expected is None or detectable is None:
        return "With no control group or no offers, this campaign can measure nothing."
    return (
        f"It could detect a fall in leaving of {detectable * 100:.1f} points, over all its offers "
        f"together, and the advisor expects {expected * 100:.1f}."
        + " To measure that, hold out more or reach more."
        * (expected < detectable)
    )


def report_findings(report: CampaignReport) -> Findings:
    """Lay a campaign's results out."""
    arms = report.effects | (
        {"any arm": ArmReport(**dict(report.overall))} if report.overall else {}
    )
    effects = Table(
        title=f"Effects against {report.control}, by assignment",
        headers=["Arm", "Rows", "Good", "Controls", "Good", "Gain in points", "95% interval"],
        rows=[
            [
                arm,
                f"{x.n:,}",
                _share(x.rate),
                f"{x.n_control:,}",
                _share(x.control_rate),
                *_words(x, 100, "+.1f"),
            ]
            for arm, x in arms.items()
        ],
        note=report.balance.verdict,
    )
    priced = [
        [arm, _share(x.acceptance), *_words(x.net_value, 1, "+,.2f")]
        for arm, x in arms.items()
        if x.net_value
    ]
    values = Table(
        title="Acceptance, and net value for each offer made",
        headers=["Arm", "Accepted", f"Net value {report.currency}", "95% interval"],
        rows=priced,
        note="Acceptance is known only from the ledger that the campaign was started in."
        if report.crossovers is None
        else "An offer with no outcome on record counts as not accepted.",
    )
    curves = {
        "Gain": {arm: x.uplift for arm, x in arms.items() if x.uplift},
        "Net value for each offer": {
            arm: x.value_curve for arm, x in arms.items() if x.value_curve
        },
    }
    plots = [
        Plot(
            title=f"{what} among those most likely to respond, on held-out rows",
            kind="lines",
            series=[Series(name=arm, x=TENTHS.tolist(), values=x) for arm, x in by_arm.items()],
            x_title="Share reached",
            y_title=what,
        )
        for what, by_arm in curves.items()
        if by_arm
    ]
    remarks = {
        f"Rows left out, with no arm or no outcome: {report.dropped:,}.": report.dropped,
        f"Crossovers, who still count as control: {report.crossovers}.": report.crossovers,
        ILLUSTRATIVE: report.illustrative,
    }
    warnings = [remark for remark, applies in remarks.items() if applies]
    return Findings(
        tables=[effects, values] if priced else [effects],
        plots=plots,
        warnings=warnings,
    )


def _share(share: float | None) -> str:
    return "undefined" if share is None else f"{share:.1%}"


def _words(estimate: Estimate, scale: float, form: str) -> list[str]:
    if estimate.effect is None or estimate.low is None or estimate.high is None:
        return ["undefined", ""]
    effect, low, high = (
        f"{x * scale:{form}}" for x in (estimate.effect, estimate.low, estimate.high)
    )
    return [effect, f"{low} to {high}"]
