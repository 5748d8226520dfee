"""Actions that combine others."""

from collections.abc import Sequence

from .actions import Action
from .declared import MistakeError
from .errors import quote, suggest


def with_parts(declared: Sequence[Action]) -> tuple[Action, ...]:
    """Give each bundle its parts' ids, conditions and changes.

    An action whose changes are just those of several others is a bundle of them too, so that the
    same changes never have two effects.
    """
    by_id = {each.id.casefold(): each for each in declared if not each.combines}
    by_change = {x.changes[0]: x for x in reversed(declared) if len(x.changes) == 1}

    def resolved(action: Action) -> Action:
        if len(action.changes) > 1 and all(each in by_change for each in action.changes):
            ids = tuple(by_change[each].id for each in action.changes)
            return action.model_copy(update={"combines": ids})
        if not action.combines:
            return action
        for name in (each for each in action.combines if each.casefold() not in by_id):
            hint = suggest(name, (each.id for each in by_id.values()))
            raise MistakeError(
                f"{action.id} combines {quote(name)}, which is no plain action. {hint}", "actions"
            )
        parts = [by_id[each.casefold()] for each in action.combines]
        changes = tuple(change for part in parts for change in part.changes)
        if len({each.column for each in changes}) < len(changes) or len({*action.combines}) < len(
            parts
        ):
            raise MistakeError(f"Two parts of {action.id} change the same thing.", "actions")
        conditions = (*action.eligible, *(each for part in parts for each in part.eligible))
        filled = {"combines": tuple(x.id for x in parts), "changes": changes}
        return action.model_copy(update=filled | {"eligible": tuple(dict.fromkeys(conditions))})

    return tuple(map(resolved, declared))
