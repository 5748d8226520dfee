"""What `carre init` found."""

from rich.console import RenderableType

from ...catalog import Playbook
from ...catalog.spelling import join_words
from ...engine.drafting import Draft
from .text import footnotes, panel, plain, table


def draft_view(draft: Draft, playbook: Playbook) -> RenderableType:
    """Show the id, the outcome, what was set aside and the drafted reasons."""
    target = draft.target
    protected = {
        each.name: "it is likely a protected trait" for each in draft.columns if each.protected
    }
    aside = (draft.set_aside | protected).items()
    rules = [
        (join_words([*map(str, reason.when)]), f"{rule.rows:,}", f"{rule.left:.0%}")
        for reason, rule in zip(playbook.reasons, draft.rules, strict=False)
    ]
    parts = [
        plain(
            f"Left: {target.column} is {join_words(target.left, 'or')} ({draft.left:.1%}).\n"
            f"Stayed: {join_words(target.stayed, 'or')}.\n"
            f"Id: {draft.id or 'none was found, so rows are numbered from 1'}.\n"
            f"Inputs: {join_words([*playbook.inputs])}."
        ),
        table(["Set aside", "Because"], aside) if aside else None,
        table(["Drafted reason", ">Rows", ">Left"], rules) if rules else None,
        plain("\n".join(draft.doubts), "yellow"),
        footnotes(
            (), "The one action is a placeholder. Add your offers and prices to the playbook."
        ),
    ]
    return panel(f"Playbook {playbook.name}", parts)
