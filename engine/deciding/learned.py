"""All that an advisor has learned from campaigns and calls, which outlives its model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

import numpy as np

from ...catalog import NetValue, Playbook
from ..effects import Beliefs, Pool
from .measurement import Measurement, Support, is_declared
from .rates import Rates

FEWEST_MEASURED = 30
"""Fewer rows than this, in an arm or in its control, would earn the name too cheaply."""


@dataclass(frozen=True)
class Learned:
    """Measured effects, and the rates at which people accept and leave."""

    measurements: tuple[Measurement, ...] = ()
    """Applied in order. Only the last may have a pool."""
    rates: Rates = field(default_factory=Rates)

    @property
    def pooled(self) -> Measurement | None:
        """The measurement that the next campaign adds to."""
        return next((each for each in self.measurements if each.pool), None)

    @property
    def unpooled(self) -> tuple[Measurement, ...]:
        """Those of format 1, which count as part of the earlier figures."""
        return tuple(each for each in self.measurements if not each.pool)

    @property
    def campaigns(self) -> list[str]:
        """The campaigns that have been learned from."""
        named = (x.pool.campaigns if x.pool else [x.campaign] for x in self.measurements)
        return [name for each in named for name in each]

    def beliefs(self, playbook: Playbook, actions: list[str]) -> Beliefs:
        """Give what is believed of some actions' effects."""
        return Beliefs(actions, modelled_in(playbook), self.pooled and self.pooled.pool)

    def with_pool(
        self, playbook: Playbook, pool: Pool, reaches: Mapping[str, Support], price: float
    ) -> "Learned":
        """Put a pool in place of the last, with whom each action was tried on."""
        actions = [x for x in reaches if min(pool.sizes.get(x, (0, 0))) >= FEWEST_MEASURED]
        beliefs = Beliefs(actions or [""], modelled_in(playbook), pool)
        remaining = beliefs.remaining(np.array([pool.typical[x] for x in actions] or [0]))
        boxes = [reaches[each] for each in actions]
        pooled = Measurement(
            pool.campaigns[-1], actions, beliefs.response, boxes, remaining.tolist(), price, pool
        )
        return replace(
            self, measurements=(*self.unpooled, pooled.only(range(len(actions)), playbook))
        )

    def carried_over(self, old: Playbook, new: Playbook) -> tuple["Learned", list[str]]:
        """Give what still holds under a new playbook, faded to today, and notes on the rest."""
        now, terms = datetime.now(UTC), {each.id: new.terms(each) for each in new.actions}
        changed = {each.id for each in old.actions if terms.get(each.id) != old.terms(each)}
        if not can_carry_over(old, new):
            why = "it is of another business, or the playbook no longer works in money"
            return Learned(), [f"What was learned is dropped: {why}."] if self.measurements else []
        known = {x for each in self.measurements for x in each.actions} | {
            *self.rates.outbound,
            *self.rates.inbound,
        }
        notes = [
            f"The terms of {x} have changed, so its evidence is dropped."
            for x in sorted(changed & known)
        ]
        measurements = []
        for each in self.measurements:
            kept = each.only([at for at, x in enumerate(each.actions) if x not in changed], new)
            measurements.append(replace(kept, reaches=[x.recoded(old, new) for x in kept.reaches]))
        rates = Rates(
            outbound={x: y for x, y in self.rates.outbound.items() if x not in changed},
            inbound={x: y for x, y in self.rates.inbound.items() if x not in changed},
            askers=self.rates.askers,
            since=self.rates.since | dict.fromkeys(changed & {*terms}, now.isoformat()),
        )
        carried = Learned(tuple(measurements), rates)
        if (pooled := carried.pooled) and pooled.pool:
            gone = [at for at, x in enumerate(pooled.pool.groups) if not is_declared(x, new)]
            pool = pooled.pool.without(changed, gone).faded(now.date())
            carried = carried.with_pool(
                new, pool, dict(zip(pooled.actions, pooled.reaches, strict=True)), pooled.price
            )
        return carried, notes


def can_carry_over(old: Playbook, new: Playbook) -> bool:
    """Tell whether what was learned under one playbook bears on another at all."""
    return isinstance(new.policy, NetValue) and old.business in new.businesses


def modelled_in(playbook: Playbook) -> set[str]:
    """Give the actions whose effects come only from the risk model."""
    return {
        x.id for x in playbook.actions if all(y.assumed_effect is None for y in playbook.parts(x))
    }
