"""What `carre init` found."""

from collections.abc import Iterator

from rich.console import RenderableType

from ...catalog import Playbook
from ...catalog.history import UNKNOWN_PERIOD
from ...catalog.playbook import ROW_NUMBER
from ...catalog.spelling import join_words
from ...engine.drafting import Draft
from .text import footnotes, panel, plain, table


def draft_view(draft: Draft, playbook: Playbook) -> RenderableType:
    """Show the id, the outcome, what was set aside and the drafted reasons."""
    inputs = draft.inputs
    protected = {x.name: "it is likely a protected trait" for x in inputs.columns if x.protected}
    aside = (inputs.set_aside | protected).items()
    rules = [
        (join_words([*map(str, reason.when)]), f"{rule.rows:,}", f"{rule.left:.0%}")
        for reason, rule in zip(playbook.reasons, draft.rules, strict=False)
    ]
    parts = [
        plain("\n".join(_found(draft, playbook))),
        table(["Set aside", "Because"], aside) if aside else None,
        table(["Drafted reason", ">Rows", ">Left"], rules) if rules else None,
        plain("\n".join(inputs.doubts), "yellow"),
        footnotes(
            (), "The one action is a placeholder. Add your offers and prices to the playbook."
        ),
    ]
    return panel(f"Playbook {playbook.name}", parts)


def _found(draft: Draft, playbook: Playbook) -> Iterator[str]:
    target, tables, history = playbook.target, playbook.tables, playbook.history
    if tables:
        sides = join_words([each.table for each in tables.joins])
        yield f"Customers: {tables.customers}{f', joined with {sides}' if sides else ''}."
    if history:
        yield f"A stay runs from {history.start} to {history.end}."
        yield f"On past dates, {draft.left:.1%} of customers left within {playbook.period}."
        yield from (f"Events: {each.table}, dated by {each.date}." for each in history.events)
    elif target.dated:
        yield f"Left: {target.column} is a past date ({draft.left:.1%})."
    else:
        yield f"Left: {target.column} is {join_words(target.left, 'or')} ({draft.left:.1%})."
        yield f"Stayed: {join_words(target.stayed, 'or')}."
    if playbook.panel:
        dated = f", dated by {playbook.panel.date}" if playbook.panel.date else ""
        yield f"A customer has several rows{dated}. Their last one gets the offer."
    if not history:
        yield f"The target covers {playbook.period}." if playbook.period else UNKNOWN_PERIOD
    is_numbered = playbook.id == ROW_NUMBER
    yield f"Id: {'none was found, so rows are numbered from 1' if is_numbered else playbook.id}."
    yield f"Inputs: {join_words([*playbook.inputs])}."
