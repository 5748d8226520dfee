"""The stages from coded customers to a decision. One customer and a million take the same path."""

from collections.abc import Collection, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...catalog import NO_ACTION, CarreError, Playbook
from ..risk import RiskModel
from ..tables import Customers
from .decision import NO_OFFER, Decision
from .explanation import Explainer
from .measurement import Measurement
from .prescription import Offer, Prescription
from .rates import Rates
from .reasons import Reasoning, ReasonRules
from .restrictions import FREE, HELD_BACK, Restrictions
from .retrieval import ActionIndex
from .script import write_script
from .simulation import EVIDENCE_KINDS, Caller, Simulator

Candidates = Literal["all"] | int | Collection[str]
"""Every action, a number of them to retrieve, or their ids."""


class Stages:
    """A playbook and its model, compiled into the steps of a prescription."""

    def __init__(
        self,
        playbook: Playbook,
        model: RiskModel,
        measurements: Sequence[Measurement] = (),
        rates: Rates | None = None,
    ) -> None:
        self.playbook, self.model = playbook, model
        self.index = ActionIndex(playbook)
        self.simulator = Simulator(playbook, model, measurements, rates)
        self.rules = ReasonRules(playbook)
        self.explainer = Explainer(playbook)

    def decide(
        self,
        customers: Customers,
        candidates: Candidates,
        without: Collection[str] = (),
        restrictions: Restrictions | None = None,
        caller: Caller | None = None,
    ) -> Decision:
        """Shortlist, simulate and choose, passing over the actions with the ids in `without`."""
        simulation, actions = self.simulator(customers), len(self.playbook.actions)
        if caller:
            simulation = self.simulator.for_a_caller(caller, customers, simulation)
        possible = simulation.eligible
        if without:
            possible = possible & ~with_bundles(self.playbook, self._among(without))
        if restrictions:
            possible = possible & ~restrictions.closed(actions)
        shortlist = possible
        if not isinstance(candidates, str | int):
            shortlist = self._among(candidates) & possible
        elif isinstance(candidates, int) and candidates < actions:
            shortlist = self.index.shortlist(customers, candidates, possible) & possible
        decision = Decision.among(simulation, shortlist)
        return decision.following(restrictions, possible) if restrictions else decision

    def insist(self, decision: Decision, action_id: str) -> Decision:
        """Make one customer's decision a named offer, if they are eligible for it."""
        action = self.playbook.action(action_id)
        position = self.playbook.position(action_id)
        if not decision.simulation.eligible.item(position):
            rule = " and ".join(x.in_words(self.playbook.column(x.column)) for x in action.eligible)
            raise CarreError(
                f"The {self.playbook.noun} is not eligible for {action.label} ({action.id}), "
                f"which is for those whose {rule}."
            )
        return decision if decision.action.item() == position else decision.insisting_on(position)

    def _among(self, action_ids: Collection[str]) -> NDArray[np.bool_]:
        named = np.zeros((len(self.playbook.actions), 1), bool)
        named[[self.playbook.position(each) for each in action_ids if each != NO_ACTION]] = True
        return named

    def offers(self, decision: Decision) -> list[Offer]:
        """List one customer's open offers, best first."""
        simulation = decision.simulation
        return [
            Offer(
                action=self.playbook.actions[at].id,
                label=self.playbook.actions[at].label,
                risk_drop=simulation.risk_drop.item(at),
                cost=None if np.isnan(cost := simulation.cost.item(at)) else cost,
                score=simulation.score.item(at),
                evidence=EVIDENCE_KINDS[simulation.evidence.item(at)],
            )
            for at in decision.ranking()
        ]

    def script(self, customer: Customers, position: int) -> str | None:
        """Give the words to say to one customer about an action."""
        action, changed = (
            self.playbook.actions[position],
            self.simulator.changed(position, customer),
        )
        return write_script(self.playbook, action, customer, changed)

    def prescription(
        self, customer: Customers, reasoning: Reasoning, decision: Decision
    ) -> Prescription:
        """Join one customer's reason to their offer, and word both."""
        reasons, chosen = np.array([reasoning.position], np.int16), decision.action.item()
        action_id, script, held_back = NO_ACTION, None, decision.held_back.item()
        if chosen != NO_OFFER:
            action_id, script = self.playbook.actions[chosen].id, self.script(customer, chosen)
        return Prescription(
            risk=decision.simulation.risk.item(),
            reason=reasoning.reason,
            conditions=reasoning.conditions,
            action=action_id,
            offers=self.offers(decision),
            explanation=self.explainer.one(customer, reasons, decision),
            script=script,
            held_back=None if held_back == FREE else HELD_BACK[held_back],
        )


def with_bundles(playbook: Playbook, closed: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Close each bundle that has a closed part."""
    for at, action in enumerate(playbook.actions):
        if action.combines:
            closed[at] |= closed[[*map(playbook.position, action.combines)]].any()
    return closed
