"""The models that the `models` suite compares, each trained on the same rows."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ...catalog import Category, Playbook
from ...engine import Quality
from ...engine.risk import (
    AdditiveModel,
    Examples,
    Floats,
    LogOdds,
    Network,
    fit_model,
    log_odds_of,
)
from ...engine.risk.network.training import Settings, loss_of, search, train
from ...engine.tables import Customers
from .domains import INDICATOR, baseline_library

NETWORK = "CF-XAI-DS network"
NO_INDICATOR = "without the domain indicator"
BASELINES = ("logistic regression", "random forest", "XGBoost", "plain network")

_PLAIN = Settings(dropout=0, l2=0, synthesise=False, embed=False)
_ABLATIONS = {
    "without synthesis": {"synthesise": False},
    "one-hot, without embeddings": {"embed": False},
    "without dropout": {"dropout": 0},
}


@dataclass
class Contest:
    """One split, the models trained on it, and the course of the network's training."""

    playbook: Playbook
    training: Examples
    validation: Examples
    seed: int
    history: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def train(self, trials: int) -> dict[str, LogOdds]:
        """Train every contender. Only the validation rows choose settings or stop training."""
        xgboost = baseline_library("xgboost")
        settings, network = search(self.playbook, self.training, self.validation, self.seed, trials)
        self._network(self.playbook, settings, watch=self._note)
        boosting = {"n_estimators": 1000, "max_depth": 3, "learning_rate": 0.05, "subsample": 0.8}
        smooth = fit_model(self.playbook.with_model("additive"), self.training)
        assert isinstance(smooth, AdditiveModel)
        trained = [
            self._classic(make_pipeline(StandardScaler(), LogisticRegression(max_iter=2000))),
            self._classic(RandomForestClassifier(200, min_samples_leaf=5, random_state=self.seed)),
            self._classic(
                xgboost.XGBClassifier(**boosting, early_stopping_rounds=30, random_state=self.seed),
                stops_early=True,
            ),
            self._network(self.playbook, _PLAIN),
        ]
        models = dict(zip(BASELINES, trained, strict=True))
        models |= {
            "carre additive": lambda rows: smooth.log_odds(rows)[0],
            NETWORK: network.log_odds,
        }
        if INDICATOR in self.playbook.inputs:
            others = [column for column in self.playbook.columns if column.name != INDICATOR]
            pooled = self._network(self.playbook.replaced(columns=tuple(others)), settings)
            return models | {NO_INDICATOR: pooled}
        changed = {name: replace(settings, **change) for name, change in _ABLATIONS.items()}
        return models | {name: self._network(self.playbook, each) for name, each in changed.items()}

    def _network(self, playbook: Playbook, settings: Settings, **options: Any) -> LogOdds:
        rows = (self.training, self.validation)
        return train(playbook, *rows, settings, self.seed, **options).log_odds

    def _classic(self, classifier: Any, *, stops_early: bool = False) -> LogOdds:
        imputer = SimpleImputer().fit(self._one_hot(self.training.customers))

        def design(customers: Customers) -> Any:
            return imputer.transform(self._one_hot(customers))

        held = [(design(self.validation.customers), self.validation.left)]
        options = {"eval_set": held, "verbose": False} if stops_early else {}
        classifier.fit(design(self.training.customers), self.training.left, **options)
        return lambda rows: log_odds_of(classifier.predict_proba(design(rows))[:, 1].astype(float))

    def _one_hot(self, customers: Customers) -> Floats:
        return np.column_stack(
            [
                customers[name][:, None] == np.arange(len(column.levels))
                if isinstance(column, Category)
                else customers[name]
                for name, column in self.playbook.inputs.items()
            ]
        ).astype(float)

    def _note(self, network: Network, gradient: float) -> None:
        figures = scores(network.risk(self.validation.customers), self.validation.left)
        figures["training loss"] = loss_of(network, self.training)
        figures["validation loss"] = loss_of(network, self.validation)
        for name, value in (figures | {"gradient norm": gradient}).items():
            self.history[name].append(value)


def scores(risk: Floats, left: NDArray[np.bool_]) -> dict[str, float]:
    """Give the paper's metrics, with a risk of 0.5 or more as a prediction of leaving."""
    guess, quiet = risk >= 0.5, dict[str, Any](zero_division=0)
    classed = {
        "accuracy": metrics.accuracy_score(left, guess),
        "precision": metrics.precision_score(left, guess, **quiet),
        "recall": metrics.recall_score(left, guess, **quiet),
        "f1": metrics.f1_score(left, guess, **quiet),
        "macro_f1": metrics.f1_score(left, guess, average="macro", **quiet),
    }
    return {name: float(x) for name, x in classed.items()} | Quality.of(risk, left).model_dump()
