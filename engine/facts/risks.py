"""Holds each figure about the risk to its role: now, after the offer, or the drop."""

import re
from collections.abc import Iterator

from .case import Facts, Finding
from .clauses import MODALS, Clause
from .stance import is_conditional
from .tokens import words

_MOVING = MODALS | words(
    "from cut cuts cutting lower lowers lowering reduce reduces reduced reducing reduction drop "
    "drops dropping fall falls down trim trims bring brings bringing take takes ease eases move "
    "moves decrease decreases raise raises leave leaves after with offer accepted accepting versus"
)
_HEDGING = words("about around roughly nearly almost approximately just only under over some an a")
_OF_STAYING = re.compile(
    r"(?:likely|chance|probability|likelihood|odds) (?:to|of) (?:stay|remain|keep|not \w+)|"
    r"retention prob"
)
_OF_LEAVING = re.compile(r"risk|churn|leav")
_OF_THE_DROP = words("reduction drop decrease decline fall cut lower improvement effect difference")
_NOT_ARRIVING = words("lead leads compared opposed relative amounts comes equal close up")
_WORSENING = re.compile(r"\b(?:increase|raise)s? (?:\w+ ){0,2}risk")
_CALLED = {
    name: re.compile(
        rf"\bis at (?:a )?(?:very )?{name} (?:churn )?risk|\bis {verdict} to (?:leave|churn)|"
        rf"\b(?:her|his|their) (?:churn )?risk (?:of \w+ )?is (?:very )?{name}\b"
    )
    for name, verdict in (("low", "unlikely"), ("high", "very likely"))
}
# What is low or high depends on the business, so only the plainly wrong is held against a text.
_NOT_LOW, _NOT_HIGH = 0.5, 0.1


def risk_roles(clause: Clause, at: int, case: Facts) -> list[float]:
    """Give the percentages that a figure in this place may be."""
    assert case.risk is not None
    now, after = (100 * each for each in case.risk)
    if _WORSENING.search(clause.text) and after < now and "without" not in clause.words:
        return []
    drops = [abs(now - after), abs(now - after) / (now or 1) * 100]
    if _is_of_staying(clause, at):
        now, after = 100 - now, 100 - after
    *_, verb, lead = "", "", *(word for word in clause.words[:at] if word not in _HEDGING)
    in_points = re.search("point|percentage|pp|pt", clause.text_of(at, at + 1))
    if lead == "by" or in_points or _OF_THE_DROP & {*clause.words[at + 1 : at + 2]}:
        return drops
    if lead == "from" or clause.words[0] == "without":
        return [now]
    sentence = {*clause.earlier, *clause.words, *clause.later}
    if not (_MOVING | _OF_THE_DROP) & sentence and not is_conditional(clause):
        return [now]
    if lead == "to" and verb not in _NOT_ARRIVING:
        return [after]
    is_a_level = lead in {"be", "is"} and not _OF_THE_DROP & {*clause.words[:at]}
    return [now, after] if is_a_level else [now, after, *drops]


def _is_of_staying(clause: Clause, at: int) -> bool:
    """Tell whether the chance that a figure gives is that of staying."""
    before, after = clause.text_of(0, at), clause.text_of(at + 1, at + 4)
    last = [*_OF_STAYING.finditer(before)][-1:]
    is_about_staying = last and not _OF_LEAVING.search(f"{before[last[0].end() :]} {after}")
    return bool(_OF_STAYING.match(after) or is_about_staying)


def check_risk(clause: Clause, case: Facts) -> Iterator[Finding]:
    """Give a finding where the risk is called low or high."""
    if case.risk is None or is_conditional(clause):
        return
    now = case.risk[0]
    for name, is_wrong in (("low", now >= _NOT_LOW), ("high", now < _NOT_HIGH)):
        if found := _CALLED[name].search(clause.text):
            yield Finding(
                f"“{found[0]}” is stated, but the risk is {now:.0%}" if is_wrong else None
            )
