"""From dated tables to a row for each customer on a date, with only what was known then."""

from .features import derived_columns, features_of, presence_column
from .joining import rows_of, with_sides
from .loading import (
    Export,
    Past,
    current_customers,
    days_of,
    is_plain,
    notes_on,
    open_history,
    past_customers,
)
from .logs import Log
from .panels import PanelRows
from .retention import Retention
from .snapshots import Snapshots
from .stays import Stays, number_people
from .timeline import has_stopped, leavers_kept

__all__ = [
    "Export",
    "Log",
    "PanelRows",
    "Past",
    "Retention",
    "Snapshots",
    "Stays",
    "current_customers",
    "days_of",
    "derived_columns",
    "features_of",
    "has_stopped",
    "is_plain",
    "leavers_kept",
    "notes_on",
    "number_people",
    "open_history",
    "past_customers",
    "presence_column",
    "rows_of",
    "with_sides",
]
