"""What customers have lately accepted or declined, and which offers that closes."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from ...catalog import Playbook

if TYPE_CHECKING:
    from ..ledger import Entry, Ledger


def recent_outcomes(ledger: "Ledger", playbook: Playbook) -> dict[str, list["Entry"]]:
    """Give the outcomes that stand and are still remembered, by customer."""
    by_customer = defaultdict(list)
    for entry in ledger.standing(ledger.since(_horizon(playbook))):
        by_customer[entry.customer_id].append(entry)
    return dict(by_customer)


def accepted_lately(recent: dict[str, list["Entry"]]) -> list[str]:
    """List those who are not to be called again yet."""
    return [who for who, own in recent.items() if any(each.outcome == "accepted" for each in own)]


def settled_actions(playbook: Playbook, standing: Iterable["Entry"]) -> list[str]:
    """List the offers that were lately declined, or whose family was refused or accepted."""
    horizon = _horizon(playbook)
    recent = [entry for entry in standing if entry.at >= horizon]
    families = {each.family for each in recent if each.whole_family or each.outcome == "accepted"}
    named = {entry.action for entry in recent}
    return [a.id for a in playbook.actions if a.id in named or a.family in families]


def _horizon(playbook: Playbook) -> datetime:
    return datetime.now(UTC) - timedelta(days=playbook.remember_days)
