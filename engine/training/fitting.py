"""Reads the rows to learn from, judges a kind of model on them, and fits it."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from ...catalog import NetValue, Playbook
from ...catalog.playbook import ModelKind
from ...catalog.sample import is_synthetic
from ..deciding import Learned
from ..history import Past, Retention, past_customers
from ..risk import (
    Classifier,
    Examples,
    RiskModel,
    Validation,
    adopt,
    background_of,
    examples_from,
    fit_model,
    spreads_of,
    unseen_values,
    validate,
)
from ..storage import SavedAdvisor, Training
from ..tables import Location, Source, identify

CHANCE = (
    "This model's ranking is no better than chance: on rows that it had not seen, it could not "
    "tell who would leave. Its risks, reasons and choice of customers mean nothing."
)


class SkippedRowsWarning(UserWarning):
    """Some training rows could not be trusted, and the model was fitted without them."""


class DroppedEvidenceWarning(UserWarning):
    """Something that an earlier advisor had learned does not hold under the new playbook."""


@dataclass(frozen=True)
class Trained:
    """The parts of an advisor, and what they came from."""

    playbook: Playbook
    model: RiskModel
    training: Training
    past: Past
    validation: Validation | None


def train(
    source: Source,
    playbook: Playbook,
    risk_model: ModelKind | Classifier | None = None,
    *,
    judge: bool = False,
    progress: Callable[[float], object] | None = None,
) -> Trained:
    """Fit a model. It is judged first if `judge` says so, or if `auto` has to choose."""
    if risk_model is not None:
        playbook = playbook.with_model(risk_model if isinstance(risk_model, str) else "own")
    past, examples = _read(source, playbook)
    if problems := examples.problems:
        first, rows = problems[min(problems)], len(past.frame)
        message = f"Left out {len(problems):,} of {rows:,} rows. The first: {first}."
        warnings.warn(message, SkippedRowsWarning, stacklevel=3)
    validation = None
    if judge or playbook.risk_model == "auto":
        validation = validate(playbook, examples, progress=progress)
        playbook = playbook.with_model(validation.model)
    training = Training(
        rows=len(examples.left),
        left=int(examples.left.sum()),
        skipped=len(problems),
        unseen=unseen_values(examples, playbook),
        spreads=spreads_of(playbook, examples.customers),
        synthetic=is_synthetic(identify(past.frame.iloc[0].to_dict(), playbook)[0]),
        as_of=past.export.as_of,
        no_better_than_chance=bool(validation and not validation.better_than_chance),
    )
    if risk_model is None or isinstance(risk_model, str):
        model = fit_model(playbook, examples)
    else:
        background = background_of(playbook, training.spreads)
        model = adopt(risk_model, playbook, past.frame, examples, background)
    return Trained(_with_lifetime(playbook, past.retention), model, training, past, validation)


def carry_over(earlier: SavedAdvisor, playbook: Playbook) -> Learned:
    """Give what an earlier advisor had learned, as far as it holds under a playbook."""
    learned = Learned(earlier.measurements, earlier.rates)
    learned, notes = learned.carried_over(earlier.playbook, playbook)
    for each in notes:
        warnings.warn(each, DroppedEvidenceWarning, stacklevel=3)
    return learned


def cross_validate(
    frame: Source | Location,
    playbook: Playbook | str,
    *,
    seed: int = 0,
    as_of: date | str | None = None,
    progress: Callable[[float], object] | None = None,
) -> Validation:
    """Score the playbook's model on a later period or, with no dates, on five stratified folds.

    Args:
        frame: Customers with the target column, or any source of them. Rows with the same inputs
            share a fold, so that duplicates cannot inflate the result.
        playbook: Declares the columns and the kind of model.
        seed: Shuffles the folds.
        as_of: The date of a dated export. By default it follows from the data.
        progress: Called after each fit, with steps that add up to 5.
    """
    playbook = Playbook.of(playbook)
    return validate(playbook, _read(Source.of(frame, as_of=as_of), playbook)[1], seed, progress)


def _read(source: Source, playbook: Playbook) -> tuple[Past, Examples]:
    past = past_customers(source, playbook)
    return past, examples_from(past.frame, playbook, past.people, past.days)


def _with_lifetime(playbook: Playbook, retention: Retention | None) -> Playbook:
    """Write the fitted retention curve into a customer value that asks for one."""
    policy = playbook.policy
    if not isinstance(policy, NetValue) or not policy.customer_value.lifetime or not retention:
        return playbook
    lifetime = policy.customer_value.lifetime.model_copy(update={"leaving": retention.leaving()})
    value = policy.customer_value.model_copy(update={"lifetime": lifetime})
    return playbook.replaced(policy=policy.model_copy(update={"customer_value": value}))
