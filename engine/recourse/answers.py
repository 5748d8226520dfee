"""What carre answers when asked what it would take to keep someone."""

import json
import math
from collections.abc import Iterable

import pandas as pd
from pydantic import BaseModel, computed_field

from ...catalog.spelling import plain_number


class Route(BaseModel, frozen=True):
    """Some changes to one customer, with their cost and the risk that the model then gives."""

    changes: dict[str, str | int | float] = {}
    """The new value of each column that changes."""
    cost: float | None = None
    """Relative effort, from the levers' weights. It is not money."""
    risk_after: float | None = None
    rule: str | None = None
    """The changes in plain words."""

    @computed_field
    @property
    def shown_risk(self) -> str | None:
        """The risk after, rounded down so that one just below a target is shown below it."""
        risk = self.risk_after
        return None if risk is None else f"{math.floor(risk * 1000) / 1000:.1%}"


class Recourse(Route, frozen=True):
    """The best route to a target risk or, when none was found, the one that comes closest.

    A row that cannot be trusted has only its id and a `problem`.
    """

    customer_id: str | None = None
    risk: float | None = None
    target: float
    found: bool = False
    """Whether `risk_after` is below the target."""
    proven: bool = False
    """Whether it is certain that no route is cheaper or, if none was found, that none exists."""
    alternatives: list[Route] = []
    """The next cheapest routes. None of them moves all the levers of an earlier one."""
    already_left: bool | None = False
    problem: str | None = None

    @property
    def routes(self) -> list[Route]:
        """The routes that change something, best first."""
        return [self, *self.alternatives] if self.changes else []

    @computed_field
    @property
    def verdict(self) -> str:
        """What the search came to, in a sentence or two."""
        goal = f"below {plain_number(round(self.target * 100, 6))}%"
        if self.problem:
            return f"This row cannot be trusted: {self.problem}."
        if self.found and not self.changes:
            return f"The risk is already {goal}."
        if self.found:
            unproven = f"A way to get {goal}, though it is not proven cheapest:"
            return f"The cheapest way to get {goal}:" if self.proven else unproven
        failure = (
            f"No allowed changes get the risk {goal}."
            if self.proven
            else f"The search stopped with no way to get {goal}, though there may be one."
        )
        return f"{failure} {'The closest:' if self.changes else 'None was found to lower it.'}"


def route_table(answers: Iterable[Recourse], id_header: str) -> pd.DataFrame:
    """Lay answers out with a row per route. `changes` holds JSON."""
    rows = (
        {
            id_header: answer.customer_id,
            **answer.model_dump(include={"risk", "found", "proven"}),
            "rank": rank,
            **route.model_dump(include={"cost", "risk_after", "rule"}),
            "changes": json.dumps(route.changes, ensure_ascii=False),
            **answer.model_dump(include={"already_left", "problem"}),
        }
        for answer in answers
        for rank, route in enumerate([answer, *answer.alternatives], start=1)
    )
    return pd.DataFrame(rows)
