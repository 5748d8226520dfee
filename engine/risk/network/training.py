"""Trains the network, and chooses its settings by random search on a validation split."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from ....catalog import Category, Number, Playbook
from ...tables import Customers
from ..examples import Examples, typical
from ..model import Floats
from ..spreads import background_of, spreads_of
from .features import Features
from .model import Layout, Network, forward, join

TRIALS = 6

_BATCH_ROWS = 64
_MOST_EPOCHS = 50
_PATIENCE = 5
_EMBEDDING_WIDTH = 4
# One part in six is near the paper's 15 rows to validate on for every 70 to train on.
_PARTS = 6
_MOST_SEARCHED_ROWS = 20_000
_MOST_EXPLAINED_ROWS = 200


@dataclass(frozen=True)
class Settings:
    """What the search chooses, and the parts that an ablation can switch off."""

    hidden: tuple[int, ...] = (64, 32)
    learning_rate: float = 1e-3
    dropout: float = 0.3
    l2: float = 1e-3
    synthesise: bool = True
    embed: bool = True

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Settings":
        """Draw from the search space."""
        return cls(
            hidden=[(32, 16), (64, 32)][rng.integers(2)],
            learning_rate=10 ** rng.uniform(-3, -2),
            dropout=rng.uniform(0.1, 0.5),
            l2=10 ** rng.uniform(-4, -2),
        )


Watcher = Callable[[Network, float], object]
"""Is shown the network after each epoch, with the length of its last gradient."""


def fit_network(playbook: Playbook, customers: Customers, left: NDArray[np.bool_]) -> Network:
    """Hold some rows out for validation, search on them, and give the best network."""
    examples = Examples(customers, left)
    held = examples.folds(_PARTS) == 0
    training, validation = examples.select(~held), examples.select(held)
    searched = training.sample(_MOST_SEARCHED_ROWS)
    settings, network = search(playbook, searched, validation.sample(_MOST_SEARCHED_ROWS))
    if len(searched.left) < len(training.left):
        network = train(playbook, training, validation, settings)
    return with_importance(network, playbook, training, validation)


def search(
    playbook: Playbook,
    training: Examples,
    validation: Examples,
    seed: int = 0,
    trials: int = TRIALS,
) -> tuple[Settings, Network]:
    """Give the settings with the least validation loss among some drawn, and their network."""
    rng = np.random.default_rng(seed)
    drawn = [Settings.draw(rng) for _ in range(trials)]
    trained = ((each, train(playbook, training, validation, each, seed)) for each in drawn)
    return min(trained, key=lambda trial: loss_of(trial[1], validation))


def with_importance(
    network: Network, playbook: Playbook, training: Examples, validation: Examples
) -> Network:
    """Add the global SHAP importance that guides the gradient search for recourse."""
    background = background_of(playbook, spreads_of(playbook, training.customers))
    explained = validation.sample(_MOST_EXPLAINED_ROWS).customers
    values = network.drivers(explained, background)[1]
    return replace(network, importance={name: float(abs(v).mean()) for name, v in values.items()})


def loss_of(network: Network, examples: Examples) -> float:
    """Give the mean binary cross-entropy."""
    log_odds = network.log_odds(examples.customers)
    return float(np.mean(np.logaddexp(0, log_odds) - log_odds * examples.left))


def train(
    playbook: Playbook,
    training: Examples,
    validation: Examples,
    settings: Settings,
    seed: int = 0,
    watch: Watcher | None = None,
) -> Network:
    """Train with Adam, and give the network of the epoch with the least validation loss."""
    generator = torch.Generator().manual_seed(seed)
    layout, sizes = _layout(playbook, training.customers)
    sample = training.sample(_MOST_SEARCHED_ROWS)
    features = Features.fit(
        layout.numbers(sample.customers), sample.left, synthesise=settings.synthesise
    )
    inputs = torch.tensor(features(layout.numbers(training.customers)), dtype=torch.float32)
    levels = torch.tensor(layout.levels(training.customers))
    left = torch.tensor(training.left, dtype=torch.float32)

    table = _embeddings(sizes, settings.embed, generator)
    widths = [inputs.shape[1] + len(sizes) * table.shape[1], *settings.hidden, 1]
    layers = [_layer(*shape, generator) for shape in pairwise(widths)]
    learned = [each for layer in layers for each in layer] + [table] * table.requires_grad
    optimiser = torch.optim.Adam(
        learned, settings.learning_rate, weight_decay=settings.l2, fused=True
    )
    dropout = partial(_dropout, share=settings.dropout, generator=generator)

    epochs: list[tuple[float, Network]] = []
    while len(epochs) < _MOST_EPOCHS and not _has_stalled([loss for loss, _ in epochs]):
        for rows in torch.randperm(len(left), generator=generator).split(_BATCH_ROWS):
            batch = join(inputs[rows], torch.embedding(table, levels[rows]), torch)
            optimiser.zero_grad()
            cross_entropy(forward(layers, batch, dropout), left[rows]).backward()
            optimiser.step()
        weights = [(_array(matrix), _array(bias)) for matrix, bias in layers]
        network = Network(layout, features, _array(table), weights)
        epochs.append((loss_of(network, validation), network))
        if watch:
            gradients = [each.grad for each in learned if each.grad is not None]
            watch(network, torch.nn.utils.get_total_norm(gradients).item())
    return min(epochs, key=lambda epoch: epoch[0])[1]


def _has_stalled(losses: list[float]) -> bool:
    return len(losses) > _PATIENCE and min(losses[-_PATIENCE:]) >= min(losses[:-_PATIENCE])


def _layout(playbook: Playbook, customers: Customers) -> tuple[Layout, list[int]]:
    means, modes, sizes = {}, {}, []
    for name, column in playbook.inputs.items():
        known = customers[name][column.known(customers[name])]
        if isinstance(column, Number):
            means[name] = float(known.mean()) if known.size else 0.0
        if isinstance(column, Category):
            modes[name] = int(typical(column, known))
            sizes.append(len(column.levels))
    return Layout(means, modes, np.cumsum([0, *sizes])[:-1].tolist()), sizes


def _embeddings(sizes: list[int], learned: bool, generator: torch.Generator) -> torch.Tensor:
    """Give a row per level, and a spare so that there is one: to be learned, or else one-hot."""
    if learned:
        start = torch.randn(sum(sizes) + 1, _EMBEDDING_WIDTH, generator=generator)
        return (start / 4).requires_grad_()
    positions = [position for size in [*sizes, 1] for position in range(size)]
    return torch.eye(max(positions) + 1)[positions]


def _layer(
    inputs: int, outputs: int, generator: torch.Generator
) -> tuple[torch.Tensor, torch.Tensor]:
    matrix = (torch.rand(inputs, outputs, generator=generator) * 2 - 1) / inputs**0.5
    return matrix.requires_grad_(), torch.zeros(outputs, requires_grad=True)


def _dropout(values: torch.Tensor, share: float, generator: torch.Generator) -> torch.Tensor:
    """Drop out with a generator of our own, which `torch.nn.Dropout` cannot be given."""
    return values * ((torch.rand(values.shape, generator=generator) >= share) / (1 - share))


def _array(tensor: torch.Tensor) -> Floats:
    return tensor.detach().numpy().astype(np.float64)
