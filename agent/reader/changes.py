"""Reads the changes of a what-if from a request's slots."""

from ...catalog import Category, Number, Playbook
from ...engine.facts.quantities import Quantity
from ...engine.facts.tokens import words
from ...engine.facts.vocabulary import Meaning, Mention
from .slots import Item, Offered

_REMOVING = words(
    "no not without drop drops dropped dropping cancel cancels remove removed off lose"
)
_RAISING = words("up raise raised increase increased higher more rise")
_BY = words("by off less cheaper lower more")


def read_changes(items: list[Item], playbook: Playbook) -> dict[str, str | float]:
    """Give the new value of each column that the request changes, offers aside."""
    changes: dict[str, str | float] = {}
    said = {item for item in items if isinstance(item, str)}
    for at, item in enumerate(items):
        before = {each for each in items[max(at - 3, 0) : at] if isinstance(each, str)}
        if isinstance(item, Mention):
            is_removed = bool(_REMOVING & before)
            changes |= {
                meaning.column.name: level
                for meaning in item.meanings
                if (level := _level(meaning, is_removed))
                and "from" not in items[max(at - 1, 0) : at]
            }
        elif (
            isinstance(item, Quantity) and item.firm and (column := _column(item, items, playbook))
        ):
            near = before | {each for each in items[at + 1 : at + 3] if isinstance(each, str)}
            sign = "+" if _RAISING & said else "-"
            if item.kind == "percent":
                changes[column.name] = f"{sign}{item.value}%"
            else:
                changes[column.name] = f"{sign}{item.value}" if _BY & near else item.value
    return changes


def removed_offers(items: list[Item]) -> list[Offered]:
    """List the offers that a what-if takes away, as in "if she drops support"."""
    return [
        item
        for at, item in enumerate(items)
        if isinstance(item, Offered)
        and any(each in _REMOVING for each in items[max(at - 2, 0) : at] if isinstance(each, str))
    ]


def _level(meaning: Meaning, is_removed: bool) -> str | None:
    column, holds = meaning.column, meaning.holds
    if not isinstance(column, Category) or not holds or (meaning.only_if_denied and not is_removed):
        return None
    return next(
        (level for code, level in enumerate(column.levels) if holds(code) != is_removed), None
    )


def _column(quantity: Quantity, items: list[Item], playbook: Playbook) -> Number | None:
    numbers = [each for each in playbook.inputs.values() if isinstance(each, Number)]
    mentions = [item for item in items if isinstance(item, Mention)]
    if named := [each for each in numbers if any(mention.names(each) for mention in mentions)]:
        return named[0]
    return (
        None if quantity.kind == "time" else next((each for each in numbers if each.is_money), None)
    )
