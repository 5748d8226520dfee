"""What a set of changes would do to one customer's risk."""

import math
import re
from collections.abc import Mapping

import numpy as np
from pydantic import BaseModel

from ...catalog import Action, AllOf, CarreError, Number, Playbook
from ...catalog.errors import quote
from ..risk import RiskModel
from ..tables import Customers, code_cell
from .combining import drop_together
from .simulation import EVIDENCE_KINDS, Evidence, Simulator

_RELATIVE = re.compile(r"\s*([-+])\s*(.+?)\s*(%?)\s*")


class WhatIf(BaseModel, frozen=True):
    """A customer's risk before and after some changes."""

    changes: dict[str, str | int | float]
    """Each column that would differ, with its new value, those that follow from others included."""
    risk: float
    risk_after: float
    risk_drop: float
    evidence: Evidence
    actions: list[str]
    """The offers that these changes amount to."""
    ineligible: list[str]
    """Those of them that the customer cannot be offered."""
    unapproved: list[str]
    """The changed columns that no offer accounts for."""
    unjudged: list[str]
    """Those of them whose effect the playbook says that the data cannot show, such as a price."""


def what_if(
    playbook: Playbook,
    model: RiskModel,
    simulator: Simulator,
    customer: Customers,
    changes: Mapping[str, object],
    action: Action | None,
) -> WhatIf:
    """Score a customer who has accepted `action` and has made `changes`.

    Changes that amount to an action with an assumed or a measured effect get that effect and not
    the model's, so that one discount never has two answers.
    """
    effects = [simulator.changed(at, customer) for at in range(len(playbook.actions))]
    new = dict(effects[playbook.position(action.id)]) if action else {}
    for header, cell in changes.items():
        name = playbook.find_column(header).name
        value = np.full_like(customer[name], _read_change(playbook, name, cell, customer))
        if action and name in new and not _same(value, new[name]):
            raise CarreError(f"{action.id} sets {name} itself. Give the action or the change.")
        new[name] = value
    new = _with_dependants(playbook, customer, new)
    new = {
        name: value
        for name, value in new.items()
        if playbook.column(name).known(value) and not _same(value, customer[name])
    }

    outcomes, named = simulator(customer), action and playbook.position(action.id)
    matched = _matching(effects, new, named)
    kinds = {at: EVIDENCE_KINDS[outcomes.evidence.item(at)] for at in matched}
    declared = [at for at in matched if kinds[at] != "modelled"]
    left = {name: new[name] for name in new if not any(name in effects[at] for at in declared)}
    risk, [modelled] = model.risk_under(customer, [left])
    shares = (outcomes.risk_drop.item(at) / (risk.item() or 1) for at in declared)
    after = min((risk - drop_together(risk, modelled, shares)).item(), 1)
    asked = [*dict.fromkeys(matched if named is None else [*matched, named])]
    unapproved = [name for name in new if not any(name in effects[at] for at in matched)]
    assumed = (
        each for each in playbook.actions if each.assumed_effect is not None and not each.combines
    )
    beyond_the_data = {change.column for each in assumed for change in each.changes}
    return WhatIf(
        changes={name: playbook.column(name).decode(value.item()) for name, value in new.items()},
        risk=risk.item(),
        risk_after=after,
        risk_drop=risk.item() - after,
        evidence=_weakest({*kinds.values(), *["modelled"] * bool(left)}),
        unapproved=unapproved,
        unjudged=[name for name in unapproved if name in beyond_the_data],
        actions=[playbook.actions[at].id for at in asked],
        ineligible=[playbook.actions[at].id for at in asked if not outcomes.eligible.item(at)],
    )


def _matching(effects: list[Customers], new: Customers, named: int | None) -> list[int]:
    """Give the actions that some changes amount to: one for each change, the named one first."""
    matched, unclaimed = [], dict(new)
    for at in sorted(range(len(effects)), key=lambda at: at != named):
        effect = effects[at]
        is_made = all(name in unclaimed and _same(unclaimed[name], effect[name]) for name in effect)
        if is_made and (effect or at == named):
            matched.append(at)
            unclaimed = {name: value for name, value in unclaimed.items() if name not in effect}
    return matched


def _weakest(kinds: set[str]) -> Evidence:
    present: list[Evidence] = [kind for kind in EVIDENCE_KINDS if kind in kinds]
    return present[0] if present else "modelled"


def _same(first: np.ndarray, second: np.ndarray) -> bool:
    """Compare to the cent, since that is how a person gives a discounted price."""
    return abs(first.item() - second.item()) <= min(0.0051, 1e-3 * abs(second.item()))


def _read_change(playbook: Playbook, name: str, cell: object, customer: Customers) -> float:
    """Read a new value or, for a number, a step such as `-10%` or `+5`."""
    column = playbook.column(name)
    step = _RELATIVE.fullmatch(cell) if isinstance(cell, str) else None
    if step and isinstance(column, Number):
        now = customer[name].item()
        size, fault = code_cell(Number(name=name, type="number"), step[2])
        if fault or math.isnan(now + size):
            raise CarreError(f"Cannot move {name} by {quote(cell)}. Give its new value.")
        moved = now + (now * size / 100 if step[3] else size) * (1 if step[1] == "+" else -1)
        cell = round(moved) if column.whole else moved
    value, fault = code_cell(column, cell)
    if fault or not column.known(value):
        raise CarreError(f"{fault or f'{name} needs a value'}.")
    return value


def _with_dependants(playbook: Playbook, customer: Customers, asked: Customers) -> Customers:
    """Carry a change through to the columns that depend on it, or refuse an impossible one."""
    new = dict(asked)
    for rule in playbook.dependencies:
        needed, source = AllOf([rule.need], playbook), rule.need.column
        after = {**customer, **new}
        if not playbook.column(source).known(after[source]):
            continue
        holds = bool(needed(after))
        for name in rule.columns:
            column = playbook.column(name)
            if (after[name].item() != column.code(rule.otherwise)) == holds:
                continue
            if name in asked:
                level, state = column.show(after[name].item()), "while" if holds else "unless"
                raise CarreError(f"{name} cannot be {level!r} {state} {rule.need}.")
            if source in new:
                level = rule.start if holds else rule.otherwise
                new[name] = np.full_like(after[name], column.code(level))
    return new
