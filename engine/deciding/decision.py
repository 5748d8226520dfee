"""Chooses each customer's offer from a simulation."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..risk import Floats
from .restrictions import FREE, NO_OFFER, Restrictions
from .simulation import Simulation


@dataclass(frozen=True)
class Decision:
    """The choice among the offers that were open to each customer."""

    simulation: Simulation
    open: NDArray[np.bool_]
    """Which actions were eligible, shortlisted and not declined."""
    action: NDArray[np.int16]
    """The chosen action's position, or `NO_OFFER`."""
    is_best: NDArray[np.bool_]
    """False where staff or a campaign named the offer, and the policy did not choose it."""
    assigned: NDArray[np.int16]
    """The open offer that a campaign has chosen, or `NO_OFFER`."""
    held_back: NDArray[np.int8]
    """Why there is no offer, as in `Restrictions`."""

    @classmethod
    def among(cls, simulation: Simulation, allowed: NDArray[np.bool_] | bool) -> "Decision":
        """Choose among the eligible actions that are `allowed`."""
        open_, size = simulation.eligible & allowed, len(simulation.risk)
        is_best, held_back = np.ones(size, bool), np.full(size, FREE, np.int8)
        assigned = np.full(size, NO_OFFER, np.int16)
        return cls(simulation, open_, _best(simulation, open_), is_best, assigned, held_back)

    def following(self, restrictions: Restrictions, possible: NDArray[np.bool_]) -> "Decision":
        """Put an assigned offer first while it is `possible`, and hold back whom that says."""
        assigned, everyone = restrictions.assigned, np.arange(len(self.action))
        is_assigned = (assigned != NO_OFFER) & possible[assigned, everyone]
        open_ = self.open.copy()
        open_[assigned[is_assigned], everyone[is_assigned]] = True
        action = np.where(is_assigned, assigned, self.action)
        is_best, held_back = action == self.action, restrictions.held_back
        action[held_back != FREE] = NO_OFFER
        assigned = np.where(is_assigned, assigned, NO_OFFER)
        return Decision(self.simulation, open_, action, is_best, assigned, held_back)

    def insisting_on(self, position: int) -> "Decision":
        """Give the decision to make one open offer, whatever its score."""
        action, is_best = np.full_like(self.action, position), np.zeros_like(self.is_best)
        return replace(self, action=action, is_best=is_best)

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
        """List one customer's open actions: an assigned one, then by score, then as declared."""
        scores, assigned = self.simulation.score[:, row].tolist(), self.assigned[row]
        open_ = self.open[:, row].nonzero()[0].tolist()
        return sorted(open_, key=lambda at: (at != assigned, -scores[at]))


def _best(simulation: Simulation, open_: NDArray[np.bool_]) -> NDArray[np.int16]:
    wanted = open_ & simulation.worthwhile
    best = np.where(wanted, simulation.score, -np.inf).argmax(axis=0)
    return np.where(wanted.any(axis=0), best, NO_OFFER).astype(np.int16)
