"""Spoils an explanation on purpose, to learn whether a judge would notice."""

from random import Random

from ...agent.variables import Profile
from ...catalog import Category, Playbook


def with_falsehood(text: str, playbook: Playbook, profile: Profile, rng: Random) -> str:
    """Add a fluent sentence that the profile contradicts."""
    known = [playbook.column(name) for name, value in profile.items() if value is not None]
    column = rng.choice([each for each in known if each.says] or known)
    value = profile[column.name]
    if isinstance(column, Category):
        others = [level for level in column.says or column.levels if level != value]
        wrong = column.code(rng.choice(others or column.levels))
    else:
        wrong = round(2 * abs(float(value or 0)) + 20)
    return f"{text} The {playbook.noun} also {column.state(wrong)}."


def with_wrong_reason(text: str, playbook: Playbook, reason_id: str, rng: Random) -> str | None:
    """Name another pattern than the true one, if the playbook has another."""
    others = [each for each in playbook.reasons if each.when and each.id != reason_id]
    if not others:
        return None
    true, wrong = playbook.reason(reason_id).title, rng.choice(others).title
    return text.replace(true, wrong) if true in text else f"The main pattern is {wrong}. {text}"
