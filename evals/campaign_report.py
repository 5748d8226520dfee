"""A plan's outlook and a campaign's results as tables and plots, for the terminal and for HTML."""

from collections.abc import Callable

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

    worth = summary.worth
    totals = [
        ["Budget", "no limit" if summary.budget is None else amount(summary.budget)],
        ["Expected spend", amount(summary.spend)],
        ["Spend if all accept", amount(summary.worst_case_spend)],
        ["Expected net value [95% interval]", _with_interval(worth.total, amount)],
        ["Of that, measured by campaigns", amount(worth.measured)],
        ["Upper bound, if every figure is right", amount(summary.upper_bound)],
        ["Short of the bound by", f"{summary.gap:.2%}"],
        *([f"In the {arm} arm", f"{count:,}"] for arm, count in summary.arms.items()),
    ]
    offers = [
        [
            playbook.action(x.action).label,
            f"{x.customers:,}",
            amount(x.spend),
            _with_interval(worth.by_offer[x.action], amount),
        ]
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
    """Lay a campaign's results out, beginning with what it earned and what to do next."""
    arms = {each.label or arm: each for arm, each in report.effects.items()}
    is_a_plan = report.campaign is not None
    both = arms | ({"all together": report.overall} if report.overall and len(arms) > 1 else {})
    kept = "stayed" if is_a_plan else "good"
    effects = Table(
        title="Effects against the control group, by assignment",
        headers=[
            "Offer" if is_a_plan else "Arm",
            "Rows",
            f"Rows {kept}",
            "Controls",
            f"Controls {kept}",
            "Gain in points [95% interval]",
        ],
        rows=[
            [
                arm,
                f"{x.n:,}",
                _share(x.rate),
                f"{x.n_control:,}",
                _share(x.control_rate),
                _with_interval(x, lambda each: f"{100 * each:+.1f}"),
            ]
            for arm, x in both.items()
        ],
        note=report.balance.verdict,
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
        f"Only {report.elapsed or 0:.0%} of the expected leaving has happened, so gains are still "
        "to come.": is_a_plan and report.elapsed != 1,
        ILLUSTRATIVE: report.illustrative,
    }
    warnings = [remark for remark, applies in remarks.items() if applies]
    tables = [*_in_money(report, arms), effects] if is_a_plan else [effects]
    return Findings(tables=tables, plots=plots, warnings=warnings)


def _in_money(report: CampaignReport, arms: dict[str, ArmReport]) -> list[Table]:
    def amount(value: float) -> str:
        return money(value, report.currency or "")

    whole = report.overall
    assert whole is not None
    real = [arm for arm, each in arms.items() if each.acceptance is not None]
    spend = (
        "Spend"
        if len(real) == len(arms)
        else "Spend, partly as planned"
        if real
        else "Spend, as planned"
    )
    result = Table(
        title="Result [95% interval]",
        headers=["", ""],
        rows=[
            ["Customers saved", _with_interval(whole.saved, "{:,.0f}".format)],
            ["Return on each unit spent", _with_interval(whole.return_on_spend, "{:.2f}".format)],
            ["Net value", _with_interval(whole.total_net_value, amount)],
            [spend, amount(whole.spend or 0)],
        ],
    )
    by_offer = Table(
        title="What to do next",
        headers=["Offer", "Next", "Accepted", "Spend", "Net value [95% interval]"],
        rows=[
            [
                arm,
                x.next_step or "too few to judge",
                _share(x.acceptance),
                amount(x.spend or 0),
                _with_interval(x.total_net_value, amount),
            ]
            for arm, x in arms.items()
        ],
        note="Scale if the whole interval is above 0, and stop if it is below. Where the ledger "
        "has answers to an offer, spend is real, and no answer counts as a no.",
    )
    return [result, by_offer]


def _share(share: float | None) -> str:
    return "not known" if share is None else f"{share:.1%}"


def _with_interval(estimate: Estimate | None, word: Callable[[float], str]) -> str:
    if not estimate or estimate.is_thin:
        return "too few to judge"
    if estimate.effect is None or estimate.low is None or estimate.high is None:
        return "too few to judge"
    return f"{word(estimate.effect)} [{word(estimate.low)} to {word(estimate.high)}]"
