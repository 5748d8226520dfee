"""What is true of one customer and one offer: all that a text is checked against."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any

from ...catalog import Action, AllOf, Playbook, Reason
from ..tables import Customers
from .quantities import quantities_in

_quantities = lru_cache(maxsize=64)(lambda text: [*quantities_in(text)])

Figures = Mapping[str, float] | Iterable[float]


@dataclass(frozen=True)
class Finding:
    """One claim that was checked."""

    problem: str | None = None


@dataclass(frozen=True)
class Terms:
    """An action as it applies to one customer."""

    action: Action
    eligible: bool
    new: dict[str, float]
    """The coded values that it leads to."""

    @cached_property
    def wording(self) -> str:
        """All that the playbook says the customer gets."""
        return ". ".join(
            filter(None, [self.action.label, self.action.description, self.action.script])
        )


class Facts:
    """A coded customer, the offers that the text is about, and the figures that it may quote."""

    def __init__(
        self,
        playbook: Playbook,
        customer: Customers,
        actions: Sequence[Action],
        figures: Figures,
        evidence: str | None = None,
    ) -> None:
        self.playbook, self._customer = playbook, customer
        self.now = {name: values.item() for name, values in customer.items()}
        self._given = [self._terms(action) for action in actions]
        self.offer = next(iter(self._given), None)
        given = figures.values() if isinstance(figures, Mapping) else figures
        self.figures = [float(figure) for figure in given if isinstance(figure, Real)]
        self.risk = _risks(figures) if isinstance(figures, Mapping) else None
        """The risk now and after the offer, if the figures name them."""
        self.has_a_verifier = evidence is not None
        self.quoted = _quantities(evidence or "")
        """The figures in a verifier's evidence."""

    @cached_property
    def catalog(self) -> list[Terms]:
        """Every action of the playbook."""
        return [self._terms(action) for action in self.playbook.actions]

    @cached_property
    def reason(self) -> Reason:
        """The reason that the rules give."""
        reasons = self.playbook.reasons
        return next(each for each in reasons if AllOf(each.when, self.playbook)(self._customer))

    @property
    def thresholds(self) -> list[float]:
        """The numbers that the playbook's rules compare with."""
        rules = [reason.when for reason in self.playbook.reasons]
        rules += [action.eligible for action in self.playbook.actions]
        return [each.bound for rule in rules for each in rule if each.bound is not None]

    def offers(self, *, conditional: bool) -> list[Terms]:
        """Give what a clause may put forward: the offer and, after an "if", any that is open."""
        own = [terms for terms in self._given if terms.eligible]
        return own + [terms for terms in self.catalog if terms.eligible] if conditional else own

    def actual(self, name: str) -> str:
        """Say what the row holds."""
        column, value = self.playbook.column(name), self.now[name]
        return f"{column.title} is {column.show(value) if column.known(value) else 'not known'}"

    @property
    def the_offer(self) -> str:
        """Say what is on offer."""
        if not self.offer:
            return "no offer is being made"
        label = self.offer.action.label
        return f"the offer is only {label}" if self.offer.eligible else f"they cannot get {label}"

    def _terms(self, action: Action) -> Terms:
        column = self.playbook.column
        new = {
            change.column: change.compile(column(change.column))(
                self._customer[change.column]
            ).item()
            for change in action.changes
        }
        return Terms(action, bool(AllOf(action.eligible, self.playbook)(self._customer)), new)


def _risks(figures: Mapping[Any, float]) -> tuple[float, float] | None:
    now, after, drop = map(figures.get, ("risk", "risk_after", "risk_drop"))
    if now is None or not 0 <= now <= 1:
        return None
    if after is None and drop is None:
        # Figures under other names may be either, so then none has a known role.
        return (now, now) if len(figures) == 1 else None
    return now, now - (drop or 0) if after is None else after
