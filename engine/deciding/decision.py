"""Chooses each customer's offer from a simulation."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..risk import Floats
from .simulation import Simulation

NO_OFFER = -1


@dataclass(frozen=True)
class Decision:
    """The choice among the offers that were open to each customer."""

    simulation: Simulation
    open: NDArray[np.bool_]
    """Which actions were eligible, shortlisted and not declined."""
    action: NDArray[np.int16]
    """The chosen action's position, or `NO_OFFER`."""
    is_best: bool = True
    """False when staff named the offer, and the policy did not choose it."""

    @classmethod
    def among(cls, simulation: Simulation, allowed: NDArray[np.bool_] | bool) -> "Decision":
        """Choose among the eligible actions that are `allowed`."""
        open_ = simulation.eligible & allowed
        return cls(simulation, open_, _best(simulation, open_))

    def insisting_on(self, position: int) -> "Decision":
        """Give the decision to make one open offer, whatever its score."""
        return replace(self, action=np.full_like(self.action, position), is_best=False)

    def best_of(self, allowed: NDArray[np.bool_]) -> NDArray[np.int16]:
        """Give the choice as it would be among fewer actions."""
        return _best(self.simulation, self.open & allowed)

    def chosen(self, outcome: Floats) -> Floats:
        """Pick the chosen action's row of a simulated outcome, with 0 for no offer."""
        picked = outcome[self.action, np.arange(len(self.action))]
        return np.where(self.action == NO_OFFER, 0.0, picked)

    @property
    def evidence(self) -> NDArray[np.int8]:
        """The kind of evidence for each chosen action, with -1 for no offer."""
        kinds = self.simulation.evidence[self.action, np.arange(len(self.action))]
        return np.where(self.action == NO_OFFER, -1, kinds)

    def ranking(self, row: int = 0) -> list[int]:
        """List one customer's open actions, best first. Ties keep the playbook's order."""
        scores = self.simulation.score[:, row].tolist()
        return sorted(self.open[:, row].nonzero()[0].tolist(), key=lambda at: -scores[at])


def _best(simulation: Simulation, open_: NDArray[np.bool_]) -> NDArray[np.int16]:
    wanted = open_ & simulation.worthwhile
    best = np.where(wanted, simulation.score, -np.inf).argmax(axis=0)
    return np.where(wanted.any(axis=0), best, NO_OFFER).astype(np.int16)
