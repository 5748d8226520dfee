"""A smooth additive model that keeps the playbook's declared directions.

Each column has a few heights: one a level, or one a knot of a piecewise-linear curve. Heights
with a declared order are written as a first height plus steps, so that keeping the order is
only a bound on each step's sign. The fit maximises the penalised likelihood without class
weights, which is what makes its probabilities calibrated.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize, sparse

from ...catalog import Category, Number, Playbook
from ...catalog.columns import Values
from ..tables import Customers
from .additive import AdditiveModel, Curve, Steps, Term
from .examples import filled, typical
from .model import Floats, probability

_KNOT_QUANTILES = (0, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 1)
# With many numbers, each gets fewer knots, as the work grows with the cube of their count.
_FEW_KNOTS, _MANY_NUMBERS = (0, 0.05, 0.5, 0.95, 1), 40
_SHRINKAGE = 2.0
_SMOOTHING = 30.0
_LOOSEST = 0.01
_SETTLED = 0.01
_FRESH_STEPS = 9
_MOST_STEPS = 40
_BLOCK_ROWS = 4_096


@dataclass(frozen=True)
class _Basis:
    """One column's part of the problem."""

    design: sparse.csr_array
    """From heights to each row's log-odds."""
    to_heights: Floats
    """From parameters to heights."""
    lower: Floats
    """Each parameter's lower bound."""
    penalty: Floats
    knots: Floats | None = None


def fit_smooth(playbook: Playbook, customers: Customers, left: NDArray[np.bool_]) -> AdditiveModel:
    """Fit the model."""
    numbers = sum(isinstance(column, Number) for column in playbook.inputs.values())
    quantiles = _FEW_KNOTS if numbers > _MANY_NUMBERS else _KNOT_QUANTILES
    bases = [
        _number_basis(column, filled(column, customers[name]), quantiles)
        if isinstance(column, Number)
        else _category_basis(column, filled(column, customers[name]))
        for name, column in playbook.inputs.items()
    ]
    ones = sparse.csr_array(np.ones((len(left), 1)))
    constant = _Basis(ones, np.eye(1), np.array([-np.inf]), np.zeros((1, 1)))
    intercept, *parts = _solve([constant, *bases], left)

    terms: dict[str, Term] = {}
    for (name, column), basis, heights in zip(playbook.inputs.items(), bases, parts, strict=True):
        fill = typical(column, customers[name])
        if basis.knots is None:
            terms[name] = Steps(np.append(heights, heights[int(fill)])[None])
        else:
            terms[name] = Curve(heights[None], basis.knots, fill)
    return AdditiveModel.centred(intercept, terms, customers)


def _category_basis(column: Category, codes: Values) -> _Basis:
    size = len(column.levels)
    design = _weights_at(codes, np.ones(len(codes)), size)
    to_heights, lower = _ordered(size, [column.code(level) for level in column.riskiest_first])
    return _Basis(design, to_heights, lower, _SHRINKAGE * np.eye(size))


def _number_basis(column: Number, numbers: Floats, quantiles: tuple[float, ...]) -> _Basis:
    knots = np.unique(np.quantile(numbers, quantiles, method="nearest"))
    size = len(knots)
    share, below = np.modf(np.interp(numbers, knots, np.arange(size)))
    design = _weights_at(below, 1 - share, size) + _weights_at(below + (share > 0), share, size)
    rising = list(range(size))
    falling_risk = {"lowers": rising, "raises": rising[::-1], None: []}[column.direction]
    bends = np.diff(np.eye(size), n=2, axis=0)
    penalty = _SHRINKAGE * np.eye(size) + _SMOOTHING * bends.T @ bends
    return _Basis(design, *_ordered(size, falling_risk), penalty, knots)


def _weights_at(positions: Values, weights: Floats, size: int) -> sparse.csr_array:
    rows = len(positions)
    return sparse.csr_array(
        (weights, positions.astype(np.int32), np.arange(rows + 1)), (rows, size)
    )


def _ordered(size: int, riskiest_first: list[int]) -> tuple[Floats, Floats]:
    """Make each listed height the one before it less a step that cannot be negative."""
    to_heights, lower = np.eye(size), np.full(size, -np.inf)
    for riskier, safer in pairwise(riskiest_first):
        to_heights[safer] = to_heights[riskier] - to_heights[safer]
        lower[safer] = 0
    return to_heights, lower


def _solve(bases: list[_Basis], left: NDArray[np.bool_]) -> list[Floats]:
    """Give each basis's heights, by Newton steps that are each a bounded least-squares problem."""
    design = sparse.csr_array(sparse.hstack([basis.design for basis in bases]))
    to_heights = sparse.csr_array(
        sparse.block_diag([sparse.coo_array(basis.to_heights) for basis in bases])
    )
    declared = np.asarray(linalg.block_diag(*(basis.penalty for basis in bases)))
    owner, penalty = np.repeat(range(len(bases)), [len(basis.lower) for basis in bases]), declared
    bounded = np.concatenate([basis.lower for basis in bases]) == 0
    to_heights, free = to_heights[:, np.argsort(bounded, kind="stable")], np.count_nonzero(~bounded)
    heights, log_odds = np.zeros(len(bounded)), np.zeros(len(left))
    curvature = root = np.empty(0)
    for step in range(_MOST_STEPS):
        risk = probability(log_odds)
        # The last small steps do as well on an old curvature, which is nearly all of the work.
        if step < _FRESH_STEPS:
            curvature = _curvature(design, risk * (1 - risk))
            if step:
                penalty = (
                    declared * _relaxation(declared, penalty, curvature, heights, owner)[owner]
                )
            root = linalg.cholesky(to_heights.T @ (curvature + penalty) @ to_heights)
        pull = to_heights.T @ (curvature @ heights + design.T @ (left - risk))
        goal = linalg.solve_triangular(root.T, pull, lower=True)
        # With the bounded parameters last, the triangle's lower corner settles them alone.
        if bounded.any():
            corner = root[free:, free:]
            steps = optimize.nnls(corner, goal[free:], maxiter=100 * len(corner))[0]
            goal = np.r_[goal[:free] - root[:free, free:] @ steps, steps]
        goal[:free] = linalg.solve_triangular(root[:free, :free], goal[:free])
        # Summed in one fixed order, a step of zero gives two heights that are exactly equal.
        heights = to_heights.sorted_indices() @ goal
        previous, log_odds = log_odds, design @ heights
        if abs(log_odds - previous).max() < _SETTLED:
            break
    return np.split(heights, np.flatnonzero(np.diff(owner)) + 1)


def _relaxation(
    declared: Floats, penalty: Floats, curvature: Floats, heights: Floats, owner: NDArray[np.intp]
) -> Floats:
    """Give the share of its penalty that each column keeps: less, where its effect is strong.

    This is the Fellner-Schall step towards the penalty under which the data are most likely.
    """
    freedom = np.bincount(owner, np.diag(np.linalg.solve(curvature + penalty, curvature)))
    roughness = np.bincount(owner, heights * (declared @ heights))
    return (freedom / roughness.clip(min=1e-12)).clip(_LOOSEST, 1)


def _curvature(design: sparse.csr_array, weights: Floats) -> Floats:
    """Give the weighted cross-product. Dense blocks are several times faster than a sparse one."""
    blocks = (slice(start, start + _BLOCK_ROWS) for start in range(0, len(weights), _BLOCK_ROWS))
    scaled = (design[rows].toarray() * np.sqrt(weights[rows, None]) for rows in blocks)
    return np.asarray(sum(block.T @ block for block in scaled))
