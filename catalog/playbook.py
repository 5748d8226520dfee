"""The playbook: everything that is particular to one business."""

from functools import cached_property
from hashlib import sha256
from os import PathLike
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from .actions import Action, Price
from .bundles import with_parts
from .columns import MOST_COLUMNS, Column, Target
from .concerns import Calls, Concern
from .declared import Declared, MistakeError, OneOrMore, Text
from .dependencies import Dependency
from .errors import CarreError, quote, suggest
from .history import History, Panel, Tables
from .loading import load_yaml, playbook_file
from .phrases import Phrase
from .policy import NetValue, Policy, Retrieval
from .reasons import Reason
from .references import check_references
from .spelling import fold, fold_name

ModelKind = Literal["additive", "auto", "lightgbm", "logistic", "network", "own"]

ROW_NUMBER = "row"
"""The id of a playbook that names none. A table without this column has its rows numbered."""


class Playbook(Declared):
    """A business's columns, offers, reason rules and policy.

    Example:
        >>> Playbook.load("telco").action("A_CONTRACT_24M").label
        'a two-year contract'
    """

    name: Text
    declared_business: Annotated[
        OneOrMore[Text], Field(alias="business", exclude_if=lambda names: not names)
    ] = ()
    """Whose rows of a ledger it follows. It writes under the first. By default, its own name."""
    description: Text | None = None
    noun: Text = "customer"
    """What one row is."""
    declared_period: Annotated[Text | None, Field(alias="period")] = None
    """The time that the target covers, such as `12 months`, where no dates tell it."""
    remember_days: Annotated[float, Field(ge=0, le=36_500)] = 90
    """How long a recorded outcome keeps an offer from being made again."""
    id: Text = ROW_NUMBER
    """The header of the column that identifies a row."""
    target: Target
    tables: Annotated[Tables | None, Field(exclude_if=lambda x: not x)] = None
    history: Annotated[History | None, Field(exclude_if=lambda x: not x)] = None
    panel: Annotated[Panel | None, Field(exclude_if=lambda x: not x)] = None
    risk_model: ModelKind = "additive"
    columns: Annotated[tuple[Column, ...], Field(min_length=1, max_length=MOST_COLUMNS)]
    dependencies: tuple[Dependency, ...] = ()
    main_actions: Annotated[tuple[Action, ...], Field(min_length=1, alias="actions")]
    """What can be offered. Each may have variants."""
    reasons: Annotated[tuple[Reason, ...], Field(min_length=1)]
    """In priority order."""
    concerns: Annotated[tuple[Concern, ...], Field(max_length=30, exclude_if=lambda x: not x)] = ()
    """What callers may say is wrong."""
    calls: Annotated[Calls, Field(exclude_if=lambda calls: calls == Calls())] = Calls()
    phrases: tuple[Phrase, ...] = ()
    retrieval: Retrieval = Retrieval()
    policy: Policy

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_references(self)
        return self

    @classmethod
    def load(cls, source: str | PathLike[str]) -> Self:
        """Read a playbook.

        Args:
            source: The name of a built-in playbook, or the path of a YAML file.

        Raises:
            PlaybookError: With the line of each mistake and its likely fix.
        """
        return load_yaml(playbook_file(source), cls)

    @classmethod
    def of(cls, given: Self | str | PathLike[str]) -> Self:
        """Give a playbook as it is, or load it by its name or path."""
        return given if isinstance(given, Playbook) else cls.load(given)

    def replaced(self, **fields: Any) -> Self:
        """Give a copy with other fields, unchecked. Nothing that was worked out is carried over."""
        kept: Any = {name: x for name, x in vars(self).items() if name in type(self).model_fields}
        return self.model_construct(**kept | fields)

    def with_model(self, kind: str) -> Self:
        """Give this playbook with another kind of risk model."""
        kinds = get_args(ModelKind)
        if kind not in kinds:
            raise CarreError(f"Unknown risk model {quote(kind)}. {suggest(str(kind), kinds)}")
        return self.replaced(risk_model=kind)

    @property
    def horizon(self) -> int | None:
        """The days that a risk covers, where dates tell it."""
        dated = self.history or self.panel
        return dated.horizon if dated else None

    @property
    def period(self) -> str | None:
        """The time that a risk covers, in words, if that is known."""
        return f"{self.horizon} days" if self.horizon else self.declared_period

    @cached_property
    def businesses(self) -> tuple[str, ...]:
        """The names whose rows of a ledger it follows, in lower case."""
        return tuple(map(fold, self.declared_business or [self.name]))

    @property
    def business(self) -> str:
        """The name that its own rows are kept under."""
        return self.businesses[0]

    @cached_property
    def inputs(self) -> dict[str, Column]:
        """The columns that carre may use, by name: all but the protected ones."""
        return {column.name: column for column in self.columns if not column.protected}

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        """Everything that can be offered: each main action, followed by its variants."""
        return with_parts([x for action in self.main_actions for x in (action, *action.variants)])

    def parts(self, action: Action) -> list[Action]:
        """Give a bundle's parts, or else the action alone."""
        return [*map(self.action, action.combines)] or [action]

    def prices(self, action: Action) -> list[Price]:
        """Give what an accepted action costs: its price, or else those of its parts."""
        if action.price:
            return [action.price]
        return [part.price for part in self.parts(action) if part.price]

    def terms(self, action: Action) -> str:
        """Give a hash of what a customer gets. Evidence holds only while it is the same."""
        given = [[*x.changes, *self.prices(x)] for x in (action, *self.parts(action))]
        text = repr([[each.model_dump(exclude_defaults=True) for each in x] for x in given])
        return "t" + sha256(text.encode()).hexdigest()[:8]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {action.id.casefold(): position for position, action in enumerate(self.actions)}

    @cached_property
    def levers(self) -> dict[str, Column]:
        """The columns that may be changed to keep someone, by name."""
        return {name: column for name, column in self.inputs.items() if column.lever}

    @cached_property
    def money_columns(self) -> frozenset[str]:
        """The columns that a customer's value or a price is worked out from."""
        if not isinstance(self.policy, NetValue):
            return frozenset()
        amounts = [self.policy.customer_value, *(action.price for action in self.actions)]
        return frozenset(name for amount in amounts if amount for name in amount.columns)

    def column(self, name: str) -> Column:
        """Give the unprotected column of this name."""
        if name in self.inputs:
            return self.inputs[name]
        if any(column.name == name for column in self.columns):
            raise MistakeError(f"{name} is protected, so nothing may depend on it.")
        raise MistakeError(f"Unknown column {quote(name)}. {suggest(name, self.inputs)}")

    def find_column(self, spelling: str) -> Column:
        """Give the unprotected column that a person means by its header or its label."""
        for column in self.columns:
            if fold_name(spelling) in {fold_name(column.name), fold_name(column.title)}:
                return self.column(column.name)
        return self.column(spelling)

    def action(self, action_id: str) -> Action:
        """Give the action with this id, in any letter case."""
        return self.actions[self.position(action_id)]

    def position(self, action_id: str) -> int:
        """Give the place in `actions` of the one with this id, in any letter case."""
        if (position := self._positions.get(action_id.strip().casefold())) is None:
            hint = suggest(action_id, (action.id for action in self.actions))
            raise CarreError(f"Unknown action {quote(action_id)}. {hint}")
        return position

    def reason(self, reason_id: str) -> Reason:
        """Give the reason with this id, in any letter case."""
        for reason in self.reasons:
            if reason.id.casefold() == reason_id.strip().casefold():
                return reason
        hint = suggest(reason_id, (reason.id for reason in self.reasons))
        raise CarreError(f"Unknown reason {quote(reason_id)}. {hint}")

    def concern(self, concern_id: str) -> Concern:
        """Give the concern with this id, in any letter case."""
        for concern in self.concerns:
            if concern.id.casefold() == concern_id.strip().casefold():
                return concern
        hint = suggest(concern_id, (concern.id for concern in self.concerns))
        raise CarreError(f"Unknown concern {quote(concern_id)}. {hint}")
