"""Other searches for recourse, given the very limits that carre keeps to."""

from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from io import StringIO
from typing import Any
from warnings import catch_warnings

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from ...catalog import Number
from ...engine import Advisor
from ...engine.recourse import lay_out
from ...engine.risk import Floats
from ...engine.tables import code_frame, code_target
from ..baselines import model_inputs
from .domains import baseline_library

Changes = dict[str, Any]

_FIRST_CHUNK = 256


def open_moves(advisor: Advisor, frame: pd.DataFrame) -> Iterator[dict[str, dict[Any, float]]]:
    """Give, for each row, the cost of each value that each lever may take, its own included."""
    customers = code_frame(frame, advisor.playbook).customers
    grid = lay_out(advisor.playbook, advisor.training.spreads, advisor.model, customers)
    for row in range(len(frame)):
        yield {
            lever.column: {
                advisor.playbook.column(lever.column).decode(value): cost
                for value, cost in zip(lever.values[row], lever.costs[row], strict=True)
                if cost < np.inf
            }
            for lever in grid.levers
            if np.isfinite(lever.costs[row]).sum() > 1
        }


def scan(pipeline: Pipeline, advisor: Advisor, frame: pd.DataFrame) -> list[Changes | None]:
    """Score each customer's grid through scikit-learn, cheapest first, in chunks that double."""
    inputs = model_inputs(frame, advisor.playbook)
    return [
        _scan_one(pipeline, inputs.iloc[[row]], moves)
        for row, moves in enumerate(open_moves(advisor, frame))
    ]


def _scan_one(
    pipeline: Pipeline, customer: pd.DataFrame, moves: dict[str, dict[Any, float]]
) -> Changes | None:
    costs = np.asarray(sum(np.ix_(*([*each.values()] for each in moves.values()))))
    order, start, size = np.argsort(costs, axis=None, kind="stable"), 0, _FIRST_CHUNK
    while moves and start < len(order):
        picks = np.unravel_index(order[start : start + size], costs.shape)
        moved = {name: np.array([*moves[name]])[at] for name, at in zip(moves, picks, strict=True)}
        rows = customer.iloc[np.zeros_like(picks[0])].assign(**moved)
        if (reaches := pipeline.predict_proba(rows)[:, 1] < 0.5).any():
            return {name: values[reaches.argmax()].item() for name, values in moved.items()}
        start, size = start + size, size * 2
    return None


class Dice:
    """DiCE's random search, its default, for a risk below 0.5. It scores through the advisor."""

    def __init__(self, advisor: Advisor, training: pd.DataFrame) -> None:
        dice_ml, playbook = baseline_library("dice_ml"), advisor.playbook
        self._advisor = advisor
        self._numbers = [name for name, each in playbook.inputs.items() if isinstance(each, Number)]
        table = self._inputs(training).assign(left=code_target(training, playbook)[0].astype(int))
        data = dice_ml.Data(dataframe=table, continuous_features=self._numbers, outcome_name="left")
        self._search = dice_ml.Dice(data, dice_ml.Model(self, backend="sklearn"), method="random")

    def __call__(self, frame: pd.DataFrame) -> list[Changes | None]:
        """Search for each row in turn."""
        inputs = self._inputs(frame)
        return [
            self._one(inputs.iloc[[row]], moves, seed=row)
            for row, moves in enumerate(open_moves(self._advisor, frame))
        ]

    def predict_proba(self, rows: pd.DataFrame) -> Floats:
        """Answer as the classifier that DiCE expects."""
        risk = np.nan_to_num(self._advisor.risk(rows), nan=1)
        return np.column_stack([1 - risk, risk])

    def _inputs(self, frame: pd.DataFrame) -> pd.DataFrame:
        inputs = model_inputs(frame, self._advisor.playbook)
        levels = {name: object for name in inputs if name not in self._numbers}
        return inputs.fillna(inputs[self._numbers].median()).astype(levels)

    def _one(
        self, customer: pd.DataFrame, moves: dict[str, dict[Any, float]], seed: int
    ) -> Changes | None:
        from raiutils.exceptions import UserConfigValidationException as NotFound

        limits = {
            name: [min(each), max(each)] if name in self._numbers else [*each]
            for name, each in moves.items()
        }
        quiet = StringIO()
        with (
            catch_warnings(action="ignore"),
            redirect_stdout(quiet),
            redirect_stderr(quiet),
            suppress(NotFound),
        ):
            [found] = self._search.generate_counterfactuals(
                customer,
                total_CFs=1,
                desired_class=0,
                features_to_vary=[*limits],
                permitted_range=limits,
                # Its own advice for a number with a wide range, and the faster of its two.
                posthoc_sparsity_algorithm="binary",
                random_seed=seed,
            ).cf_examples_list
            # It hands numbers back in single precision.
            cells = found.final_cfs_df_sparse.iloc[0][[*limits]].items()
            return {name: round(float(x), 2) if name in self._numbers else x for name, x in cells}
        return None
