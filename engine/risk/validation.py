"""Judges a kind of model on rows that it has not seen, and lets `auto` choose one."""

from collections.abc import Callable

import numpy as np
from pydantic import BaseModel
from threadpoolctl import threadpool_limits

from ...catalog import CarreError, Playbook
from ...catalog.playbook import ModelKind
from ..system import in_order
from ..tables import Mask, date_of
from .examples import Examples
from .fitting import fit_model
from .model import Floats
from .quality import Quality, calibration
from .splits import FOLDS, splits_of

MOST_ROWS = 100_000
"""A larger table is judged on a random sample, whose scores are as good to two decimals."""

# How many standard errors the trees must be ahead of the additive model, and either of chance.
_AHEAD, _ABOVE_CHANCE = 2, 3


class Period(BaseModel, frozen=True):
    """The customers of one date, and how many left within the horizon."""

    date: str
    customers: int
    predicted: float
    left: int


class Validation(Quality, frozen=True):
    """A model's quality on rows that it has not seen."""

    model: ModelKind
    """The kind of model. For `auto`, the one that was chosen."""
    method: str
    """Which rows those were."""
    lift: float
    """How many times as often the riskiest tenth left as everyone did."""
    leaving_rate: float
    better_than_chance: bool
    periods: list[Period]
    """Later dates than the model learned from. Without dates, there are none."""
    calibration: list[tuple[float, float]]
    """The mean risk and the share who left, in ten groups of equal size."""
    compared: dict[ModelKind, Quality]
    """Every kind that was tried."""


def validate(
    playbook: Playbook,
    examples: Examples,
    seed: int = 0,
    progress: Callable[[float], object] | None = None,
) -> Validation:
    """Judge on coded rows. `progress` hears of steps that add up to `FOLDS`."""
    examples = examples if playbook.history else examples.sample(MOST_ROWS, seed)
    splits, asked = splits_of(playbook, examples, seed), playbook.risk_model
    kinds: list[ModelKind] = ["additive", "lightgbm"] if asked == "auto" else [asked]
    risks = {kind: np.full(len(examples.left), np.nan) for kind in kinds}

    def judge(job: tuple[ModelKind, Mask, Mask]) -> None:
        kind, known, held = job
        seen = examples.select(known).sample(MOST_ROWS, seed)
        if min(seen.left.sum(), (~seen.left).sum()) < FOLDS:
            raise CarreError("Too few rows differ from one another to judge a model on them.")
        # In a history, as in real use, those who are scored have been learned from as stayers.
        seen = seen if playbook.history and splits.is_later else seen.anonymous
        model = fit_model(playbook.with_model(kind), seen)
        risks[kind][held] = model.risk(examples.select(held).customers)

    # A fit to a core is faster than all cores on one fit. The network is held up by Python.
    jobs: list[tuple[ModelKind, Mask, Mask]] = [
        (kind, *pair) for kind in kinds[::-1] for pair in splits.pairs
    ]
    with threadpool_limits(1):
        for _ in (map if asked == "network" else in_order)(judge, jobs):
            if progress:
                progress(FOLDS / len(jobs))
    is_scored = ~np.isnan(risks[kinds[0]])
    scored, (simple, trees) = (
        examples.select(is_scored),
        (risks[kinds[x]][is_scored] for x in (0, -1)),
    )
    # On a later period the trees have had less to learn from than they will, so a tie is theirs.
    chosen = (
        kinds[-1]
        if _is_better(trees, simple, scored, 0 if splits.is_later else _AHEAD)
        else kinds[0]
    )

    main, risk = examples.select(splits.headline), risks[chosen][splits.headline]
    compared: dict[ModelKind, Quality] = {
        kind: Quality.of(risks[kind][splits.headline], main.left) for kind in kinds
    }
    curve = calibration(risk, main.left)
    return Validation(
        **dict(compared[chosen]),
        model=chosen,
        method=splits.method,
        lift=curve[-1][1] / main.left.mean(),
        leaving_rate=main.left.mean(),
        better_than_chance=_beats_chance(compared[chosen].roc_auc, main),
        periods=_periods(risks[chosen][is_scored], scored) if splits.is_later else [],
        calibration=curve,
        compared=compared,
    )


def _is_better(risk: Floats, other: Floats, examples: Examples, by: float) -> bool:
    """Tell whether the squared errors are lower by some standard errors. A group counts once."""
    gains = (other - examples.left) ** 2 - (risk - examples.left) ** 2
    by_group = np.bincount(examples.groups, gains - gains.mean())
    return gains.sum() > by * np.linalg.norm(by_group)


def _beats_chance(roc_auc: float, examples: Examples) -> bool:
    """Apply the Mann-Whitney test, counting a group once."""
    leavers, stayers = (len(np.unique(examples.groups[examples.left == x])) for x in (True, False))
    return bool(roc_auc - 0.5 > _ABOVE_CHANCE * np.sqrt((1 / leavers + 1 / stayers) / 12))


def _periods(risk: Floats, examples: Examples) -> list[Period]:
    assert examples.days is not None
    dates, at = np.unique(examples.days, return_inverse=True)
    totals = zip(dates, *(np.bincount(at, x) for x in (None, risk, examples.left)), strict=True)
    return [
        Period(date=date_of(day), customers=rows, predicted=predicted, left=int(left))
        for day, rows, predicted, left in totals
    ]
