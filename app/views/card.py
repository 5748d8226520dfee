"""One customer's card."""

from rich.console import RenderableType
from rich.text import Text

from ...catalog import NetValue, Playbook
from ...catalog.sample import is_synthetic
from ...catalog.spelling import money, percent
from ...engine import Advisor, Diagnosis, Offer, Prescription
from ...engine.deciding import ILLUSTRATIVE
from ...engine.tables import Record
from .text import bar, footnotes, panel, plain, points, table


def card_view(prescription: Prescription, advisor: Advisor, record: Record) -> RenderableType:
    """Show a customer's risk, reason, drivers, ranked offers and words to say."""
    playbook = advisor.playbook
    title = f"{playbook.noun.capitalize()} {prescription.customer_id}"
    synthetic = advisor.training.synthetic or is_synthetic(prescription.customer_id)
    if prescription.risk is None or prescription.reason is None:
        problem = plain(f"This row cannot be trusted. {prescription.problem}.", "yellow")
        return panel(title, [problem], synthetic=synthetic)

    within = f" within {playbook.period}" if playbook.period else " (period unknown)"
    colour = (
        "red" if prescription.risk >= 0.5 else "yellow" if prescription.risk >= 0.2 else "green"
    )
    risk = plain(percent(prescription.risk), f"bold {colour}")
    reason = plain(playbook.reason(prescription.reason).title, "bold")
    conditions = "".join(f"\n  {condition}" for condition in prescription.conditions)
    illustrative = isinstance(playbook.policy, NetValue) and playbook.policy.illustrative
    script = prescription.script and plain(f"“{prescription.script}”", "italic cyan")
    parts = [
        *(plain(warning, "bold yellow") for warning in prescription.warnings),
        Text.assemble(
            plain(f"Risk of leaving{within}: "), risk, " ", bar(prescription.risk, colour)
        ),
        Text.assemble("Reason: ", reason, plain(conditions, "dim")),
        plain(prescription.explanation) + _wording(prescription),
        Text.assemble(("Say: ", "bold"), script) if script else None,
        _offers(prescription, playbook) if prescription.offers else None,
        _drivers(advisor.diagnose(record)),
        footnotes(
            (offer.evidence for offer in prescription.offers),
            ILLUSTRATIVE if illustrative else None,
        ),
    ]
    return panel(title, parts, synthetic=synthetic)


def _offers(prescription: Prescription, playbook: Playbook) -> RenderableType:
    policy = playbook.policy

    def row(rank: int, offer: Offer) -> list[Text]:
        figures = ["" if offer.cost is None else f"{offer.cost:.1f}", f"{offer.score:.3f}"]
        if isinstance(policy, NetValue):
            figures = [
                money(amount or 0, policy.currency, 2) for amount in (offer.cost, offer.score)
            ]
        unseen = offer.evidence == "modelled" and offer.risk_drop == 0
        drop = "none seen" if unseen else points(offer.risk_drop)
        style = "bold green" if offer.action == prescription.action else ""
        return [plain(cell, style) for cell in (rank, offer.label, drop, *figures, offer.evidence)]

    figures = (
        [">Spend", ">Net value"]
        if isinstance(policy, NetValue)
        else [">Cost" * bool(playbook.actions[0].cost), ">Score"]
    )
    rows = (row(rank, offer) for rank, offer in enumerate(prescription.leading_offers, start=1))
    return table(["", "Offer", ">Risk drop", *figures, "Evidence"], rows)


def _drivers(diagnosis: Diagnosis) -> RenderableType:
    largest = abs(diagnosis.drivers[0].log_odds) or 1
    rows = (
        (
            driver.label,
            driver.value,
            f"{driver.log_odds:+.2f}",
            bar(abs(driver.log_odds) / largest, "red" if driver.log_odds > 0 else "green"),
        )
        for driver in diagnosis.drivers
    )
    return table(["What moves the risk", "", ">Log-odds", ""], rows)


def _wording(prescription: Prescription) -> Text:
    who = {
        "built-in": "",
        "model": "Worded by the model, and checked.",
        "repaired": "Worded by the model at its second try, and checked.",
        "replaced": "Built-in wording.",
    }[prescription.wording]
    return plain(who and f"\n{who} {prescription.wording_note or ''}", "dim")
