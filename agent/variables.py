"""Renders a playbook and a customer's profile as the variables of a prompt."""

from collections.abc import Mapping
from itertools import combinations, islice

from ..catalog import Playbook
from ..catalog.spelling import join_words

Profile = Mapping[str, str | float | None]
"""A customer's declared, unprotected columns. It has no id, and no text that was typed freely."""

_MOST_EXAMPLES = 6


def profile_by_header(profile: Profile) -> str:
    """List a profile under the names that the rules use."""
    return "\n".join(f"{name}: {'not known' if v is None else v}" for name, v in profile.items())


def profile_in_words(playbook: Playbook, profile: Profile) -> str:
    """List what is known of a customer as staff would put it, with units."""
    known = ((playbook.column(name), value) for name, value in profile.items() if value is not None)
    return "\n".join(f"{column.title}: {column.word(value)}" for column, value in known)


def rule_variables(playbook: Playbook) -> dict[str, str]:
    """Give the reason rules, and the reminders that the paper's third prompt adds to them."""
    steps = dict(enumerate(playbook.reasons, start=1))
    rules = [
        f"Step {n}: {' AND '.join(map(str, reason.when)) or 'otherwise'} -> {reason.id}"
        for n, reason in steps.items()
    ]
    # Rules on the same column are the easiest to confuse, so they make the first examples.
    pairs = sorted(
        combinations([n for n, reason in steps.items() if reason.when], 2),
        key=lambda pair: not {*steps[pair[0]].quoted} & {*steps[pair[1]].quoted},
    )
    tie_breaks = [
        f"- Steps {a} and {b} both hold: answer {steps[a].id}, not {steps[b].id}."
        for a, b in sorted(islice(pairs, _MOST_EXAMPLES))
    ]
    checks = [
        f"- Step {n} needs all {len(reason.when)}: {join_words([*map(str, reason.when)])}."
        for n, reason in steps.items()
        if len(reason.when) > 1
    ]
    return {
        "noun": playbook.noun,
        "rules": "\n".join(rules),
        "labels": ", ".join(reason.id for reason in playbook.reasons),
        "tie_breaks": "\n".join(tie_breaks),
        "checks": "\n".join(checks),
    }


def reason_in_words(playbook: Playbook, reason_id: str, conditions: list[str]) -> str:
    """Give a reason with the conditions that held."""
    title = playbook.reason(reason_id).title
    return f"{title} ({'; '.join(conditions)})" if conditions else "none of the known patterns"


def offer_in_words(playbook: Playbook, action_id: str) -> str:
    """Give an offer with its terms."""
    action = playbook.action(action_id)
    return " ".join(filter(None, [f"{action.label}.", action.description, action.benefit]))
