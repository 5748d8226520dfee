"""What a set of changes would do to one customer's risk."""

import math
import re
from collections.abc import Mapping

import numpy as np
from pydantic import BaseModel

from ...catalog import Action, CarreError, Number, Playbook
from ...catalog.errors import quote
from ..reasons import AllOf
from ..risk.model import RiskModel
from ..tables.book import Customers
from ..tables.cells import code_cell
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

    outcomes = simulator(customer)
    matched, left, approved, kinds, remaining = [], dict(new), set(), set(), 1.0
    for at, (each, effect) in enumerate(zip(playbook.actions, effects, strict=True)):
        if (each is action and not effect) or (
            effect and all(name in left and _same(left[name], effect[name]) for name in effect)
        ):
            matched.append(each)
            approved |= effect.keys()
            if (kind := EVIDENCE_KINDS[outcomes.evidence.item(at)]) != "modelled":
                kinds.add(kind)
                remaining *= 1 - outcomes.risk_drop.item(at) / (outcomes.risk.item() or 1)
                left = {name: value for name, value in left.items() if name not in effect}
    risk, [modelled] = model.risk_under(customer, [left])
    after = min(modelled.item() * remaining, 1)
    asked = [*matched, action] if action and action not in matched else matched
    return WhatIf(
        changes={name: playbook.column(name).decode(value.item()) for name, value in new.items()},
        risk=risk.item(),
        risk_after=after,
        risk_drop=risk.item() - after,
        evidence="assumed"
        if "assumed" in kinds
        else "measured"
        if kinds and not left
        else "modelled",
        unapproved=[name for name in new if name not in approved],
        actions=[each.id for each in asked],
        ineligible=[each.id for each in asked if not AllOf(each.eligible, playbook)(customer)],
    )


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
