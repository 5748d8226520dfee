"""Plans a campaign."""

import math
import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...catalog import NO_ACTION, CarreError, NetValue, Playbook
from ...catalog.playbook import ROW_NUMBER
from ..advisor import Advisor
from ..deciding import EVIDENCE_KINDS, Simulation, labels_at
from ..risk import Floats
from ..tables import Book, Directory, code_frame, select
from .assignment import ARMS, CONTROL, Assignment, fixed_shares
from .audience import audience_of
from .hedging import DRAWS, Doubt, hedged
from .keeping import earlier_effects, kept_for_later
from .outlook import BudgetPoint, PlanSummary, budget_curve, summarise_plan
from .problem import Problem, pick, with_nothing
from .results import campaign_name

if TYPE_CHECKING:
    from ..ledger import Ledger

MOST_CELLS = 60_000_000
"""The most customers times actions in one plan."""
MOST_CAPS = 30

# Kept back from the budget, so that no order of adding the costs up can come out above it.
_ROUNDING = 1e-10
_HOLDOUT = 0.1
_BLOCK_ROWS = 50_000


@dataclass(frozen=True)
class Plan:
    """A campaign that has been drawn, but not started."""

    table: pd.DataFrame
    """A row for every customer."""
    summary: PlanSummary
    problem: Problem

    @cached_property
    def curve(self) -> list[BudgetPoint]:
        """The expected net value at other budgets, beside that of calling the riskiest first."""
        return budget_curve(self.problem, self.table["risk"].to_numpy())


def plan_campaign(
    advisor: Advisor,
    frame: pd.DataFrame,
    budget: float = math.inf,
    *,
    contacts: int | None = None,
    caps: Mapping[str, int] | None = None,
    do_not_contact: Collection[str] = (),
    ledger: "Ledger | None" = None,
    holdout: float | None = None,
    explore: float | None = None,
    seed: int | None = None,
) -> Plan:
    """Choose at most one offer a customer, for the greatest expected net value within limits.

    Args:
        advisor: With a playbook that has values and prices.
        frame: Customers.
        budget: The most expected spend.
        contacts: The most offers to make.
        caps: The most offers of some actions, by id.
        do_not_contact: Ids to leave out, besides the ledger's list.
        ledger: Its recent outcomes and running campaigns are respected. Nothing is written.
        holdout: The share of the chosen customers who get no offer, as a control group. By
            default it is at least 0.04, and up to 0.4 in a small campaign.
        explore: A fixed share who get another offer, while the rest follow the advisor's figures.
            By default the plan hedges across what is not known, and explores where that pays.
        seed: Settles the draw. By default it is new, so that each campaign holds out others.
    """
    playbook = advisor.playbook
    _check(playbook, len(frame), budget, holdout or 0, explore or 0)
    if isinstance(do_not_contact, str | pd.DataFrame):
        raise CarreError("Give do_not_contact as a list of ids, or as one column of a table.")
    limits, capped = _limits(playbook, budget, contacts, caps or {})
    seed = secrets.randbelow(10**9) if seed is None else seed
    book, directory = code_frame(frame, playbook), Directory(frame, playbook)
    audience = audience_of(directory, book, playbook, do_not_contact, ledger)
    outcomes = advisor.simulation(book)

    is_open = outcomes.eligible & ~audience.closed & (audience.why < 0)
    ids = [action.id for action in playbook.actions]
    score, cost = np.zeros((2, book.size, len(ids) + 1))
    score[:, 1:] = np.where(is_open, outcomes.score, -np.inf).T
    cost[:, 1:] = np.where(is_open, outcomes.cost, 0).T
    problem = Problem(score, cost, limits, capped)
    if explore is None:
        design = hedged(problem, _doubt(advisor, book, outcomes, score), holdout)
    else:
        design = fixed_shares(
            problem, min(_HOLDOUT, (1 - explore) / 2) if holdout is None else holdout, explore
        )
    drawn = Assignment.draw(problem, design, seed)

    def by_row(values: Any, otherwise: float) -> Any:
        filled = np.full(book.size, otherwise)
        filled[drawn.rows] = values
        return filled

    arms, choices = by_row(drawn.arms, -1), drawn.choices
    audience.leave_out(arms == CONTROL, "held out as control")
    audience.leave_out(np.count_nonzero(is_open, axis=0) == 0, "no offer is open")
    audience.leave_out(score.argmax(axis=1) == 0, "no offer is expected to earn back its cost")
    audience.leave_out(arms < 0, "others earn more within the limits")
    chances, whose = drawn.in_json(ids)
    actions = labels_at([NO_ACTION, *ids], choices)
    sets = pd.Series(pd.Categorical.from_codes(whose, pd.Index(chances, dtype="str")))
    name = campaign_name(directory.ids.iloc[drawn.rows], pd.Series(actions[drawn.rows]), seed, sets)
    evidence = np.where(choices > 0, pick(outcomes.evidence.T, choices - 1), -1)
    columns = {
        playbook.id: directory.ids.array,
        "action": actions,
        "cost": pick(cost, choices),
        "score": pick(score, choices),
        "evidence": labels_at(EVIDENCE_KINDS, evidence),
        "risk": np.where(book.trusted, outcomes.risk, np.nan),
        "arm": labels_at(ARMS, arms),
        "probability": by_row(drawn.probability, np.nan),
        "left_out": labels_at(audience.reasons, audience.why),
        "chances": labels_at(chances, by_row(whose, -1)),
        "campaign": labels_at([name], np.zeros(book.size, np.int8)),
        "seed": seed,
        "business": labels_at([playbook.business], np.zeros(book.size, np.int8)),
    }
    columns |= kept_for_later(playbook, book.customers, drawn)
    table = pd.DataFrame(columns, index=frame.index, copy=False)
    summary = summarise_plan(table, advisor, book.customers, problem, drawn, audience.strangers)
    return Plan(table, summary, problem)


def _doubt(advisor: Advisor, book: Book, outcomes: Simulation, score: Floats) -> Doubt:
    """Say what is believed of every offer for everyone, also beyond where it was measured."""
    playbook, learned, customers = advisor.playbook, advisor.learned, book.customers
    beliefs = learned.beliefs(playbook, [action.id for action in playbook.actions])
    worth = np.nan_to_num(
        np.broadcast_to(require_money(playbook).customer_value.of(customers), book.size)
    )
    earlier = shown = outcomes.effects(advisor.simulator.acceptance)
    mean = score
    if learned.pooled:
        earlier, respond = (
            earlier_effects(advisor, book)[1],
            beliefs.response.compile(playbook.inputs),
        )
        blocks = (slice(at, at + _BLOCK_ROWS) for at in range(0, book.size, _BLOCK_ROWS))
        believed = np.vstack([respond(select(customers, x), earlier.T[x]) for x in blocks])
        mean = score + with_nothing(
            (believed.clip(max=outcomes.risk[:, None]) - shown.T) * worth[:, None]
        )
    mean = mean - with_nothing(beliefs.caution * earlier.T * worth[:, None])
    shifts, scales = map(
        with_nothing, beliefs.deviations(DRAWS, np.random.default_rng(len(learned.campaigns)))
    )
    return Doubt(mean, worth, with_nothing(earlier.T * worth[:, None]), shifts, scales)


def require_money(playbook: Playbook) -> NetValue:
    """Give the playbook's policy, if it is one that a campaign can be planned by."""
    if not isinstance(playbook.policy, NetValue):
        raise CarreError(
            f"A campaign needs what each {playbook.noun} is worth, and what each offer costs. "
            "In the playbook, set the policy to net_value with a customer_value, give each action "
            "a price and an acceptance, and fit again."
        )
    return playbook.policy


def _check(playbook: Playbook, rows: int, budget: float, holdout: float, explore: float) -> None:
    require_money(playbook)
    if playbook.id == ROW_NUMBER:
        raise CarreError(
            "A campaign needs an id to find each row by later. Name one in the playbook."
        )
    if not rows:
        raise CarreError("The table has no rows.")
    if rows * len(playbook.actions) > MOST_CELLS:
        raise CarreError(f"Rows times actions may be up to {MOST_CELLS:,}. Plan a part at a time.")
    if not budget >= 0:
        raise CarreError(f"The budget must be 0 or more, not {budget}.")
    if not (holdout >= 0 and explore >= 0 and holdout + explore < 1):
        raise CarreError("Holdout and explore are shares, such as 0.1, that add up to less than 1.")


def _limits(
    playbook: Playbook, budget: float, contacts: int | None, caps: Mapping[str, int]
) -> tuple[Any, list[int]]:
    by_option = {playbook.position(name) + 1: cap for name, cap in caps.items()}
    if len(by_option) != len(caps) or len(caps) > MOST_CAPS:
        raise CarreError(f"Give each action one cap at most, and up to {MOST_CAPS} caps in all.")
    counts = [math.inf if contacts is None else contacts, *by_option.values()]
    if not all(count >= 0 for count in counts):
        raise CarreError("The contacts and the caps must be 0 or more.")
    return np.array([budget * (1 - _ROUNDING), *np.floor(counts)]), [*by_option]
