"""Checks that the parts of a playbook agree with one another."""

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

from .actions import MOST_ACTIONS, Action, Amount, Change
from .columns import MOST_LEVELS_IN_ALL, Category
from .conditions import Condition
from .declared import MistakeError, inside, refuse_repeats
from .errors import quote, suggest
from .history import TENURE
from .levers import MOST_LEVERS
from .policy import NetValue
from .reasons import Reason
from .spelling import fold, fold_name
from .templates import NEW, places

if TYPE_CHECKING:
    from .playbook import Playbook


def check_references(playbook: "Playbook") -> None:
    """Raise a `MistakeError` at the first name that is repeated or leads nowhere."""
    _check_columns(playbook)
    _check_time(playbook)
    refuse_repeats((fold(reason.id) for reason in playbook.reasons), "reason's id", "reasons")
    _check_actions(playbook)
    for position, reason in enumerate(playbook.reasons):
        with inside("reasons", position):
            _check_reason(playbook, reason)
    _check_concerns(playbook)
    _check_compiles(playbook, playbook.phrases, "phrases")
    for position, rule in enumerate(playbook.dependencies):
        with inside("dependencies", position):
            rule.need.compile(playbook.column(rule.need.column))
            for name, level in product(rule.columns, (rule.otherwise, rule.start)):
                playbook.column(name).code(level)
    with inside("retrieval", "query"):
        if playbook.retrieval.candidates != "all" and not playbook.retrieval.query:
            raise MistakeError("A shortlist needs a 'query'. Add one, or set candidates to all.")
        for name in places(playbook.retrieval.query or ""):
            playbook.column(name)
    if isinstance(playbook.policy, NetValue):
        with inside("policy", "customer_value"):
            _check_amount(playbook, playbook.policy.customer_value)


def _check_time(playbook: "Playbook") -> None:
    if playbook.history and playbook.panel:
        raise MistakeError("Give 'history' or 'panel', not both.", "panel")
    if playbook.declared_period not in {None, playbook.period}:
        raise MistakeError(f"The horizon makes this {playbook.period}. Remove it.", "period")
    if isinstance(playbook.policy, NetValue) and playbook.policy.customer_value.lifetime:
        with inside("policy", "customer_value", "lifetime"):
            if not playbook.history:
                raise MistakeError("A lifetime needs start and end dates, under 'history'.")
            playbook.column(TENURE)


def _check_concerns(playbook: "Playbook") -> None:
    refuse_repeats((fold(each.id) for each in playbook.concerns), "concern's id", "concerns")
    known = {name for action in playbook.actions for name in (action.id, action.family)}
    for position, concern in enumerate(playbook.concerns):
        for key in ("answered_by", "rules_out"):
            for name in {*getattr(concern, key)} - known:
                message = f"Unknown action or family {quote(name)}. {suggest(name, known)}"
                raise MistakeError(message, "concerns", position, key)
        for action in filter(concern.is_answered_by, playbook.actions):
            if concern.forbids(action):
                message = f"{action.id} cannot both answer this concern and be ruled out by it."
                raise MistakeError(message, "concerns", position, "answered_by")


def _check_columns(playbook: "Playbook") -> None:
    names = [fold_name(column.name) for column in playbook.columns]
    refuse_repeats(names, "column's name", "columns")
    for role, name in (("id", playbook.id), ("target", playbook.target.column)):
        if fold_name(name) in names:
            message = f"{name} is the {role}, so it cannot be an input too. Remove it from columns."
            raise MistakeError(message, "columns", names.index(fold_name(name)))
    if fold_name(playbook.id) == fold_name(playbook.target.column):
        raise MistakeError("This is the target. Name the column that identifies a row.", "id")
    for position, column in enumerate(playbook.columns):
        if column.protected and column.lever:
            raise MistakeError(
                "A protected column cannot be a lever.", "columns", position, "lever"
            )
    levels = sum(len(each.levels) for each in playbook.columns if isinstance(each, Category))
    if levels > MOST_LEVELS_IN_ALL:
        raise MistakeError(
            f"There are {levels:,} levels. The limit is {MOST_LEVELS_IN_ALL:,}.", "columns"
        )
    if len(playbook.levers) > MOST_LEVERS:
        raise MistakeError(f"A playbook may have up to {MOST_LEVERS} levers.", "columns")
    if not playbook.inputs:
        raise MistakeError("Every column is protected, which leaves nothing to model.", "columns")


def _check_actions(playbook: "Playbook") -> None:
    if len(playbook.actions) > MOST_ACTIONS:
        raise MistakeError(f"A playbook may have up to {MOST_ACTIONS:,} actions.", "actions")
    seen, resolved = set[str](), iter(playbook.actions)
    for position, main in enumerate(playbook.main_actions):
        spots = [(), *(("variants", at) for at in range(len(main.variants)))]
        for place, action in zip(spots, resolved, strict=False):
            with inside("actions", position, *place):
                if fold(action.id) in seen:
                    raise MistakeError("This repeats an earlier action's id. Rename or remove one.")
                seen.add(fold(action.id))
                _check_action(playbook, action)


def _check_action(playbook: "Playbook", action: Action) -> None:
    _check_compiles(playbook, action.eligible, "eligible")
    _check_compiles(playbook, action.changes, "changes")
    if isinstance(playbook.policy, NetValue):
        for key in ("price", "acceptance"):
            if getattr(action, key) is None and not (key == "price" and action.combines):
                raise MistakeError(f"Add {key!r}: the net_value policy needs it.")
    elif (action.cost is None) != (playbook.actions[0].cost is None):
        raise MistakeError("Give every action a 'cost', or none.")
    if action.price:
        with inside("price"):
            _check_amount(playbook, action.price)
            _check_discount_price(action.price, () if action.combines else action.changes)
    with inside("script"):
        _check_script(playbook, action)


def _check_discount_price(price: Amount, changes: Sequence[Change]) -> None:
    for change in changes:
        if change.column == price.column and change.times is not None:
            given_up = round(abs(1 - change.times), 9)
            if price.share != given_up:
                message = f"The change gives up {given_up} of {price.column}. Make 'share' that."
                raise MistakeError(message, "share")


def _check_script(playbook: "Playbook", action: Action) -> None:
    never_blank = playbook.money_columns | {condition.column for condition in action.eligible}
    changes = {change.column: change for change in action.changes}
    for place in places(action.script or ""):
        name = playbook.column(place.removeprefix(NEW)).name
        if place != name and name not in changes:
            raise MistakeError(f"The action does not change {name}. Write {{{name}}}.")
        is_fixed = place != name and changes[name].to is not None
        if name not in never_blank and not is_fixed:
            raise MistakeError(f"{name} may be blank. Add a condition on it under 'eligible'.")


def _check_reason(playbook: "Playbook", reason: Reason) -> None:
    _check_compiles(playbook, reason.when, "when")
    if reason is playbook.reasons[-1] and reason.when:
        raise MistakeError("Some rows may match no rule. End the list with `- id: OTHER`.")
    if reason is not playbook.reasons[-1] and not reason.when:
        raise MistakeError("A rule without 'when' hides those after it. Move it to the end.")
    for position, name in enumerate(reason.mention):
        with inside("mention", position):
            playbook.column(name)
    families = dict.fromkeys(action.family for action in playbook.actions)
    for position, family in enumerate(reason.answered_by):
        if family not in families:
            message = f"No action has the family {quote(family)}. {suggest(family, families)}"
            raise MistakeError(message, "answered_by", position)


def _check_compiles(playbook: "Playbook", parts: Sequence[Condition | Change], key: str) -> None:
    for position, part in enumerate(parts):
        with inside(key, position):
            part.compile(playbook.column(part.column))


def _check_amount(playbook: "Playbook", amount: Amount) -> None:
    if amount.column and isinstance(playbook.column(amount.column), Category):
        raise MistakeError(f"{amount.column} is a category. Money must come from a number.")
