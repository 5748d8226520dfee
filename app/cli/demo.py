"""`carre demo`."""

from typing import Annotated

import typer

from .options import Seed
from .terminal import note, result, working


def demo(
    rows: Annotated[int, typer.Option(min=1, help="How many customers to prescribe for.")] = 5_000,
    seed: Seed = 0,
) -> None:
    """Run the main job on synthetic customers. It needs no key and writes no file.

    Example: carre demo --rows 20000
    """
    from ...catalog import Playbook, sample_customers
    from ...engine import Advisor, summarise
    from ..views.book import book_view
    from ..views.card import card_view

    playbook = Playbook.load("telco")
    with working("Fitting"):
        advisor = Advisor.fit(sample_customers(seed=seed + 1), playbook)
    with working("Prescribing", rows) as advance:
        customers = sample_customers(rows, seed=seed).drop(columns=playbook.target.column)
        table = advisor.prescribe(customers, explain=False, progress=advance)
    record = customers.iloc[table["score"].argmax()].to_dict()
    result(book_view(summarise(table, advisor), playbook))
    result(card_view(advisor.advise(record), advisor, record))
    note(
        "To do the same with files:\n"
        "  carre data sample -o customers.csv\n"
        "  carre fit customers.csv --playbook telco -o advisor\n"
        "  carre prescribe customers.csv --advisor advisor -o offers.csv"
    )
