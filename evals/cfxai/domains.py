"""The tables that the paper's experiments run on, their splits, and their pooling."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import train_test_split

from ...catalog import CarreError, Category, Playbook
from ...catalog.columns import BLANK
from ...catalog.sample import is_synthetic
from ...engine.risk import Examples, examples_from
from ...engine.tables import id_column
from ..harness import Experiments, Findings

SEEDS = (42, 123, 777, 2024, 3407)
INDICATOR = "domain"

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Domain:
    """The trusted rows of one table, as given and coded."""

    playbook: Playbook
    frame: pd.DataFrame
    examples: Examples

    @classmethod
    def of(cls, frame: pd.DataFrame, playbook: Playbook) -> Self:
        """Code a table."""
        examples = examples_from(frame, playbook)
        return cls(playbook, frame.reset_index(drop=True).drop([*examples.problems]), examples)


def split(examples: Examples, seed: int) -> tuple[Rows, Rows, Rows]:
    """Give the training, validation and test rows: 70, 15 and 15 in a hundred, stratified."""
    left, everyone = examples.left, np.arange(len(examples.left))
    parts: Any = train_test_split(everyone, test_size=0.3, stratify=left, random_state=seed)
    held: Any = train_test_split(
        parts[1], test_size=0.5, stratify=left[parts[1]], random_state=seed
    )
    return parts[0], *held


def pool(domains: Sequence[Domain]) -> tuple[Playbook, Examples]:
    """Stack tables, with a blank where a column is another domain's, and an `INDICATOR`."""
    sizes = [len(domain.frame) for domain in domains]
    source = np.repeat(np.arange(len(sizes), dtype=np.int16), sizes)
    names = tuple(domain.playbook.name for domain in domains)
    columns: list[Any] = [Category(name=INDICATOR, type="category", levels=names)]
    customers = {INDICATOR: source}
    for at, domain in enumerate(domains):
        for name, values in domain.examples.customers.items():
            column = domain.playbook.inputs[name].model_copy(update={"name": f"{at} {name}"})
            blank = BLANK if isinstance(column, Category) else np.nan
            customers[column.name] = np.full(len(source), blank, values.dtype)
            customers[column.name][source == at] = values
            columns.append(column)
    left = np.concatenate([domain.examples.left for domain in domains])
    return domains[0].playbook.replaced(columns=tuple(columns)), Examples(customers, left)


def baseline_library(name: str) -> ModuleType:
    """Import a library of the `baselines` extra."""
    try:
        return import_module(name)
    except ImportError as error:
        raise CarreError(f'This needs {name}. Install it: pip install ".[baselines]"') from error


def as_suite(
    name: str,
    domains: Sequence[Domain],
    work: Mapping[str, Callable[[], Findings]],
    **settings: Any,
) -> Experiments:
    """Gather some experiments on some tables."""
    first_ids = (id_column(each.frame, each.playbook).iloc[0] for each in domains)
    return Experiments(
        name,
        work,
        [each.frame.to_csv(index=False) for each in domains],
        is_synthetic=any(map(is_synthetic, first_ids)),
        playbooks=[each.playbook.name for each in domains],
        **settings,
    )
