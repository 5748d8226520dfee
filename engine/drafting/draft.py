"""From a source and the name of its target to a playbook that runs as it stands."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...catalog import CarreError, Playbook
from ...catalog.columns import BLANK
from ...catalog.errors import list_some, quote
from ..history import PanelRows, presence_column
from ..risk import Examples, require_both_outcomes
from ..tables import Source, code_column, code_target, date_of
from .dated import draft_dated
from .inputs import Inputs, screen
from .outline import Asked, outline_of
from .rules import Rule, draft_rules

FAMILY = "retention"
_MOST_RULE_ROWS = 50_000


@dataclass(frozen=True)
class Draft:
    """What was found in a source."""

    outline: Playbook
    """Has only the id, the target, the tables and the dates."""
    inputs: Inputs
    frame: pd.DataFrame
    """The customer table."""
    rows: int
    left: float
    """The share of the rows to learn from that left."""
    rules: list[Rule]
    period: str | None = None
    """What the user said that an undated target covers."""
    as_of: str | None = None
    notes: list[str] = field(default_factory=list)


def draft_playbook(source: Source, asked: Asked) -> Draft:
    """Work out what a source's tables and columns are, and draft reason rules from them."""
    outline, frame, unused = outline_of(source, asked)
    as_of, notes = None, []
    if outline.history:
        dated = draft_dated(source, outline, frame)
        outline, inputs, rows = dated.playbook, dated.inputs, dated.rows
        as_of, notes = dated.as_of, dated.notes
    else:
        rows = frame
        if outline.panel:
            panel = PanelRows.of(frame, outline, source.as_of_day)
            rows, as_of = panel.past()[0], None if panel.as_of is None else date_of(panel.as_of)
        rows = _known(rows, outline)
        used = {outline.id, outline.target.column, outline.panel and outline.panel.date}
        inputs = screen(rows.drop(columns=[*used], errors="ignore"), code_target(rows, outline)[0])
    inputs.set_aside.update(unused)
    _reword_presence(inputs, outline)

    columns = [column for column in inputs.columns if not column.protected]
    if not columns:
        reasons = list_some(f"{quote(name)}, as {why}" for name, why in inputs.set_aside.items())
        raise CarreError(f"No column is left for a model to use. Set aside: {reasons or 'none'}.")
    left = np.asarray(code_target(rows, outline)[0])
    require_both_outcomes(left, outline.target.column)
    # One customer's rows would make a chance pattern look like a rule.
    is_one = _one_of_each(rows, outline) if outline.panel else np.ones(len(rows), bool)
    customers = {each.name: code_column(each, rows[each.name]).values for each in columns}
    examples = Examples(customers, left).select(is_one).sample(_MOST_RULE_ROWS)
    period = f"{asked.horizon} days" if asked.horizon and not outline.horizon else None
    rules = draft_rules(columns, examples, FAMILY)
    return Draft(outline, inputs, frame, len(left), float(left.mean()), rules, period, as_of, notes)


def _known(frame: pd.DataFrame, outline: Playbook) -> pd.DataFrame:
    """Give the rows that have an outcome, without copies."""
    frame = frame.loc[code_target(frame, outline)[1].values != BLANK]
    # Copies of a row would make a chance pattern look like a rule.
    distinct = frame.drop_duplicates()
    frame = distinct if distinct.nunique().max() > 0.9 * len(distinct) else frame
    require_both_outcomes(code_target(frame, outline)[0], outline.target.column)
    return frame


def _one_of_each(rows: pd.DataFrame, outline: Playbook) -> np.ndarray:
    shuffled = rows[outline.id].reset_index(drop=True).sample(frac=1, random_state=0)
    return ~shuffled.duplicated().sort_index().to_numpy()


def _reword_presence(inputs: Inputs, outline: Playbook) -> None:
    """Give carre's own words to the columns that say who has a row in a side table."""
    for own in map(presence_column, outline.tables.joins if outline.tables else ()):
        inputs.set_aside.pop(own.name, None)
        inputs.columns[:] = [own if each.name == own.name else each for each in inputs.columns]
