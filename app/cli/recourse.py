"""`carre recourse`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from .options import (
    AdvisorFolder,
    AsJson,
    Force,
    SourceOption,
    TableOptions,
    with_options,
)
from .terminal import note, result, result_json, working


@with_options
def recourse(
    advisor_folder: AdvisorFolder,
    customers: SourceOption,
    customer_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Leave it out, with -o, for everyone.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A table with a row for each route.")
    ] = None,
    target: Annotated[float, typer.Option(help="The risk to get below, from 0 to 1.")] = 0.5,
    method: Annotated[
        Literal["exact", "gradient"], typer.Option(help="gradient needs the network.")
    ] = "exact",
    alternatives: Annotated[
        int | None, typer.Option(help="How many other routes. 2 for one id, by default.")
    ] = None,
    top_k: Annotated[int, typer.Option(help="Levers that the gradient method may move.")] = 10,
    as_json: AsJson = False,
    force: Force = False,
    *,
    options: TableOptions,
) -> None:
    """Find what it would take to keep someone: the cheapest changes that lower their risk.

    Example: carre recourse 2514-GINMM --advisor advisor --customers customers.csv --target 0.3
    """
    import pandas as pd

    from ...catalog import CarreError
    from ...engine import Advisor
    from ...engine.recourse import route_table
    from ...engine.tables import Directory
    from ..views.recourse import recourse_view
    from . import files, outputs

    if customer_id is None and output is None:
        raise CarreError("Give an ID, or -o FILE for every row of the table.")
    if output:
        outputs.check(output, outputs.ROUTES, Path(customers), force=force)
    advisor = Advisor.load(advisor_folder)
    frame = files.customers(customers, advisor, options)
    if customer_id is not None:
        frame = pd.DataFrame([Directory(frame, advisor.playbook).find(customer_id)])
    if alternatives is None:
        alternatives = 2 if customer_id is not None and method == "exact" else 0
    with working("Searching"):
        found = advisor.recourse(
            frame, target, method=method, alternatives=alternatives, top_k=top_k
        )
    if output:
        files.write(route_table(found, advisor.playbook.id), output, "routes")
    if untrusted := customer_id is None and sum(bool(each.problem) for each in found):
        note(f"Rows with a problem, and so no route: {untrusted:,}.", "yellow")
    if as_json:
        dumped = [each.model_dump() for each in found]
        result_json(dumped if customer_id is None else dumped[0])
    elif customer_id is not None:
        result(recourse_view(found[0], advisor))
