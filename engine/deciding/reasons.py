"""Gives each customer the first reason whose conditions all hold. It never sees an offer."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...catalog import AllOf, Playbook
from ..tables import Customers, size_of


class Reasoning(NamedTuple):
    """One customer's reason."""

    position: int
    """Its place among the playbook's reasons."""
    reason: str
    conditions: list[str]
    """The conditions of its rule, with the values that met them."""


class ReasonRules:
    """A playbook's rules, in priority order."""

    def __init__(self, playbook: Playbook) -> None:
        self._playbook = playbook
        self._rules = [AllOf(reason.when, playbook) for reason in playbook.reasons]

    def classify(self, customers: Customers) -> NDArray[np.int16]:
        """Give the position of each customer's reason."""
        size = size_of(customers)
        positions, unmatched = np.zeros(size, np.int16), np.ones(size, bool)
        for rule in self._rules[:-1]:
            unmatched &= np.logical_not(rule(customers))
            positions += unmatched
        return positions

    def reasoning(self, customer: Customers) -> Reasoning:
        """Give one customer's reason, with the conditions that held."""
        position = self.classify(customer).item()
        reason = self._playbook.reasons[position]
        conditions = [
            each.evidence(self._playbook.column(each.column), customer[each.column].item())
            for each in reason.when
        ]
        return Reasoning(position, reason.id, conditions)
