"""Lists of conditions, made ready to run."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from .columns import Values
from .conditions import Condition
from .playbook import Playbook


class AllOf:
    """Conditions made ready to run on coded customers."""

    def __init__(self, conditions: Sequence[Condition], playbook: Playbook) -> None:
        self._tests = [
            (condition.column, condition.compile(playbook.column(condition.column)))
            for condition in conditions
        ]

    def __call__(self, customers: Mapping[str, Values]) -> NDArray[np.bool_] | bool:
        """Tell for whom every condition holds. With no conditions, that is everyone."""
        holds = True
        for name, test in self._tests:
            holds = test(customers[name]) if holds is True else holds & test(customers[name])
        return holds
