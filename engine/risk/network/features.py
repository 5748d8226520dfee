"""The network's numeric inputs: scaled numbers, and features synthesised from pairs of them."""

from dataclasses import dataclass, replace
from itertools import combinations, permutations
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..model import Floats, Stored

_LONG_TAIL = 1.0
_FARTHEST = 6.0
_MOST_PAIRED = 12
_MOST_SYNTHESISED = 16
_REDUNDANT = 0.95

Pairs = list[tuple[int, int]]


@dataclass(frozen=True, eq=False)
class Scaler:
    """Centres and scales columns."""

    centres: Stored
    scales: Stored

    @classmethod
    def fit(cls, columns: Floats) -> Self:
        """Use the mean and standard deviation or, for a long tail, the median and the IQR."""
        mean, deviation = columns.mean(axis=0), columns.std(axis=0)
        deviation[deviation < 1e-12] = 1
        low, median, high = np.quantile(columns, [0.25, 0.5, 0.75], axis=0)
        skew = (((columns - mean) / deviation) ** 3).mean(axis=0)
        robust = (abs(skew) > _LONG_TAIL) & (high > low)
        return cls(np.where(robust, median, mean), np.where(robust, high - low, deviation))

    def __call__(self, columns: Any, xp: Any = np) -> Any:
        """Scale, and bring outliers in."""
        scaled = (columns - xp.asarray(self.centres)) / xp.asarray(self.scales)
        return scaled.clip(-_FARTHEST, _FARTHEST)


@dataclass(frozen=True, eq=False)
class Features:
    """Turns raw numbers into inputs, in NumPy or, for gradients, in PyTorch."""

    scaler: Scaler
    products: Pairs
    ratios: Pairs
    differences: Pairs
    rescaler: Scaler
    """Scales the synthesised features."""

    @classmethod
    def fit(cls, numbers: Floats, left: NDArray[np.bool_], *, synthesise: bool = True) -> Self:
        """Pair the numbers that say most about leaving, and keep the pairs that add something."""
        scaler = Scaler.fit(numbers)
        scaled = scaler(numbers)
        paired = sorted(_by_relevance(scaled, left)[: _MOST_PAIRED * synthesise])
        unordered, ordered = [*combinations(paired, 2)], [*permutations(paired, 2)]
        every = cls(scaler, unordered, ordered, unordered, scaler)
        kept = iter(_filter(every._synthesise(numbers, scaled, np), scaled, left))
        chosen = (
            [pair for pair in pairs if next(kept)] for pairs in (unordered, ordered, unordered)
        )
        features = cls(scaler, next(chosen), next(chosen), next(chosen), scaler)
        return replace(features, rescaler=Scaler.fit(features._synthesise(numbers, scaled, np)))

    def __call__(self, numbers: Any, xp: Any = np) -> Any:
        """Give the inputs. They follow from the numbers, so no what-if can leave one stale."""
        scaled = self.scaler(numbers, xp)
        synthesised = self.rescaler(self._synthesise(numbers, scaled, xp), xp)
        return xp.concat([scaled, synthesised], axis=1)

    def _synthesise(self, numbers: Any, scaled: Any, xp: Any) -> Any:
        def side(columns: Any, pairs: Pairs, which: int) -> Any:
            return columns[:, [pair[which] for pair in pairs]]

        # A tenth of the scale keeps a ratio finite where its divisor is 0.
        divisors = abs(numbers) + xp.asarray(self.scaler.scales) / 10
        parts = [
            side(scaled, self.products, 0) * side(scaled, self.products, 1),
            side(numbers, self.ratios, 0) / side(divisors, self.ratios, 1),
            side(scaled, self.differences, 0) - side(scaled, self.differences, 1),
        ]
        return xp.concat(parts, axis=1)


def _filter(candidates: Floats, originals: Floats, left: NDArray[np.bool_]) -> list[bool]:
    """Keep the most relevant candidates that vary, and that repeat nothing already kept."""
    kept, held, units = [False] * candidates.shape[1], _unit(originals), _unit(candidates)
    for at in _by_relevance(candidates, left):
        is_new = units[:, at].any() and abs(units[:, at] @ held).max() < _REDUNDANT
        if is_new and sum(kept) < _MOST_SYNTHESISED:
            kept[at], held = True, np.column_stack([held, units[:, at]])
    return kept


def _by_relevance(columns: Floats, left: NDArray[np.bool_]) -> list[int]:
    return np.argsort(-abs(left @ _unit(columns)), kind="stable").tolist()


def _unit(columns: Floats) -> Floats:
    """Rescale so that a dot product is a correlation. A constant column becomes zeros."""
    centred = columns - columns.mean(axis=0)
    lengths = np.linalg.norm(centred, axis=0)
    return centred / np.where(lengths > 1e-9, lengths, np.inf)
