"""Runs the stages over a whole book, a block at a time, and lays the results out as tables."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from ...catalog import NO_ACTION
from ..system import spread
from ..tables import Book, Customers, select
from .decision import NO_OFFER
from .simulation import EVIDENCE_KINDS, Simulation
from .stages import Candidates, Stages

Progress = Callable[[int], object]
"""Is told how many more rows are done."""

_Result = TypeVar("_Result")

# Customers times actions in a block. It bounds memory, and suits the processor's cache.
_BLOCK_CELLS = 200_000
# With thousands of actions, a smaller block would be all Python.
_FEWEST_BLOCK_ROWS = 512


def prescribe_book(
    stages: Stages, book: Book, candidates: Candidates, explain: bool, progress: Progress | None
) -> dict[str, Any]:
    """Give the columns of a prescription table, from `risk` to `problem`."""

    def prescribe(customers: Customers, _start: int) -> tuple[Any, ...]:
        decision, reasons = stages.decide(customers, candidates), stages.rules.classify(customers)
        outcomes = decision.simulation
        words = stages.explainer(customers, reasons, decision) if explain else None
        drop, score = decision.chosen(outcomes.risk_drop), decision.chosen(outcomes.score)
        numbers = (outcomes.risk, reasons, decision.action, drop, score, decision.evidence)
        return (*numbers, words)

    *numbers, words = zip(*_blocks(prescribe, stages, book, progress), strict=True)
    risk, reason, action, drop, score, evidence = map(np.concatenate, numbers)
    untrusted, problem = book.untrusted, np.full(book.size, -1)
    risk[untrusted] = drop[untrusted] = score[untrusted] = np.nan
    reason[untrusted], action[untrusted], evidence[untrusted] = -1, NO_OFFER, -1
    problem[untrusted] = np.arange(len(untrusted))
    explanation = _text(pa.chunked_array(words) if explain else pa.nulls(book.size, pa.string()))
    if explain and len(untrusted):
        explanation[untrusted] = None

    playbook = stages.playbook
    labelled = {
        "reason": ([each.id for each in playbook.reasons], reason),
        "action": ([NO_ACTION, *(each.id for each in playbook.actions)], action - NO_OFFER),
        "evidence": (EVIDENCE_KINDS, evidence),
        "problem": ([*book.problems.values()], problem),
    }
    texts = spread(lambda pair: labels_at(*pair), [*labelled.values()], rows=book.size)
    text = dict(zip(labelled, texts, strict=True))
    return {
        "risk": risk,
        "reason": text["reason"],
        "action": text["action"],
        "risk_drop": drop,
        "score": score,
        "evidence": text["evidence"],
        "explanation": explanation,
        "problem": text["problem"],
    }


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


def is_current(prescriptions: pd.DataFrame) -> NDArray[np.bool_]:
    """Tell which rows belong in totals and call lists: trusted, and not thought to have left."""
    trusted = prescriptions["problem"].isna()
    left = prescriptions.get("already_left", trusted & False)
    return (trusted & ~left.fillna(True)).to_numpy(bool)
