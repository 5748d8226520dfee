"""A randomized experiment, coded: who could have got what, what they got, and what came of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import CarreError, Category, Column, Number
from ...catalog.errors import list_some, quote, suggest
from ...catalog.spelling import fold, is_blank
from ..drafting import MOST_DRAFTED_LEVELS, Survey, fold_levels
from ..risk import Floats
from ..tables import Customers, as_text, code_column, named_column, select

MOST_ARMS = 50
CONTROL = 0

_BEYOND_CHANCE, _UNEVEN = 5, 0.02


@dataclass(frozen=True)
class Experiment:
    """Arrays with a row for each person who was randomized and whose outcome is known."""

    arms: list[Any]
    """The control's label, and then the others'."""
    got: NDArray[np.intp]
    """Each one's position in `arms`."""
    good: NDArray[np.bool_]
    chances: Floats
    """Each one's chance of each arm or, where that is not known, each arm's share of everyone."""
    received: Floats
    """The chance of the arm that they got."""
    features: list[Column]
    customers: Customers
    """The features, as they were before the draw."""
    dropped: int = 0
    """How many rows had no arm or no outcome."""
    risk: Floats | None = None
    """Each one's chance of a bad outcome, as it was thought before the draw."""

    def select(self, rows: NDArray[Any]) -> Self:
        """Give some of the rows."""
        arrays = {
            name: getattr(self, name)[rows] for name in ("got", "good", "chances", "received")
        }
        risk = None if self.risk is None else self.risk[rows]
        return replace(self, **arrays, risk=risk, customers=select(self.customers, rows))

    def only(self, arms: list[int]) -> Self:
        """Give the experiment of some arms, the control first, among those who got one of them."""
        part = self.select(np.isin(self.got, arms))
        total, got = part.chances[:, arms].sum(axis=1), np.searchsorted(arms, part.got)
        chances, names = part.chances[:, arms] / total[:, None], [self.arms[at] for at in arms]
        return replace(part, arms=names, got=got, chances=chances, received=part.received / total)

    def pooled(self) -> Self:
        """Give the experiment of any arm against the control."""
        chances = np.column_stack([self.chances[:, CONTROL], 1 - self.chances[:, CONTROL]])
        got, everyone = self.got.clip(max=1), np.arange(len(self.got))
        scale = chances[everyone, got] / self.chances[everyone, self.got]
        arms = [self.arms[CONTROL], "any"]
        return replace(self, arms=arms, got=got, chances=chances, received=self.received * scale)

    def weights(self, arm: int) -> tuple[Floats, Floats]:
        """Weigh an arm's rows, and the control's, so that both stand for those who got the arm."""
        weight = self.chances[:, arm] / self.received * (self.chances[:, CONTROL] > 0)
        return weight * (self.got == arm), weight * (self.got == CONTROL)


def read_experiment(
    frame: pd.DataFrame,
    arm: str,
    control: object,
    outcome: str,
    good: object,
    features: Sequence[str | Column] = (),
    probability: str | None = None,
) -> Experiment:
    """Code any randomized table. `learn_effects` describes the arguments."""
    arms, got = _code_arms(named_column(frame, arm), control)
    is_good, is_known = code_outcome(named_column(frame, outcome), good)
    _refuse_uneven_gaps(arms, got[got >= 0], ~is_known[got >= 0], outcome)
    is_known &= got >= 0
    received = np.full(len(frame), np.nan)
    if probability:
        chance = Number(name=probability, type="number", minimum=1e-9, maximum=1)
        coded = code_column(chance, named_column(frame, probability))
        if coded.faults:
            raise CarreError(f"{next(iter(coded.faults.values()))}.")
        received, is_known = coded.values, is_known & chance.known(coded.values)
    if not (is_known & (got == CONTROL)).any():
        raise CarreError(f"No row of the control group has a known {outcome}.")

    shares = np.bincount(got[is_known], minlength=len(arms)) / is_known.sum()
    features = [features] if isinstance(features, str) else features
    columns = [each if not isinstance(each, str) else _declare(frame, each) for each in features]
    headers = {named_column(frame, name).name for name in (arm, outcome)}
    if headers & {named_column(frame, column.name).name for column in columns}:
        raise CarreError("The arm and the outcome cannot be features too.")
    customers = {
        each.name: code_column(each, named_column(frame, each.name)).values for each in columns
    }
    chances = np.broadcast_to(shares, (len(frame), len(arms)))
    received = received if probability else shares[got]
    dropped = int((~is_known).sum())
    return Experiment(arms, got, is_good, chances, received, columns, customers, dropped).select(
        is_known
    )


def code_outcome(cells: pd.Series, good: object) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Tell which outcomes are good, and which are known at all."""
    levels = [*fold_levels(cells)[1].values()]
    if not 0 < len(levels) <= MOST_DRAFTED_LEVELS:
        raise CarreError(f"{cells.name} has {len(levels):,} values, and an outcome has a few.")
    if len(levels) > 2 and all(re.fullmatch(r"-?[\d.,]+", each) for each in levels):
        raise CarreError(
            f"{cells.name} holds {list_some(sorted(levels))}, which look like counts or amounts. "
            f"All but {quote(good)} would count as bad. Give a column of yes or no."
        )
    outcomes = Category(name=str(cells.name), type="category", levels=tuple(levels))
    codes = code_column(outcomes, cells).values
    return codes == outcomes.code(as_text(good)), outcomes.known(codes)


def _code_arms(cells: pd.Series, control: object) -> tuple[list[Any], NDArray[np.intp]]:
    positions, distinct = cells.factorize()
    keys = [fold(each) if fold(each) == "none" or not is_blank(each) else "" for each in distinct]
    wanted = fold(control) if fold(control) in keys or not is_blank(control) else ""
    # pandas reads an arm called None as blank, so blanks are the control if nothing else is.
    keys, labels = [wanted, *keys, ""], {wanted: control}
    for key, label in zip(keys[1:], distinct.tolist(), strict=False):
        if key:
            labels.setdefault(key, label)
    order = [keys[0], *sorted(labels.keys() - {keys[0]})]
    if len(order) > MOST_ARMS:
        raise CarreError(f"{cells.name} has {len(order):,} values. The limit is {MOST_ARMS} arms.")
    got = np.array([order.index(key) if key in labels else -1 for key in keys[1:]])[positions]
    if not (got == CONTROL).any():
        hint = suggest(str(control), map(as_text, distinct))
        raise CarreError(f"No row has {cells.name} {quote(control)}. {hint}")
    if len(order) < 2:
        raise CarreError(
            f"{cells.name} has no arm but the control, {list_some(map(quote, distinct))}."
        )
    return [labels[key] for key in order], got


def _refuse_uneven_gaps(
    arms: list[Any], got: NDArray[np.intp], missing: NDArray[np.bool_], outcome: str
) -> None:
    """Outcomes that go missing in one arm more than another can fake any effect."""
    sizes = np.bincount(got, minlength=len(arms)).clip(min=1)
    shares, overall = np.bincount(got, missing, len(arms)) / sizes, missing.mean()
    noise = np.sqrt(overall * (1 - overall) * (1 / sizes + 1 / sizes[CONTROL]))
    uneven = (abs(shares - shares[CONTROL]) > np.maximum(_BEYOND_CHANCE * noise, _UNEVEN)) & (
        shares < 1
    )
    if uneven.any():
        arm = uneven.argmax()
        raise CarreError(
            f"{outcome} is blank for {shares[arm]:.0%} of {quote(arms[arm])} and "
            f"{shares[CONTROL]:.0%} of the control. Leaving those out would bias the effect."
        )


def _declare(frame: pd.DataFrame, name: str) -> Column:
    survey = Survey.of(name, named_column(frame, name))
    if not survey.is_number and not 0 < len(survey.spellings) <= MOST_DRAFTED_LEVELS:
        raise CarreError(
            f"{name} has {len(survey.spellings):,} values, and a feature is a number or has from 1 "
            f"to {MOST_DRAFTED_LEVELS}."
        )
    return survey.declare()
