"""The summary of a book of prescriptions."""

from rich.console import RenderableType
from rich.text import Text

from ...catalog import NetValue, Playbook
from ...catalog.history import UNKNOWN_PERIOD
from ...catalog.spelling import join_words, money
from ...engine import Summary
from ...engine.deciding import ILLUSTRATIVE
from .text import bar, footnotes, panel, plain, points, table

_HELD_BACK = {
    "opted_out": "who opted out",
    "control": "in a control group",
    "accepted": "who lately accepted an offer",
}


def book_view(summary: Summary, playbook: Playbook) -> RenderableType:
    """Show the offers, reasons, expected value and problems of a book."""
    parts = [
        _headline(summary, playbook),
        _offers(summary, playbook) if summary.offers else None,
        _reasons(summary, playbook) if summary.reasons else None,
        _problems(summary) if summary.untrusted else None,
        footnotes(
            (offer.evidence for offer in summary.offers),
            "An unmeasured drop is for an accepted offer. A reason is a pattern, not a cause.",
            ILLUSTRATIVE if summary.illustrative else None,
        ),
    ]
    title = f"{summary.rows:,} {playbook.noun}s, playbook {playbook.name}"
    return panel(title, parts, synthetic=summary.synthetic)


def _headline(summary: Summary, playbook: Playbook) -> Text:
    offered = sum(offer.customers for offer in summary.offers)
    within = f" within {playbook.period}" if playbook.period else ""
    lines = [
        plain(f"{offered:,} offers", "bold green")
        + plain(f" for {summary.current:,} current {playbook.noun}s,", "not bold default")
        + plain(f" of whom about {summary.expected_leavers:,.0f}", "not bold default")
        + plain(f" would leave{within}.", "not bold default")
    ]
    if not playbook.period:
        lines.append(plain(UNKNOWN_PERIOD))
    if isinstance(policy := playbook.policy, NetValue):
        lines += _net_value(summary, policy.currency)
    if summary.already_left:
        lines.append(plain(f"{summary.already_left:,} have already left, and are in no total."))
    if summary.held_back:
        causes = [f"{count:,} {_HELD_BACK[cause]}" for cause, count in summary.held_back.items()]
        lines.append(plain(f"Nothing is sent to {join_words(causes)}."))
    if count := summary.status_unknown:
        known = join_words(playbook.target.category.levels, "or")
        doubt = f"{count:,} are in no total, as their {playbook.target.column} is not {known}."
        lines.append(plain(doubt, "yellow"))
    return Text("\n").join(lines)


def _net_value(summary: Summary, currency: str) -> list[Text]:
    values = summary.net_value or {}
    total, measured = money(sum(values.values()), currency), values.get("measured", 0)
    ends = [money(each, currency) for each in summary.net_value_interval or ()]
    interval = f" [95% interval {' to '.join(ends)}]" if ends else ""
    basis = " (illustrative)." if summary.illustrative else "."
    rests = f"Campaigns' data carry {money(measured, currency)} of it. The rest is unmeasured."
    return [
        Text.assemble("Expected net value: ", plain(total, "bold green"), plain(interval + basis)),
        plain(rests if measured else "All of it is unmeasured."),
    ]


def _offers(summary: Summary, playbook: Playbook) -> RenderableType:
    policy = playbook.policy
    rows = (
        (
            playbook.action(offer.action).label,
            f"{offer.customers:,}",
            points(offer.mean_risk_drop),
            money(offer.total_score, policy.currency)
            if isinstance(policy, NetValue)
            else f"{offer.total_score / offer.customers:.3f}",
            offer.evidence,
        )
        for offer in summary.offers
    )
    score = ">Net value" if isinstance(policy, NetValue) else ">Mean score"
    return table(["Offer", ">Count", ">Mean drop", score, "Evidence"], rows)


def _reasons(summary: Summary, playbook: Playbook) -> RenderableType:
    rows = (
        (
            playbook.reason(total.reason).title,
            f"{total.customers:,}",
            f"{total.mean_risk:.0%}",
            bar(total.mean_risk, "red"),
        )
        for total in summary.reasons
    )
    return table(["Reason", ">Count", ">Mean risk", ""], rows)


def _problems(summary: Summary) -> RenderableType:
    rows = [(plain(text, "yellow"), f"{count:,}") for text, count in summary.problems.items()]
    if others := summary.untrusted - sum(summary.problems.values()):
        rows.append((plain("Others: see the problem column", "yellow"), f"{others:,}"))
    return table([f"Rows with a problem, and so no offer: {summary.untrusted:,}", ">Rows"], rows)
