"""Gives each customer the first reason whose conditions all hold. It never sees an offer."""

import numpy as np
from numpy.typing import NDArray

from ...catalog import AllOf, Playbook
from ..tables import Customers, size_of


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

    def evidence(self, position: int, customers: Customers, row: int = 0) -> list[str]:
        """Word the conditions that gave a customer this reason, with the values that met them."""
        return [
            condition.evidence(self._playbook.column(name), customers[name][row])
            for condition in self._playbook.reasons[position].when
            for name in [condition.column]
        ]
