"""All that campaigns have shown of some offers, in a form that adds up and holds no row.

An offer's effect is its earlier figure, times one plus a scale, plus a shift. Each campaign gives a
Gaussian likelihood for those weights, and likelihoods multiply. So campaigns pool by adding their
information, and an old one fades as its information is scaled down.
"""

from base64 import b64decode, b64encode
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, Self

import numpy as np

from ...catalog import Condition
from ..risk import Floats, Stored

HALF_LIFE = 365
"""The days after which evidence counts for half."""

ALL, MODELLED = "(all)", "(modelled)"
"""Stand for an action in the weights that several actions share."""
EVERYONE = -1

Weight = tuple[str, Literal["shift", "scale"], int]
"""An action, what the weight does, and the position of the group that it is for."""

# Beside real data this precision is nothing. It only keeps a matrix invertible.
_FLAT = 1e-3


@dataclass(frozen=True, eq=False)
class Pool:
    """The log-likelihood of the weights `w` is `score @ w - w @ information @ w / 2`."""

    campaigns: list[str]
    as_of: date
    groups: list[Condition]
    weights: list[Weight]
    score: Stored
    packed: str
    """The upper triangle of the information, as 32-bit numbers in Base64."""
    sizes: dict[str, tuple[float, float]]
    """For each action, how many got it, and how many of the control could have."""
    typical: dict[str, float]
    """For each action, the mean earlier figure of those who last got it."""

    @staticmethod
    def pack(information: Floats) -> str:
        """Write an information matrix down."""
        return b64encode(
            information[np.triu_indices(len(information))].astype("<f4").tobytes()
        ).decode()

    @property
    def information(self) -> Floats:
        """How much the data say of each pair of weights."""
        upper = np.zeros((len(self.weights),) * 2)
        upper[np.triu_indices(len(upper))] = np.frombuffer(b64decode(self.packed), "<f4")
        return upper + np.triu(upper, k=1).T

    def faded(self, today: date) -> Self:
        """Give what it is worth on a later day."""
        kept = 0.5 ** (max((today - self.as_of).days, 0) / HALF_LIFE)
        sizes = {x: (kept * got, kept * held) for x, (got, held) in self.sizes.items()}
        packed, as_of = self.pack(kept * self.information), max(today, self.as_of)
        return replace(self, as_of=as_of, score=kept * self.score, packed=packed, sizes=sizes)

    def plus(self, later: "Pool") -> "Pool":
        """Pool with a later campaign, whose groups begin with these."""
        earlier, weights = self.faded(later.as_of), [*dict.fromkeys(self.weights + later.weights)]
        score, information = np.zeros(len(weights)), np.zeros((len(weights),) * 2)
        places, sizes = {weight: at for at, weight in enumerate(weights)}, dict(earlier.sizes)
        for each in (earlier, later):
            at = [places[weight] for weight in each.weights]
            score[at] += each.score
            information[np.ix_(at, at)] += each.information
        for action, (got, held) in later.sizes.items():
            before = sizes.get(action, (0, 0))
            sizes[action] = before[0] + got, before[1] + held
        campaigns, typical = self.campaigns + later.campaigns, self.typical | later.typical
        return Pool(
            campaigns,
            later.as_of,
            later.groups,
            weights,
            score,
            self.pack(information),
            sizes,
            typical,
        )

    def without(self, actions: Collection[str], groups: Collection[int] = ()) -> Self:
        """Forget some actions, so that their rows say nothing of the others, and some groups."""
        is_unknown = np.array([action in actions for action, _, _ in self.weights])
        score, information = integrated(self.score, self.information, is_unknown, _FLAT)
        rest = [each for each, unknown in zip(self.weights, is_unknown, strict=True) if not unknown]
        kept = [at for at, (_, _, group) in enumerate(rest) if group not in groups]
        places = [at for at in range(len(self.groups)) if at not in groups]
        renumbered = {EVERYONE: EVERYONE} | {old: new for new, old in enumerate(places)}
        return replace(
            self,
            groups=[self.groups[at] for at in places],
            weights=[(*rest[at][:2], renumbered[rest[at][2]]) for at in kept],
            score=score[kept],
            packed=self.pack(information[np.ix_(kept, kept)]),
            sizes={x: y for x, y in self.sizes.items() if x not in actions},
            typical={x: y for x, y in self.typical.items() if x not in actions},
        )


def integrated(
    score: Floats, information: Floats, is_unknown: np.ndarray, precision: Floats | float
) -> tuple[Floats, Floats]:
    """Give the likelihood of some weights, whatever the others are under a normal prior."""
    known, unknown = np.flatnonzero(~is_unknown), np.flatnonzero(is_unknown)
    across = information[np.ix_(unknown, known)]
    own = information[np.ix_(unknown, unknown)] + np.eye(len(unknown)) * precision
    explained = np.linalg.solve(own, across).T
    return score[known] - explained @ score[unknown], information[
        np.ix_(known, known)
    ] - explained @ across
