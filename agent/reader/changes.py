"""Reads the changes of a what-if from a request's slots."""

from itertools import takewhile, zip_longest

from ...catalog import Category, Number, Playbook
from ...engine.facts import MONTHS, Meaning, Mention, Quantity, words
from .slots import LINKING, Item, Offered, number_named_before

_REMOVING = words(
    "no not without drop drops dropped dropping cancel cancels remove removes removed off lose "
    "stop stops stopped end ends ended quit quits except"
)
_REMOVED = words("off removed stopped ended dropped cancelled")
_RAISING = words("up raise raised increase increased higher more rise extra")
_LOWERING = words("cut cuts lower lowered less down reduce reduced drop dropped")
_BY = words("by off less cheaper lower higher more extra up down")
_PAYING = words("pay pays paid paying spend spends charge got had him her them")
_BEFORE_AN_AMOUNT = _BY | LINKING | _PAYING | words(", and or with it try about a for")
_AFTER_AN_AMOUNT = _BY | words(
    ", ; xq a per instead and or then what how would does is for on with risk now flat bucks"
)


def read_filters(items: list[Item]) -> dict[str, list[str]]:
    """Give the levels that a list is to be narrowed to, by column."""
    return {
        meaning.column.name: levels
        for at, item in enumerate(items)
        for meaning in (item.meanings if isinstance(item, Mention) else ())
        if (levels := _levels(meaning, items, at))
    }


def read_changes(items: list[Item], playbook: Playbook) -> dict[str, str | float]:
    """Give the new value of each column that the request changes, offers aside."""
    changes: dict[str, str | float] = {}
    for at, item in enumerate(items):
        if isinstance(item, Mention) and not _is_the_old_value(items, at):
            named = ((each.column.name, _levels(each, items, at)) for each in item.meanings)
            changes |= {name: levels[0] for name, levels in named if levels}
        elif isinstance(item, Quantity) and (column := _column(items, at, playbook)):
            changes[column.name] = _amount(item, column, items, at)
    return changes


def removed_offers(items: list[Item]) -> list[Offered]:
    """List the offers that a what-if takes away, as in "if she drops support"."""
    return [
        item
        for at, item in enumerate(items)
        if isinstance(item, Offered) and _is_removed(items, at, reach=2)
    ]


def _is_removed(items: list[Item], at: int, reach: int) -> bool:
    """Look back for a word that takes something away, unless a "not" before it cancels that."""
    places = range(max(at - reach, 0), at)
    # The "off" of "10% off" takes nothing away.
    removing = [
        place
        for place in places
        if items[place] in _REMOVING
        and not (items[place] == "off" and isinstance(_word(items, place - 1), Quantity))
    ]
    return bool(removing) and _word(items, removing[-1] - 1) not in {"not", "never"}


def _is_the_old_value(items: list[Item], at: int) -> bool:
    return _word(items, at - 1) == "from" or _word(items, at - 2) in {"instead", "rather"}


def _levels(meaning: Meaning, items: list[Item], at: int) -> list[str]:
    """Give the level that follows a column's name, or else those that the words imply."""
    column, holds = meaning.column, meaning.holds
    if not isinstance(column, Category):
        return []
    following = (getattr(each, "text", each) for each in items[at + 1 :])
    after = next((each for each in following if each not in LINKING), "")
    if meaning.is_name and (code := column.find(after)) is not None:
        return [column.levels[code]]
    is_removed = _is_removed(items, at, reach=3) or after in _REMOVED
    if not holds or (meaning.only_if_denied and not is_removed):
        return []
    return [level for code, level in enumerate(column.levels) if holds(code) != is_removed]


def _column(items: list[Item], at: int, playbook: Playbook) -> Number | None:
    """Give the column that a quantity is for. Only an amount of money needs no name."""
    quantity = items[at]
    assert isinstance(quantity, Quantity)
    numbers = [each for each in playbook.inputs.values() if isinstance(each, Number)]
    if not quantity.firm or _is_the_old_value(items, at):
        return None
    if name := number_named_before(items, at):
        return next((each for each in numbers if each.name == name), None)
    # "Would that get her under 40?" is about the risk.
    if quantity.hedge in {"over", "under"}:
        return None
    if quantity.kind == "number" and _counts_something_else(items, at):
        return None
    around = _around(items, at, len(items), len(items))
    named = (each for item in around for each in numbers if _concerns(item, each))
    money = (each for each in numbers if each.is_money)
    return next((each for each in (*named, *money) if _suits(quantity, each)), None)


def _counts_something_else(items: list[Item], at: int) -> bool:
    """Tell whether a bare number goes with a word that is no column's, as in "3 mistakes"."""
    before, after = _word(items, at - 1), _word(items, at + 1)
    if not isinstance(after, str):
        return False
    return after not in {"", *_AFTER_AN_AMOUNT} or (
        isinstance(before, str) and before not in _BEFORE_AN_AMOUNT
    )


def _concerns(item: Item, column: Number) -> bool:
    if isinstance(item, Offered):
        return any(change.column == column.name for change in item.actions[0].changes)
    return isinstance(item, Mention) and item.names(column)


def _suits(quantity: Quantity, column: Number) -> bool:
    if quantity.kind == "time":
        return not column.is_money
    return quantity.kind != "money" or column.is_money or not column.unit


def _amount(quantity: Quantity, column: Number, items: list[Item], at: int) -> str | float:
    """Give a new value, or a step with its sign."""
    value = quantity.value
    if quantity.kind == "time":
        value /= MONTHS.get((column.unit or "").removesuffix("s"), quantity.unit)
    is_yearly = getattr(_word(items, at + 1), "text", "") == "a year"
    if is_yearly and column.is_monthly and quantity.kind != "percent":
        value /= 12
    offered = [
        change
        for item in items[max(at - 2, 0) : at + 2]
        if isinstance(item, Offered)
        for change in item.actions[0].changes
        if change.column == column.name
    ]
    is_near_by = _BY & _words(_around(items, at, 3, 2))
    is_step = (is_near_by or offered) and _word(items, at - 1) != "to"
    is_rise = any((each.times or 1) > 1 or (each.plus or 0) > 0 for each in offered)
    is_lower = _LOWERING & _words(_around(items, at, 4, 1))
    sign = "+" if (is_rise or _RAISING & _words(items)) and not is_lower else "-"
    if quantity.kind == "percent" and column.unit != "%":
        return f"{sign}{value}%"
    return f"{sign}{value}" if is_step else value


def _around(items: list[Item], at: int, before: int, after: int) -> list[Item]:
    """Give what belongs to the same change as a place does, nearest first."""
    sides = items[at + 1 :][:after], items[:at][::-1][:before]
    own = (takewhile(lambda item: item != "and", side) for side in sides)
    return [item for pair in zip_longest(*own) for item in pair if item]


def _words(items: list[Item]) -> set[str]:
    return {item for item in items if isinstance(item, str)}


def _word(items: list[Item], at: int) -> object:
    return items[at] if 0 <= at < len(items) else ""
