"""Who is at the desk, for the ledger."""

from collections.abc import Mapping
from contextlib import suppress

from langchain_core.runnables import ensure_config
from langgraph.runtime import get_runtime


def staff_name() -> str:
    """Give `staff` from the run's context or else its `configurable`, or `unknown`."""
    name = None
    # Outside a graph there is no runtime.
    with suppress(RuntimeError, LookupError, AttributeError):
        context = get_runtime().context
        name = context.get("staff") if isinstance(context, Mapping) else context.staff  # pyright: ignore
    return str(name or ensure_config().get("configurable", {}).get("staff") or "unknown")
