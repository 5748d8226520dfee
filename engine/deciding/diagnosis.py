"""Why a customer might leave: the rule that holds, and what the model leans on."""

from pydantic import BaseModel

from ..tables import Customers
from .stages import Stages

_DRIVERS = 4


class Driver(BaseModel, frozen=True):
    """One column's push on a customer's risk."""

    column: str
    label: str
    value: str
    log_odds: float
    """Its SHAP value. Positive is towards leaving."""


class Diagnosis(BaseModel, frozen=True):
    """A customer's reason and strongest drivers. Both are patterns, not proven causes."""

    risk: float
    reason: str
    conditions: list[str]
    drivers: list[Driver]


def diagnose(stages: Stages, customer: Customers, background: Customers) -> Diagnosis:
    """Diagnose one coded customer."""
    playbook, reasoning = stages.playbook, stages.rules.reasoning(customer)
    shap_values = stages.model.drivers(customer, background)[1]
    values = {name: value.item() for name, value in shap_values.items()}
    drivers = []
    for name in sorted(values, key=lambda name: -abs(values[name]))[:_DRIVERS]:
        column, cell = playbook.column(name), customer[name].item()
        shown = column.show(cell) if column.known(cell) else "not known"
        drivers.append(Driver(column=name, label=column.title, value=shown, log_odds=values[name]))
    return Diagnosis(
        risk=stages.model.risk(customer).item(),
        reason=reasoning.reason,
        conditions=reasoning.conditions,
        drivers=drivers,
    )
