"""From a table and the name of its target to a playbook that runs as it stands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...catalog import CarreError, Column
from ...catalog.columns import BLANK, MOST_COLUMNS, Target
from ...catalog.errors import list_some, quote, suggest
from ...catalog.playbook import ROW_NUMBER
from ...catalog.spelling import fold_name
from ..risk import Examples, require_both_outcomes, separation
from ..tables import code_column, find_header
from .leaks import SUSPICIOUS, Left
from .outcome import find_target
from .rules import Rule, draft_rules
from .screening import find_id, is_protected, why_set_aside
from .survey import Survey

FAMILY = "retention"
_MOST_RULE_ROWS = 50_000


@dataclass(frozen=True)
class Draft:
    """What was found in a table."""

    id: str | None
    target: Target
    rows: int
    left: float
    """The share of the rows that left."""
    columns: list[Column] = field(default_factory=list)
    set_aside: dict[str, str] = field(default_factory=dict)
    """Why each column that is not declared was left out, by header."""
    doubts: list[str] = field(default_factory=list)
    """What the user should check about the inputs."""
    rules: list[Rule] = field(default_factory=list)


def draft_playbook(frame: pd.DataFrame, target: str, positive: Sequence[str] = ()) -> Draft:
    """Work out what a table's columns are, and draft reason rules from them.

    Args:
        frame: Customers whose outcome is known.
        target: The header of the column that says who left.
        positive: Its values that mean leaving, when their words do not make that clear.
    """
    header = _check_headers(frame, target)
    outcome = find_target(header, frame[header], positive)
    frame = frame.loc[code_column(outcome.category, frame[header]).values != BLANK]
    # Copies of a row would make an id look like a category, and a chance pattern like a rule.
    distinct = frame.drop_duplicates()
    frame = distinct if distinct.nunique().max() > 0.9 * len(distinct) else frame
    left = outcome.has_left(code_column(outcome.category, frame[header]).values)
    require_both_outcomes(left, header)

    surveys = [Survey.of(str(name), cells) for name, cells in frame.items() if name != header]
    identifier = find_id(surveys)
    draft = Draft(identifier and identifier.header, outcome, len(left), float(left.mean()))
    for survey in (each for each in surveys if each is not identifier):
        why = why_set_aside(survey, left)
        if not identifier and fold_name(survey.header) == ROW_NUMBER:
            raise CarreError(f"Rename the column {survey.header}: the rows are numbered under it.")
        if why:
            draft.set_aside[survey.header] = why
        else:
            protected = is_protected(survey)
            draft.columns.append(survey.declare(protected=protected))
            draft.doubts.extend(() if protected else _doubts(survey, left))

    inputs = [column for column in draft.columns if not column.protected]
    if not inputs:
        reasons = list_some(f"{quote(name)}, as {why}" for name, why in draft.set_aside.items())
        raise CarreError(f"No column is left for a model to use. Set aside: {reasons or 'none'}.")
    customers = {each.name: code_column(each, frame[each.name]).values for each in inputs}
    examples = Examples(customers, np.asarray(left)).sample(_MOST_RULE_ROWS)
    draft.rules.extend(draft_rules(inputs, examples, FAMILY))
    return draft


def _doubts(survey: Survey, left: Left) -> Iterator[str]:
    if survey.strays:
        yield f"{survey.header} is no number in {survey.strays:,} rows, which will get no risk."
    if (score := separation(survey.cells, left)) >= SUSPICIOUS:
        yield (
            f"{survey.header} alone tells who left with a ROC-AUC of {score:.2f}. Remove it if it "
            "was recorded after they left."
        )


def _check_headers(frame: pd.DataFrame, target: str) -> str:
    """Refuse too many headers or a repeated one, and give the target's."""
    if frame.shape[1] > MOST_COLUMNS:
        raise CarreError(f"The table has {frame.shape[1]:,} columns. The limit is {MOST_COLUMNS}.")
    for name in filter(fold_name, frame.columns):
        find_header(frame.columns, name)
    if (header := find_header(frame.columns, target)) is None:
        hint = suggest(target, map(str, frame.columns))
        raise CarreError(f"The table has no column {quote(target)}. {hint}")
    return header
