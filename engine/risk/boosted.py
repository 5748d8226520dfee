"""LightGBM trees that keep the playbook's declared directions, with sigmoid calibration."""

from base64 import b64decode, b64encode
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ...catalog import Category, Column, Playbook
from ...catalog.columns import Values
from ..tables import IDENTITY, Customers, size_of
from .examples import Examples, typical
from .model import Floats, RiskModel, impute, probability

_FOLDS, _SCORING_FOLDS = 3, 5
_ONE_FOLD_ROWS = 7_000
"""From this size, one held-out fold says all that three would."""
_MOST_ROUNDS = 1_000
_PATIENCE = 25
_MOST_TUNED_ROWS = 100_000
# With fewer blanks than this, the trees could not learn what one means.
_FEWEST_BLANKS = 20
_PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.08,
    "num_leaves": 24,
    "feature_fraction_bynode": 0.6,
    "max_bin": 127,
    "lambda_l2": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


@dataclass(frozen=True)
class Feature:
    """One input of the trees. A category with a declared order has two."""

    column: str
    fill: float | None
    """What stands in for a blank, unless the trees know where to send one."""
    by_level: list[int] | None = None
    """For a category, the value that each level has."""

    def __call__(self, values: Values) -> Floats:
        """Give the feature's values."""
        if self.by_level is None:
            return values if self.fill is None else impute(values, self.fill)
        blank = np.nan if self.fill is None else self.by_level[int(self.fill)]
        return np.array([*self.by_level, blank], float).take(values)


@dataclass(frozen=True, eq=False)
class BoostedModel(RiskModel):
    """The log-odds are `slope` times the trees' sum, plus `intercept`.

    Trees remember their training rows, so a current customer whom they learned from as a stayer
    would look safe. Such a customer is scored by other trees, grown without their fold.
    """

    features: list[Feature]
    trees: str
    """LightGBM's own text format."""
    slope: float = 1
    intercept: float = 0
    kind: Literal["lightgbm"] = "lightgbm"
    without_fold: Annotated[tuple[str, ...], Field(exclude_if=lambda x: not x)] = ()
    trained_on: Annotated[str, Field(exclude_if=lambda x: not x)] = ""
    """The training rows' identities, as ascending 32-bit numbers in Base64."""

    def risk(self, customers: Customers) -> Floats:
        """Give each customer's risk."""
        sums = self._predict(customers, 1, raw_score=True)[:, 0]
        return probability(self.slope * sums + self.intercept)

    def drivers(
        self, customers: Customers, background: Customers
    ) -> tuple[float, dict[str, Floats]]:
        """Give LightGBM's own tree SHAP values, summed by column."""
        found = self._predict(customers, len(self.features) + 1, pred_contrib=True).T
        pushes, bases = found[:-1], found[-1]
        # Each fold's trees have a base of their own. Its small gap is shared in proportion to size.
        pushes += (bases - self._base) * abs(pushes) / abs(pushes).sum(axis=0).clip(min=1e-300)
        values: dict[str, Any] = {feature.column: 0 for feature in self.features}
        for feature, push in zip(self.features, pushes, strict=True):
            values[feature.column] += self.slope * push
        return float(self.slope * self._base + self.intercept), values

    def _predict(self, customers: Customers, width: int, **options: bool) -> Floats:
        design, members = _design(self.features, customers), self._members(customers)
        found = np.empty((len(design), width))
        for member in np.unique(members):
            own = members == member
            # A book is already spread over the cores, a block to each.
            sums = self._boosters[member].predict(design[own], num_threads=1, **options)
            found[own] = sums.reshape(-1, width)
        return found

    def _members(self, customers: Customers) -> NDArray[Any]:
        """Give the fold of each customer who was trained on, and -1 for any other."""
        if not self.without_fold or IDENTITY not in customers:
            return np.full(size_of(customers), -1)
        known, identity = self._known, customers[IDENTITY]
        is_known = known.take(known.searchsorted(identity), mode="clip") == identity
        return np.where(is_known, identity.astype(np.int64) % len(self.without_fold), -1)

    @cached_property
    def _known(self) -> NDArray[np.uint32]:
        return np.frombuffer(b64decode(self.trained_on), "<u4")

    @cached_property
    def _base(self) -> float:
        blank = np.zeros((1, len(self.features)))
        return self._boosters[-1].predict(blank, pred_contrib=True, num_threads=1)[0, -1]

    @cached_property
    def _boosters(self) -> list[Any]:
        import lightgbm

        return [lightgbm.Booster(model_str=each) for each in (*self.without_fold, self.trees)]


def fit_boosted(playbook: Playbook, everyone: Examples) -> BoostedModel:
    """Choose the number of trees and calibrate them on held-out folds, then fit on every row."""
    import lightgbm
    from sklearn.linear_model import LogisticRegression

    customers, left = everyone.customers, everyone.left
    made = [
        pair for name, each in playbook.inputs.items() for pair in _features(each, customers[name])
    ]
    features, signs = [feature for feature, _ in made], [sign for _, sign in made]
    unordered = [at for at, (each, sign) in enumerate(made) if each.by_level and not sign]
    # On a small table more threads gain nothing, and on a busy machine they lose much.
    threads = 1 if len(left) < _MOST_TUNED_ROWS else 0
    parameters = _PARAMETERS | {"monotone_constraints": signs, "num_threads": threads}

    def dataset(examples: Examples) -> Any:
        design = _design(features, examples.customers)
        return lightgbm.Dataset(
            design, examples.left, categorical_feature=unordered, params=parameters
        )

    tuned = everyone.sample(_MOST_TUNED_ROWS)
    folds = tuned.folds(_FOLDS)
    splits = [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in range(_FOLDS)]
    splits = splits[:1] if len(folds) >= _ONE_FOLD_ROWS else splits
    stop = [lightgbm.early_stopping(_PATIENCE, verbose=False)]
    tried: Any = lightgbm.cv(
        parameters, dataset(tuned), _MOST_ROUNDS, splits, callbacks=[*stop], return_cvbooster=True
    )["cvbooster"]
    design, sums = _design(features, tuned.customers), np.empty((len(folds), 1))
    rounds = tried.best_iteration if tried.best_iteration > 0 else _MOST_ROUNDS
    for booster, (_, held) in zip(tried.boosters, splits, strict=True):
        sums[held, 0] = booster.predict(design[held], raw_score=True, num_iteration=rounds)
    judged = np.concatenate([held for _, held in splits])
    sigmoid: Any = LogisticRegression().fit(sums[judged], tuned.left[judged])

    whole = dataset(everyone)
    model = BoostedModel(features, lightgbm.train(parameters, whole, rounds).model_to_string())
    fold = customers.get(IDENTITY, np.zeros(1, int)) % _SCORING_FOLDS
    # Rows that mostly have one id cannot be dealt out by it.
    if np.bincount(fold).max() <= len(fold) / 2:
        parts = (whole.subset(np.flatnonzero(fold != k).tolist()) for k in range(_SCORING_FOLDS))
        grown = tuple(lightgbm.train(parameters, each, rounds).model_to_string() for each in parts)
        known = b64encode(np.unique(customers[IDENTITY]).astype("<u4").tobytes()).decode()
        model = replace(model, without_fold=grown, trained_on=known)
    # A slope below 0 comes only from noise, and would turn every declared direction round.
    slope = sigmoid.coef_.item()
    return replace(model, slope=slope, intercept=sigmoid.intercept_.item()) if slope > 0 else model


def _features(column: Column, values: Values) -> list[tuple[Feature, int]]:
    """Give a column's features, each with the sign that its effect must have, or 0."""
    blanks = np.count_nonzero(~column.known(values))
    fill = typical(column, values) if blanks < _FEWEST_BLANKS else None
    if not isinstance(column, Category):
        return [
            (Feature(column.name, fill), {"raises": 1, "lowers": -1, None: 0}[column.direction])
        ]
    codes, ordered = range(len(column.levels)), [*map(column.code, column.riskiest_first)]
    # The ordered levels look alike to the first feature, so only the second tells them apart.
    kinds = Feature(column.name, fill, [ordered[0] if code in ordered else code for code in codes])
    ranks = Feature(column.name, fill, [ordered.index(c) if c in ordered else 0 for c in codes])
    return [(kinds, 0), (ranks, -1)] if ordered else [(kinds, 0)]


def _design(features: list[Feature], customers: Customers) -> Floats:
    return np.column_stack([feature(customers[feature.column]) for feature in features])
