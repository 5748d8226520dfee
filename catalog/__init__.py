"""What a business declares: its columns, offers, reason rules and policy."""

from .actions import NO_ACTION, Action
from .columns import Category, Column, Number
from .concerns import Calls, Concern
from .conditions import Condition
from .dated_sample import sample_business
from .errors import CarreError, PlaybookError
from .playbook import Playbook
from .policy import NetValue, RiskDrop
from .reasons import Reason
from .rules import AllOf
from .sample import sample_customers

__all__ = [
    "NO_ACTION",
    "Action",
    "AllOf",
    "Calls",
    "CarreError",
    "Category",
    "Column",
    "Concern",
    "Condition",
    "NetValue",
    "Number",
    "Playbook",
    "PlaybookError",
    "Reason",
    "RiskDrop",
    "sample_business",
    "sample_customers",
]
