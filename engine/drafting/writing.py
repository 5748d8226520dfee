"""Writes a draft as YAML with comments, for its user to edit."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

import yaml
from pydantic import BaseModel

from ...catalog.errors import quote
from ...catalog.playbook import ROW_NUMBER
from .draft import FAMILY, Draft

_ACTIONS = f"""
# What you can offer. This one is a placeholder: replace it with your own.
actions:
  - id: RETENTION_CALL
    family: {FAMILY}
    label: a retention call
    assumed_effect: 0.1  # a guess at the share of the risk that it removes, not from your data
    # price: ...       what it costs you when it is accepted
    # acceptance: ...  the share who accept, from 0 to 1
    # script: ...      words for staff to say
    # eligible: {{column: ..., at_least: ...}}
    # changes: {{column: ..., to: ...}}  lets the model judge it, in place of assumed_effect"""

_POLICY = """
# No money is known, so results rank by risk, and all above the average risk get the action. To
# rank by expected net value and to plan campaigns, give each action a price and an acceptance,
# and replace this line with:
#   policy: {score: net_value, customer_value: ..., contact_cost: ..., currency: ...}"""

_LIFETIME = """
# A customer's value may follow from how long such customers stay:
#   customer_value: {column: MONTHLY_AMOUNT, share: MARGIN, lifetime: {cap: 36, discount: 0.1}}"""

_COLUMNS = """
# A number may also declare its unit, minimum, maximum and direction (raises or lowers), and a
# category its riskiest_first. A lever lets `carre recourse` change a column. No model or rule
# reads a protected column. Those marked so were guessed from their words: check for others.
columns:"""


def as_yaml(draft: Draft, name: str) -> str:
    """Give the text of a playbook."""
    return "\n".join(_lines(draft, name)) + "\n"


def _lines(draft: Draft, name: str) -> Iterator[str]:
    yield f"# Drafted by `carre init` from {draft.rows:,} rows, of which {draft.left:.1%} left."
    yield "# It runs as it stands. After an edit, run `carre playbook check`, and fit again."
    yield f"name: {_flow(name)}"
    yield "noun: customer"
    outline, inputs = draft.outline, draft.inputs
    is_numbered = outline.id == ROW_NUMBER
    yield (
        "# No column is an id, so rows are numbered from 1."
        if is_numbered
        else f"id: {_flow(outline.id)}"
    )
    yield f"target: {_flow(_dump(outline.target))}"
    yield from _time(draft)
    yield "risk_model: auto  # a smooth additive model, or LightGBM if that is clearly better"
    yield _POLICY + (_LIFETIME if outline.history else "")
    yield f"policy: {{score: risk_drop, threshold: {draft.left:.2g}}}"
    yield _ACTIONS
    yield _COLUMNS
    for column in inputs.columns:
        yield f"  - {_flow(_dump(column))}"
    if inputs.set_aside:
        yield "\n# Set aside. To use one after all, declare it above."
        yield from (f"#   {quote(header)}: {why}." for header, why in inputs.set_aside.items())
    yield "\n# The first rule that holds gives the reason. Each is a pattern, not a cause."
    yield "reasons:"
    for rule in draft.rules:
        yield f"  # Of the {rule.rows:,} rows that this takes, {rule.left:.0%} left."
        lines = [f"{key}: {_flow(value)}" for key, value in rule.declared.items()]
        yield "  - " + "\n    ".join(lines)
    yield "  - {id: OTHER, label: no clear pattern}"


def _time(draft: Draft) -> Iterator[str]:
    tables, history, panel = draft.outline.tables, draft.outline.history, draft.outline.panel
    if tables:
        yield f"tables:\n  customers: {_flow(tables.customers)}"
        yield from _listed("joins", map(_dump, tables.joins))
    if history:
        yield "# The model learns from who was a customer on past dates, and what was known then."
        yield f"history:\n  start: {_flow(history.start)}\n  end: {_flow(history.end)}"
        yield f"  horizon: {history.horizon}  # the days that every risk covers"
        yield from _listed("events", (_dump(x) | {"windows": [*x.windows]} for x in history.events))
    if panel:
        yield "# A customer has several rows. `horizon` is the days after its date that a row's"
        yield "# target covers, and the rows of the last such days do not train."
        yield f"panel: {_flow(_dump(panel))}"
    if draft.period:
        yield f"period: {draft.period}"
    elif not draft.outline.horizon:
        yield "# No dates tell the time that the target covers. If you know it: `period: 12 months`"


def _listed(key: str, items: Iterable[Any]) -> list[str]:
    lines = [f"    - {_flow(each)}" for each in items]
    return [f"  {key}:", *lines] if lines else []


def _dump(part: BaseModel) -> dict[str, Any]:
    return part.model_dump(mode="json", exclude_defaults=True)


def _flow(value: Any) -> str:
    """Write a value on one line, quoted wherever YAML needs that."""
    text = yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=sys.maxsize
    )
    return text.strip()[1:-1]
