"""Sorts a table's columns into inputs, protected ones and those that are set aside."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import pandas as pd

from ...catalog import Column
from ..risk import separation
from ..tables import read_days
from .hindsight import Lives, found_in_hindsight, stopped_totals
from .leaks import SUSPICIOUS, Left
from .screening import is_protected, why_set_aside
from .survey import Survey


@dataclass(frozen=True)
class Inputs:
    """What became of each column."""

    columns: list[Column] = field(default_factory=list)
    set_aside: dict[str, str] = field(default_factory=dict)
    """Why each that is not declared was left out, by header."""
    doubts: list[str] = field(default_factory=list)
    """What the user should check."""


def screen(frame: pd.DataFrame, left: Left, lives: Lives | None = None) -> Inputs:
    """Look at every column of a frame. With `lives`, a value must have held at earlier dates."""
    inputs, surveys = Inputs(), [Survey.of(str(name), cells) for name, cells in frame.items()]
    causes = {survey.header: why_set_aside(survey, left) for survey in surveys}
    usable = [each for each in surveys if not causes[each.header] and not is_protected(each)]
    clocks = [_as_age(each, frame[each.header]) for each in surveys if each.is_date]
    late = found_in_hindsight(usable, lives) if lives else stopped_totals([*usable, *clocks], left)
    for survey in surveys:
        why, protected = causes[survey.header] or late.get(survey.header), is_protected(survey)
        if why:
            inputs.set_aside[survey.header] = why
        else:
            inputs.columns.append(survey.declare(protected=protected))
            inputs.doubts.extend(() if protected else _doubts(survey, left))
    return inputs


def _as_age(survey: Survey, cells: pd.Series) -> Survey:
    return replace(survey, cells=pd.Series(-read_days(cells, in_any_order=True)), spellings={})


def _doubts(survey: Survey, left: Left) -> Iterator[str]:
    if survey.strays:
        yield f"{survey.header} is no number in {survey.strays:,} rows, which will get no risk."
    if (score := separation(survey.cells, left)) >= SUSPICIOUS:
        yield (
            f"{survey.header} alone tells who left with a ROC-AUC of {score:.2f}. Remove it if it "
            "was recorded after they left."
        )
