"""Holds each figure about the risk to its role: now, after the offer, or the drop."""

import re
from collections.abc import Iterator

from .case import Case, Finding
from .clauses import MODALS, Clause
from .stance import is_conditional
from .tokens import words

_MOVING = MODALS | words(
    "from cut cuts cutting lower lowers lowering reduce reduces reduced reducing reduction drop "
    "drops dropping fall falls down trim trims bring brings bringing take takes ease eases move "
    "moves decrease decreases raise raises leave leaves after with offer accepted accepting versus"
)
_HEDGING = words("about around roughly nearly almost approximately just only under over some an a")
_OF_STAYING = re.compile(r"(?:(?:likely|chance|probability|likelihood) (?:to|of) )(?:stay|remain)")
_CALLED = {
    "low": re.compile(
        r"\bis (?:at (?:a )?(?:very )?low (?:churn )?risk|unlikely to (?:leave|churn))"
    ),
    "high": re.compile(r"\bis (?:at (?:a )?(?:very )?high (?:churn )?risk|very likely to leave)"),
}
# What is low or high depends on the business, so only the plainly wrong is held against a text.
_NOT_LOW, _NOT_HIGH = 0.5, 0.1


def risk_roles(clause: Clause, at: int, case: Case, *, in_points: bool) -> list[float]:
    """Give the percentages that a figure in this place may be."""
    assert case.risk is not None
    now, after = (100 * each for each in case.risk)
    drops = [abs(now - after), abs(now - after) / (now or 1) * 100]
    sentence = {*clause.earlier, *clause.words, *clause.later}
    risks = [now, after] if _MOVING & sentence or is_conditional(clause) else [now]
    if _OF_STAYING.match(clause.text_of(at + 1, at + 4)) or _OF_STAYING.search(
        clause.text_of(at - 5, at)
    ):
        return [100 - each for each in risks] + drops * (len(risks) > 1)
    lead = next((word for word in reversed(clause.words[:at]) if word not in _HEDGING), "")
    if lead == "by" or in_points:
        return drops
    if lead == "from":
        return [now]
    if len(risks) == 1:
        return risks
    return [after] if lead == "to" else risks + drops


def check_risk(clause: Clause, case: Case) -> Iterator[Finding]:
    """Give a finding where the risk is called low or high."""
    if case.risk is None or is_conditional(clause):
        return
    now = case.risk[0]
    for name, is_wrong in (("low", now >= _NOT_LOW), ("high", now < _NOT_HIGH)):
        if found := _CALLED[name].search(clause.text):
            yield Finding(
                f"“{found[0]}” is stated, but the risk is {now:.0%}" if is_wrong else None
            )
