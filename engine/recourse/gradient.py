"""The CF-XAI-DS paper's Algorithm 2: SHAP-guided projected gradient descent on the network.

The iterate stays continuous, and is snapped to the lever grid only to test it. A number moves in
units of its training range. A category moves among the embeddings of the levels open to it, and
snaps to the nearest of them.
"""

import numpy as np
import torch

from ..risk import Network, Spread, forward, join
from ..tables import size_of
from .options import STAY, Grid, Options
from .paths import Paths

_MOST_STEPS = 500
_RATE = 0.01
_STILL = 1e-7
# The paper's two lambdas, on the squared distance and on the cost.
_DISTANCE = 0.01
_COST = 0.01


def descend(
    grid: Grid,
    network: Network,
    spreads: dict[str, Spread],
    target: float,
    top_k: int,
    weighs_cost: bool,
) -> Paths:
    """Give each customer the first snapped path to reach the target, or else the closest."""
    by_importance = sorted(grid.levers, key=lambda lever: -network.importance[lever.column])
    mask = {lever.column for lever in by_importance[:top_k]}
    movers = {
        at: _Number(lever, network, spreads[lever.column].range or 1)
        if lever.column in network.layout.means
        else _Level(lever, network)
        for at, lever in enumerate(grid.levers)
        if lever.column in mask
    }
    numbers = torch.asarray(network.layout.numbers(grid.customers))
    embedded = torch.asarray(network.embeddings[network.layout.levels(grid.customers)])
    layers = [(torch.asarray(matrix), torch.asarray(bias)) for matrix, bias in network.layers]

    who = np.arange(size_of(grid.customers))
    picks = np.full((len(who), len(grid.levers)), STAY, np.int16)
    best = Paths.scored(grid, who, picks.copy())
    for _ in range(_MOST_STEPS):
        rows = torch.asarray(who)
        moved_numbers, moved_embedded, penalty = numbers[rows], embedded[rows], 0
        points = [mover.point[rows].requires_grad_() for mover in movers.values()]
        for mover, point in zip(movers.values(), points, strict=True):
            distance, cost = mover.place(point, rows, moved_numbers, moved_embedded)
            penalty += _DISTANCE * distance + _COST * cost * weighs_cost
        inputs = join(network.features(moved_numbers, torch), moved_embedded, torch)
        # The loss is the log-odds. Cross-entropy fades once the iterate is safe, which is long
        # before its snapped row is, and so would stall the search.
        objective = forward(layers, inputs) + penalty
        gradients = torch.autograd.grad(objective.sum(), points)

        moves = [
            mover.project(point.detach() - gradient * _RATE, rows) - point.detach()
            for mover, point, gradient in zip(movers.values(), points, gradients, strict=True)
        ]
        # Every step has the same length, so that a weak lever moves as surely as a strong one.
        length = torch.column_stack(moves).norm(dim=1)
        before, stretch = picks[who], _RATE / length.clip(min=_STILL)
        for (at, mover), move in zip(movers.items(), moves, strict=True):
            stepped = mover.point[rows] + torch.einsum("r,r...->r...", stretch, move)
            mover.point[rows] = mover.project(stepped, rows)
            picks[who, at] = mover.snap(rows).numpy()
        changed = who[(picks[who] != before).any(axis=1)]
        tried = Paths.scored(grid, changed, picks[changed])
        closer = tried.take(tried.risk < best.risk[changed])
        for kept, new in zip(best, closer, strict=True):
            kept[closer.who] = new
        if not (who := who[(best.risk[who] >= target) & (length.numpy() > _STILL)]).size:
            break
    return best


class _Number:
    """A number's iterate: how far it has moved."""

    def __init__(self, lever: Options, network: Network, scale: float) -> None:
        self._at, self._scale = [*network.layout.means].index(lever.column), scale
        moves = np.nan_to_num(lever.values - lever.values[:, [STAY]]) / scale
        weights = np.ma.masked_invalid(lever.costs) / np.ma.masked_equal(abs(moves), 0)
        self._weight = torch.asarray(weights.max(axis=1).filled(0))
        self._moves = torch.asarray(moves)
        self._low, self._high = self._moves.aminmax(dim=1)
        self.point = torch.zeros_like(self._weight)

    def place(
        self, point: torch.Tensor, rows: torch.Tensor, numbers: torch.Tensor, _: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        numbers[:, self._at] += point * self._scale
        return point**2, self._weight[rows] * point.abs()

    def project(self, point: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        return point.clip(self._low[rows], self._high[rows])

    def snap(self, rows: torch.Tensor) -> torch.Tensor:
        return (self._moves[rows] - self.point[rows, None]).abs().argmin(dim=1)


class _Level:
    """A category's iterate: a mix of its options' embeddings, given by each one's share."""

    def __init__(self, lever: Options, network: Network) -> None:
        layout = network.layout
        self._at = [*layout.modes].index(lever.column)
        codes = np.where(lever.values < 0, layout.modes[lever.column], lever.values)
        self._embeddings = torch.asarray(network.embeddings[codes + layout.offsets[self._at]])
        self._closed = torch.asarray(np.isinf(lever.costs))
        self._costs = torch.asarray(lever.costs).masked_fill(self._closed, 0)
        self.point = torch.zeros_like(self._costs)
        self.point[:, STAY] = 1

    def place(
        self, point: torch.Tensor, rows: torch.Tensor, _: torch.Tensor, embedded: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        embedded[:, self._at] = self._mix(point, rows)
        return (1 - point[:, STAY]) ** 2, (point * self._costs[rows]).sum(dim=1)

    def project(self, point: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        """Give the nearest shares that are not negative and sum to one."""
        point = point.masked_fill(self._closed[rows], -torch.inf)
        excess = point.sort(descending=True).values.cumsum(dim=1) - 1
        level = (excess / torch.arange(1, point.shape[1] + 1)).amax(dim=1, keepdim=True)
        return (point - level).clip(min=0)

    def snap(self, rows: torch.Tensor) -> torch.Tensor:
        gaps = self._embeddings[rows] - self._mix(self.point[rows], rows)[:, None]
        return gaps.square().sum(dim=2).masked_fill(self._closed[rows], torch.inf).argmin(dim=1)

    def _mix(self, point: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        return (point[..., None] * self._embeddings[rows]).sum(dim=1)
