"""Learns who responds to which arm from any randomized table."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from ...catalog import Column, Number
from ...catalog.columns import Values
from ..risk import Floats
from ..tables import Customers, code_cell, code_column, dtype, named_column
from .balance import check_balance
from .estimates import arm_effect
from .experiment import Experiment, read_experiment
from .learner import learn_response


class Effects:
    """Each arm's gain in the chance of a good outcome, on average and for any one person."""

    def __init__(self, experiment: Experiment, seed: int = 0) -> None:
        self.arms = experiment.arms[1:]
        self.average = {
            arm: arm_effect(experiment, at) for at, arm in enumerate(self.arms, start=1)
        }
        self._columns = {column.name: column for column in experiment.features}
        self._gains = learn_gains(experiment, seed)
        # Effects add up over columns, so not knowing one is worth the same for everyone.
        known, rows = experiment.customers, len(experiment.got)
        mean = self._gains(known, rows).mean(axis=0)
        self._if_unknown = {
            name: mean - self._gains({**known, name: _blanks(column, rows)}, rows).mean(axis=0)
            for name, column in self._columns.items()
        }

    def predict(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Give a column per arm.

        A blank or a new level is replaced by the column's mix in the experiment, and a value that
        is no number makes its row NaN.
        """
        coded = {
            name: code_column(each, named_column(frame, name))
            for name, each in self._columns.items()
        }
        values = {name: each.values for name, each in coded.items()}
        gains = self._gains(values, len(frame))
        for name, column in self._columns.items():
            gains[~column.known(values[name])] += self._if_unknown[name]
            if isinstance(column, Number):
                gains[[*coded[name].faults]] = np.nan
        return pd.DataFrame(gains, frame.index, pd.Index(self.arms))


def learn_gains(experiment: Experiment, seed: int = 0) -> Callable[[Customers, int], Floats]:
    """Give the function from coded rows, and their count, to a column of gains for each arm."""
    columns, arms = {each.name: each for each in experiment.features}, len(experiment.arms) - 1
    respond = learn_response(experiment, seed).compile(columns)
    return lambda customers, rows: respond(customers, np.zeros((rows, arms)))


def _blanks(column: Column, rows: int) -> Values:
    return np.full(rows, code_cell(column, None)[0], dtype(column))


def learn_effects(
    frame: pd.DataFrame,
    *,
    arm: str,
    control: object,
    outcome: str,
    good: object,
    features: Sequence[str] = (),
    probability: str | None = None,
    seed: int = 0,
) -> Effects:
    """Estimate who responds to which arm. With thin data, everyone gets the arm's average effect.

    Args:
        frame: A row for each person in a randomized experiment.
        arm: The column that says what each was assigned, whether or not they took it up.
        control: Its value for those who were assigned nothing.
        outcome: The column that says what came of it. Rows where it is blank are left out.
        good: Its value that is wanted.
        features: Columns whose values were fixed before the draw. A later one biases the result.
        probability: The column with each one's chance of the arm that they got, if chances varied.
        seed: Deals the folds.

    Raises:
        NotRandomizedError: If the arms differ too much on the features.
    """
    experiment = read_experiment(frame, arm, control, outcome, good, features, probability)
    check_balance(experiment)
    return Effects(experiment, seed)
