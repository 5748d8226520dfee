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
from ..effects import CONTROL, MOST_ARMS, Experiment
from ..risk import Floats
from ..tables import (
    Customers,
    Directory,
    as_ids,
    as_text,
    code_column,
    code_frame,
    code_target,
    find_header,
    hash_texts,
    named_column,
    read_table,
    restored,
)
from .keeping import inputs_in

_COLUMNS = ("action", "cost", "score", "risk", "arm", "left_out", "chances", "campaign", "seed")
_DAMAGED = "The plan's chances are damaged. Use the file as it was written."
_MOST_MISSING = 0.02
_WHOLE = 0.8


def is_plan(table: pd.DataFrame) -> bool:
    """Tell whether a table has the columns of a plan."""
    return all(find_header(table.columns, name) is not None for name in _COLUMNS)


def campaign_name(ids: pd.Series, actions: pd.Series, seed: object, chances: pd.Series) -> str:
    """Name a campaign after its draw, in any row order, so that a plan shows if it was changed."""
    mixed = hash_texts(ids)
    for texts in (actions, chances):
        codes, distinct = texts.factorize(use_na_sentinel=False)
        mixed = pd.util.hash_array(mixed ^ hash_texts(distinct.astype("str"))[codes])
    return "c-" + sha256(f"{as_text(seed)} {mixed.sum()}".encode()).hexdigest()[:8]


def _name_in_format_1(ids: pd.Series, actions: pd.Series, seed: object) -> str:
    lines = (ids + " " + actions).sort_values()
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
    for name in ("business", "terms", "days"):
        header = find_header(table.columns, name)
        plan[name] = None if header is None else restored(as_ids(table[header])).array
    drawn = plan[plan["arm"].notna()]
    draw = drawn["id"], drawn["action"].astype("str"), plan["seed"].iloc[0]
    is_named = (plan["campaign"] == campaign_name(*draw, drawn["chances"])).all()
    if not is_named and (plan["campaign"] != _name_in_format_1(*draw)).any():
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
        advisor: Any advisor of the business.
        outcomes: A later table with the id and the target, in which leavers still have a row.
        customers: For a plan of format 1, which carries no inputs: the table that it was planned
            from. `outcomes` will do if its inputs are the same.
    """
    playbook, plan = advisor.playbook, read_plan(table)
    is_member = plan["arm"].notna().to_numpy()
    plan, coded = plan[is_member].reset_index(drop=True), inputs_in(table[is_member], playbook)
    if not (plan["action"] == NO_ACTION).any():
        raise CarreError("The plan held nobody out, so its effect cannot be measured.")
    stayed, is_known = _outcomes(plan["id"], outcomes, playbook)
    if stayed[is_known].all():
        raise CarreError(
            "Nobody in the campaign has left. Give outcomes from after it, not from before."
        )
    if coded is None:
        coded = _inputs_from(outcomes if customers is None else customers, plan, is_known, advisor)
    arms, got, chances = _code_draw(plan)
    received, risk = chances[np.arange(len(got)), got], plan["risk"].to_numpy()
    features, dropped = [*playbook.inputs.values()], int((~is_known).sum())
    experiment = Experiment(arms, got, stayed, chances, received, features, coded, dropped, risk)
    return experiment.select(is_known), plan[is_known]


def share_of_the_period(experiment: Experiment) -> float:
    """Tell how much of the leaving that the risks expected has happened, by the control group."""
    assert experiment.risk is not None
    is_control = experiment.got == CONTROL
    left, expected = np.sum(~experiment.good[is_control]), experiment.risk[is_control].sum()
    # A model may be a fifth too high, and a small control group may be lucky.
    is_whole = left + 2 * np.sqrt(expected) >= _WHOLE * expected
    return 1.0 if is_whole else float(left / expected)


def _inputs_from(
    table: pd.DataFrame, plan: pd.DataFrame, is_known: NDArray[np.bool_], advisor: Advisor
) -> Customers:
    playbook = advisor.playbook
    before = table.iloc[Directory(table, playbook).positions(plan["id"])]
    has_inputs = all(find_header(before.columns, name) is not None for name in playbook.inputs)
    # An accepted offer changes a row, so later values would leak the arm into the features.
    if not has_inputs or not np.allclose(
        advisor.risk(before)[is_known], plan["risk"][is_known], atol=5e-3
    ):
        raise CarreError(
            "The plan's risks do not follow from these rows. Give the advisor that it was planned "
            "with and, as the customers, the table that it was planned from."
        )
    return code_frame(before, playbook).customers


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
