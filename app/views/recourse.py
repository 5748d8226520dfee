"""What it would take to keep one customer."""

from rich.console import RenderableType

from ...catalog.sample import is_synthetic
from ...catalog.spelling import percent
from ...engine import Advisor, Recourse
from ...engine.deciding import ROUTE_CAVEAT
from .text import footnotes, panel, plain, table


def recourse_view(recourse: Recourse, advisor: Advisor) -> RenderableType:
    """Show the verdict and the ranked routes."""
    rows = [
        (rank, route.rule, f"{route.cost:.2f}", route.shown_risk)
        for rank, route in enumerate(recourse.routes, start=1)
    ]
    parts = [
        plain("Has already left.", "bold yellow") if recourse.already_left else None,
        None if recourse.risk is None else plain(f"Risk of leaving: {percent(recourse.risk)}"),
        plain(recourse.verdict, "bold" if recourse.found else "bold yellow"),
        table(["", "Changes", ">Cost", ">Risk after"], rows) if rows else None,
        footnotes((), ROUTE_CAVEAT) if rows else None,
    ]
    synthetic = advisor.training.synthetic or is_synthetic(recourse.customer_id)
    title = f"{advisor.playbook.noun.capitalize()} {recourse.customer_id}"
    return panel(title, parts, synthetic=synthetic)
