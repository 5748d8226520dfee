"""Runs the stages over a whole book, a block at a time, and lays the results out as tables."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from ...catalog import NO_ACTION, Playbook
from ..risk import Floats
from ..system import spread
from ..tables import Book, Customers, select, size_of
from .restrictions import Restrictions
from .simulation import EVIDENCE_KINDS, Simulation
from .stages import Candidates, Stages

Progress = Callable[[int], object]
"""Is told how many more rows are done."""

_Result = TypeVar("_Result")

# Customers times actions in a block. It bounds memory, and suits the processor's cache.
_BLOCK_CELLS = 200_000
# With thousands of actions, a smaller block would be all Python.
_FEWEST_BLOCK_ROWS = 512


class Chosen(NamedTuple):
    """A book's prescriptions as numbers. A label is a position, with -1 for none."""

    risk: Floats
    reason: NDArray[np.int16]
    action: NDArray[np.int16]
    risk_drop: Floats
    score: Floats
    evidence: NDArray[np.int8]

    def columns(self, playbook: Playbook) -> dict[str, Any]:
        """Give the same with their labels."""
        labelled = {
            "reason": ([each.id for each in playbook.reasons], self.reason),
            "action": ([NO_ACTION, *(each.id for each in playbook.actions)], self.action + 1),
            "evidence": (EVIDENCE_KINDS, self.evidence),
        }
        texts = spread(lambda pair: labels_at(*pair), [*labelled.values()], rows=len(self.risk))
        return self._asdict() | dict(zip(labelled, texts, strict=True))


def choose_for_book(
    stages: Stages,
    book: Book,
    candidates: Candidates,
    restrictions: Restrictions | None,
    *,
    explain: bool = False,
    progress: Progress | None = None,
) -> tuple[Chosen, Any]:
    """Choose for every row, and give the column of explanations too."""

    def choose(customers: Customers, start: int) -> tuple[Any, ...]:
        own = restrictions and restrictions[start : start + size_of(customers)]
        decision = stages.decide(customers, candidates, restrictions=own)
        outcomes, reasons = decision.simulation, stages.rules.classify(customers)
        words = stages.explainer(customers, reasons, decision) if explain else None
        drop, score = decision.chosen(outcomes.risk_drop), decision.chosen(outcomes.score)
        return outcomes.risk, reasons, decision.action, drop, score, decision.evidence, words

    *numbers, words = zip(*_blocks(choose, stages, book, progress), strict=True)
    choices, untrusted = Chosen(*map(np.concatenate, numbers)), book.untrusted
    for values in choices:
        values[untrusted] = np.nan if values.dtype.kind == "f" else -1
    explanation = _text(pa.chunked_array(words) if explain else pa.nulls(book.size, pa.string()))
    if explain and len(untrusted):
        explanation[untrusted] = None
    return choices, explanation


def problems_of(book: Book) -> Any:
    """Give the column of problems."""
    positions = np.full(book.size, -1)
    positions[book.untrusted] = np.arange(len(book.problems))
    return labels_at([*book.problems.values()], positions)


def simulate_book(stages: Stages, book: Book) -> tuple[NDArray[np.intp], dict[str, Any]]:
    """Give a row per trusted customer and eligible action: whose it is, and its columns."""
    trusted = book.trusted

    def simulate(customers: Customers, start: int) -> tuple[NDArray[Any], ...]:
        outcomes = stages.simulator(customers)
        wanted = outcomes.eligible & trusted[start : start + len(outcomes.risk)]
        rows, actions = wanted.T.nonzero()
        tables = (outcomes.risk_drop, outcomes.cost, outcomes.score, outcomes.evidence)
        return rows + start, actions, *(table[actions, rows] for table in tables)

    blocks = zip(*_blocks(simulate, stages, book), strict=True)
    rows, actions, drop, cost, score, evidence = map(np.concatenate, blocks)
    return rows, {
        "action": labels_at([action.id for action in stages.playbook.actions], actions),
        "risk_drop": drop,
        "cost": cost,
        "score": score,
        "evidence": labels_at(EVIDENCE_KINDS, evidence),
    }


def simulation_of_book(stages: Stages, book: Book) -> Simulation:
    """Simulate every action for every row, trusted or not."""
    blocks = _blocks(lambda customers, _: vars(stages.simulator(customers)).values(), stages, book)
    return Simulation(*(np.concatenate(parts, axis=-1) for parts in zip(*blocks, strict=True)))


def risk_of_book(stages: Stages, book: Book) -> NDArray[np.float64]:
    """Give each row's risk, or NaN where it cannot be trusted."""
    blocks = _blocks(lambda customers, _: stages.model.risk(customers), stages, book)
    risk = np.concatenate([*blocks])
    risk[book.untrusted] = np.nan
    return risk


def _blocks(
    work: Callable[[Customers, int], _Result],
    stages: Stages,
    book: Book,
    progress: Progress | None = None,
) -> Iterator[_Result]:
    step = max(_BLOCK_CELLS // len(stages.playbook.actions), _FEWEST_BLOCK_ROWS)
    starts = range(0, max(book.size, 1), step)

    def run(start: int) -> _Result:
        return work(select(book.customers, slice(start, start + step)), start)

    for start, result in zip(starts, spread(run, starts, rows=book.size), strict=True):
        if progress:
            progress(min(step, book.size - start))
        yield result


def labels_at(labels: Sequence[str], positions: NDArray[Any]) -> Any:
    """Give the label at each position, and a missing value for -1."""
    return _text(pa.array(labels, pa.large_string()).take(pa.array(positions, mask=positions < 0)))


def _text(array: pa.Array | pa.ChunkedArray) -> Any:
    return pd.array(array, dtype="str")  # pyright: ignore[reportArgumentType]
