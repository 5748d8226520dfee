"""Reads a plan back, and joins it with who later left."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import NO_ACTION, CarreError, Number, Playbook
from ...catalog.errors import quote
from ..advisor import Advisor
from ..effects import MOST_ARMS, Experiment
from ..risk import Floats
from ..tables import (
    Directory,
    as_ids,
    as_text,
    code_column,
    code_frame,
    code_target,
    find_header,
    named_column,
    read_table,
    restored,
)

_COLUMNS = ("action", "cost", "score", "risk", "arm", "left_out", "chances", "campaign", "seed")
_DAMAGED = "The plan's chances are damaged. Use the file as it was written."
_MOST_MISSING = 0.02


def is_plan(table: pd.DataFrame) -> bool:
    """Tell whether a table has the columns of a plan."""
    return all(find_header(table.columns, name) is not None for name in _COLUMNS)


def campaign_name(ids: pd.Series, actions: pd.Series, seed: object) -> str:
    """Name a campaign after its draw, in any row order, so that a plan shows if it was changed."""
    lines = (ids.reset_index(drop=True) + " " + actions.reset_index(drop=True)).sort_values()
    return "c-" + sha256("\n".join([as_text(seed), *lines.fillna("")]).encode()).hexdigest()[:8]


def read_plan_file(path: Path) -> pd.DataFrame:
    """Read a plan's table, with its ids as the text that they were."""
    return read_table(path, expecting=_COLUMNS, numbers=False)


def read_plan(table: pd.DataFrame) -> pd.DataFrame:
    """Give a plan's rows with their ids under `id`, once it is seen to be one whole campaign."""
    if not is_plan(table) or table.empty:
        raise CarreError("This is not a plan. Make one with `carre campaign plan`.")
    plan = pd.DataFrame({name: named_column(table, name) for name in _COLUMNS})
    for name in ("cost", "score", "risk"):
        plan[name] = code_column(Number(name=name, type="number"), plan[name]).values
    ids = table.iloc[:, [*table].index(find_header(table.columns, "action")) - 1]
    plan = plan.assign(id=restored(as_ids(ids))).reset_index(drop=True)
    header = find_header(table.columns, "business")
    plan["business"] = None if header is None else restored(as_ids(table[header])).array
    drawn = plan[plan["arm"].notna()]
    name = campaign_name(drawn["id"], drawn["action"].astype("str"), plan["seed"].iloc[0])
    if (plan["campaign"] != name).any():
        raise CarreError(
            "The plan has been changed since it was drawn: rows are gone, offers were edited, or "
            "ids have lost digits in a spreadsheet. Use the file as it was written, or plan again."
        )
    return plan


def join_plan(
    table: pd.DataFrame,
    advisor: Advisor,
    outcomes: pd.DataFrame,
    customers: pd.DataFrame | None = None,
) -> tuple[Experiment, pd.DataFrame]:
    """Give the experiment that a plan was, and the plan's row for each of its rows.

    Args:
        table: The plan.
        advisor: The one that it was planned with, or one learned from that.
        outcomes: A later table with the id and the target, in which leavers still have a row.
        customers: The table that was planned from. `outcomes` will do if its inputs are the same.
    """
    playbook, plan = advisor.playbook, read_plan(table)
    plan = plan[plan["arm"].notna()].reset_index(drop=True)
    if not (plan["action"] == NO_ACTION).any():
        raise CarreError("The plan held nobody out, so its effect cannot be measured.")
    stayed, is_known = _outcomes(plan["id"], outcomes, playbook)
    if stayed[is_known].all():
        raise CarreError(
            "Nobody in the campaign has left. Give outcomes from after it, not from before."
        )
    before = outcomes if customers is None else customers
    before = before.iloc[Directory(before, playbook).positions(plan["id"])]
    has_inputs = all(find_header(before.columns, name) is not None for name in playbook.inputs)
    # An accepted offer changes a row, so later values would leak the arm into the features.
    if not has_inputs or not np.allclose(
        advisor.risk(before)[is_known], plan["risk"][is_known], atol=5e-3
    ):
        raise CarreError(
            "The plan's risks do not follow from these rows. Give the advisor that it was planned "
            "with and, as the customers, the table that it was planned from."
        )
    arms, got, chances = _code_draw(plan)
    received, coded = chances[np.arange(len(got)), got], code_frame(before, playbook).customers
    features, dropped = [*playbook.inputs.values()], int((~is_known).sum())
    experiment = Experiment(arms, got, stayed, chances, received, features, coded, dropped)
    return experiment.select(is_known), plan[is_known]


def _code_draw(plan: pd.DataFrame) -> tuple[list[Any], NDArray[np.intp], Floats]:
    """Give the actions with the control first, the one that each got, and each one's chances."""
    whose, texts = plan["chances"].factorize(use_na_sentinel=False)
    try:
        table = pd.DataFrame([json.loads(text) for text in texts], dtype=float).fillna(0)
    except (ValueError, TypeError):
        raise CarreError(_DAMAGED) from None
    arms = [NO_ACTION, *sorted({*map(str, table)} - {NO_ACTION})]
    if len(arms) > MOST_ARMS:
        raise CarreError(f"The plan has {len(arms)} arms, and up to {MOST_ARMS} can be measured.")
    chances = table.reindex(columns=arms, fill_value=0).to_numpy()[whose]
    got = pd.Index(arms).get_indexer(pd.Index(plan["action"]))
    if not (chances[np.arange(len(got)), got] > 0).all() or (got < 0).any():
        raise CarreError(_DAMAGED)
    return arms, got, chances


def _outcomes(
    ids: pd.Series, outcomes: pd.DataFrame, playbook: Playbook
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Tell who stayed, and for whom that is known."""
    rows = Directory(outcomes, playbook).positions(ids)
    left, target = code_target(outcomes, playbook)
    is_known = (rows >= 0) & playbook.target.category.known(target.values)[rows]
    if (missing := np.count_nonzero(~is_known)) > _MOST_MISSING * len(ids):
        raise CarreError(
            f"{missing:,} of the campaign's {len(ids):,} {playbook.noun}s have no known "
            f"{playbook.target.column}, such as {quote(ids[~is_known].iloc[0])}. Leaving them out "
            "would bias the result: export those who left too."
        )
    return ~left[rows], is_known
