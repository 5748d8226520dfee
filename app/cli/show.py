"""`carre show`."""

from typing import Annotated

import typer

from . import models
from .ledger import LedgerUrl, announce, existing_ledger
from .options import AdvisorFolder, AsJson, SourceOption, TableOptions, with_options
from .terminal import result, result_json, working


@with_options
def show(
    customer_id: Annotated[str, typer.Argument(metavar="ID", help="In any letter case.")],
    advisor_folder: AdvisorFolder,
    customers: SourceOption,
    declined: Annotated[
        list[str] | None, typer.Option(metavar="ACTION", help="An offer to leave out. Repeatable.")
    ] = None,
    ledger: LedgerUrl = None,
    as_json: AsJson = False,
    model: models.Model = None,
    verifier: models.Verifier = None,
    verify_prompt: models.VerifyPrompt = "verify",
    base_url: models.BaseUrl = None,
    prompt: models.ExplainPrompt = "explain",
    timeout: models.Timeout = 30,
    trace: models.Trace = False,
    *,
    options: TableOptions,
) -> None:
    """Show one customer's risk, reason, ranked offers and words to say.

    Example: carre show 2514-GINMM --advisor advisor --customers customers.csv
    """
    from ...engine import Advisor
    from ...engine.desk import Desk
    from ..views.card import card_view
    from . import files

    models.require_model(model, base_url, prompt)
    connection = models.Connection(base_url, timeout, trace)
    judge = connection.verifier(verifier, model)
    advisor = Advisor.load(advisor_folder)
    frame = files.customers(customers, advisor, options)
    desk = Desk(advisor, frame, existing_ledger(ledger))
    record = desk.find(customer_id)[1]
    prescription = desk.advise(customer_id, declined or ())
    if model:
        from ...agent import ModelRewriter

        rewriter = ModelRewriter(
            advisor, connection.to(model), prompt, verifier=judge, verify_prompt=verify_prompt
        )
        with working("Wording"):
            prescription = rewriter.reword(prescription, record)
    announce(desk.ledger, advisor.playbook)
    if as_json:
        result_json(prescription.model_dump())
    else:
        result(card_view(prescription, advisor, record))
