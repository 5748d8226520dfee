"""Checks each number in a clause against the row, the offer's terms and the computed figures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from ...catalog import Number
from .case import Facts, Finding, Terms
from .clauses import MODALS, Clause
from .quantities import MONTHS, Kind, Quantity, quantities_in
from .risks import risk_roles
from .stance import is_conditional, is_supposed
from .tokens import words
from .vocabulary import Mention

_SAVING = words("save saves saving savings off by worth less")
_CHANGING = (
    MODALS
    | _SAVING - {"by", "less"}
    | words(
        "discount discounted reduction reduce reduces reduced reducing cut cuts cutting lower "
        "lowers lowering drop drops dropping fall falls down trims trim bring brings bringing "
        "relief knock knocks shaves raise rise increase % percent"
    )
)
_PRICE_CUT = words("discount off cheaper saving rebate price")
_RISK = words("risk probability likelihood chance likely churn churning leaving odds")
_THRESHOLD = words("threshold cutoff minimum qualifying bar floor limit eligibility")
_YEARLY = ("a year", "per year", "annual", "yearly", "12 months", "twelve months", "the year")
_RATES = ("a month", "per ", "monthly", "each month", "every month")
_OTHER_RATE = re.compile(r"(?:a|per|each|every) (day|week|year)\b|annually|yearly")
_ELAPSED = words("after been since joined stayed tenure")
_SO_FAR = words("ago in into old")
_AHEAD = words("next another further coming every each within follow")
_FEW_FIGURES = 8


def check_amounts(clause: Clause, case: Facts) -> Iterator[Finding]:
    """Give a finding for each quantity that measures something."""
    offers = case.offers(conditional=is_conditional(clause))
    for at, item in enumerate(clause.items):
        if isinstance(item, Quantity):
            claim = _Claim(item, clause, at, case, offers)
            if claim.measures_something():
                yield claim.judge()


@dataclass(frozen=True)
class _Claim:
    """A quantity in its place. The words around it decide which true values it may stand for."""

    quantity: Quantity
    clause: Clause
    at: int
    case: Facts
    offers: list[Terms]

    def measures_something(self) -> bool:
        if self.quantity.firm:
            return "not" not in self._near(2, 0) or bool(self.quantity.hedge)
        following = self.clause.items[self.at + 1 : self.at + 2]
        return self.quantity.kind == "number" and any(
            item.names(column) if isinstance(item, Mention) else item == f"{column.unit}s"
            for item in following
            for column in self._columns()
            if _kind(column) == "number"
        )

    def judge(self) -> Finding:
        columns, now = self._columns(), self.case.now
        facts = [now[column.name] * MONTHS.get(column.unit or "", 1) for column in columns]
        if self.clause.text_of(self.at - 2, self.at) == "out of":
            facts = [column.limits[1] for column in columns]
        others = {"money": self._money, "percent": self._shares, "time": self._times}
        truths = facts + others.get(self.quantity.kind, self._bare)()
        rate = _OTHER_RATE.match(self.clause.text_of(self.at + 1, self.at + 3))
        if rate and self.quantity.kind == "money" and columns and columns[0].is_monthly:
            monthly = [facts[0], *self._changed_amounts()]
            truths = [each for each in truths if each not in monthly]
            truths += [each * MONTHS[rate[1] or "year"] for each in monthly]
        if any(map(self.quantity.covers, truths + self._quoted())):
            return Finding()
        truth = self.case.actual(columns[0].name) if columns else self.case.the_offer
        if self.quantity.kind == "percent" and self.case.risk and _RISK & {*self.clause.words}:
            truth = "the risk is {:.0%} now, and {:.0%} with the offer".format(*self.case.risk)
        return Finding(f"“{self.quantity.text}” has no support: {truth}")

    def _quoted(self) -> list[float]:
        """Give the evidence's figures of this kind. A bare number may be of any."""
        kind, value = self.quantity.kind, self.quantity.value
        found = [each.value for each in self.case.quoted if kind in {each.kind, "number"}]
        if kind == "number":
            found += [
                each.value / MONTHS["year"] for each in self.case.quoted if each.kind == "time"
            ]
        return [each for each in found if not self._is_bound or value / 2 < each < value * 2]

    def _near(self, before: int, after: int) -> set[str]:
        return {*self.clause.words[max(self.at - before, 0) : self.at + 1 + after]}

    @property
    def _is_bound(self) -> bool:
        """A bound, such as "over $60", is true of many numbers, so fewer may vouch for it."""
        return self.quantity.hedge in {"over", "under"}

    def _columns(self) -> list[Number]:
        """Give the columns named near the number, or else the first one of its kind."""
        numbers = [each for each in self.case.playbook.inputs.values() if isinstance(each, Number)]
        fitting = [each for each in numbers if self.quantity.kind in {"number", _kind(each)}]
        nearby = self.clause.items[max(self.at - 6, 0) : self.at + 5]
        mentions = [item for item in nearby if isinstance(item, Mention)]
        named = [each for each in fitting if any(mention.names(each) for mention in mentions)]
        if self.quantity.kind == "number":
            return named or fitting
        if self.clause.text_of(self.at + 1, self.at + 3).startswith(_RATES):
            return fitting[:1]
        if not named:
            return fitting[:1] if self.quantity.hedge else fitting
        return named if self._is_bound else named + fitting[:1]

    def _stated(self, kind: Kind) -> list[float]:
        found = (each for terms in self.offers for each in quantities_in(terms.wording))
        return [each.value for each in found if each.kind == kind]

    def _money(self) -> list[float]:
        case = self.case
        amounts = self._changed_amounts()
        around = self.clause.text_of(self.at - 4, self.at + 5)
        if any(phrase in around for phrase in _YEARLY):
            amounts += [case.now[name] for name in case.playbook.money_columns]
            amounts += [12 * amount for amount in amounts]
        if _THRESHOLD & self._near(4, 3):
            amounts += case.thresholds
        amounts += self._stated("money") + [each for each in case.figures if abs(each) > 1]
        value = self.quantity.value
        return [each for each in amounts if not self._is_bound or value / 2 < each < value * 2]

    def _changed_amounts(self) -> list[float]:
        """Give what the offer saves and what it leads to, where the sentence speaks of a change."""
        if not _CHANGING & {*self.clause.earlier_text.split(), *self.clause.text.split()}:
            return []
        changes = (change for terms in self.offers for change in terms.new.items())
        return [
            amount
            for name, new in changes
            if isinstance(self.case.playbook.column(name), Number)
            for amount in (new, abs(self.case.now[name] - new))
        ]

    def _shares(self) -> list[float]:
        changes = (change for terms in self.offers for change in terms.action.changes)
        factors = [100 * change.times for change in changes if change.times]
        offered = self._stated("percent") + [abs(100 - factor) for factor in factors]
        offered += factors if "of" in self._near(0, 1) else []
        is_of_risk = _RISK & self._near(2, 2) or "point" in self.quantity.text
        if _PRICE_CUT & self._near(2, 2) and not is_of_risk:
            return offered
        shares = [100 * figure for figure in self.case.figures if 0 <= figure <= 1]
        # A risk and its drop give the risk after, and the other way about.
        gaps = [high - low for high, low in permutations(shares[:_FEW_FIGURES], 2) if high > low]
        computed = shares + gaps + [figure for figure in self.case.figures if 1 < figure <= 100]
        if self.case.risk and _RISK & {*self.clause.earlier, *self.clause.words}:
            computed = risk_roles(self.clause, self.at, self.case)
        is_risk = _RISK & self._near(4, 2) and not _PRICE_CUT & {*self.clause.words}
        return computed if is_risk else offered + computed

    def _times(self) -> list[float]:
        """A length of time that is not how long they have stayed may be that of the offer."""
        near, own = self._near(4, 1), [self.quantity.value]
        if "ago" in near and any(isinstance(x, Quantity) for x in self.clause.items[: self.at]):
            return own
        if self.quantity.span and _AHEAD & near:
            return [self.quantity.span[0]]
        if "follow" in self._near(6, 0) or "back" in self._near(3, 0):
            return own
        is_elapsed = _ELAPSED & self._near(4, 0) or _SO_FAR & self._near(0, 1)
        if is_elapsed and not _AHEAD & near and "place" not in self._near(0, 2):
            return []
        is_subject = self.at <= 1 and bool((MODALS | {"is"}) & self._near(0, 1))
        is_ahead = bool((_AHEAD | _CHANGING) & {*self.clause.words})
        if not (is_subject or is_ahead or is_supposed(self.clause, self.at)):
            return []
        return own if self.quantity.value in self._lengths() else []

    def _lengths(self) -> list[float]:
        """Give the lengths in the offer's terms, and in the levels that it would replace."""
        column, now = self.case.playbook.column, self.case.now
        names = (name for terms in self.offers for name in terms.new)
        levels = (column(name).show(now[name]) for name in names if column(name).known(now[name]))
        replaced = (each for level in levels for each in quantities_in(level))
        return self._stated("time") + [each.value for each in replaced if each.kind == "time"]

    def _bare(self) -> list[float]:
        lengths = self._lengths()
        stated = self._stated("number") + self._stated("percent")
        return [*self.case.figures, *stated, *lengths, *(months / 12 for months in lengths)]


def _kind(column: Number) -> Kind:
    if column.is_money:
        return "money"
    return "percent" if column.unit == "%" else "time" if column.unit in MONTHS else "number"
