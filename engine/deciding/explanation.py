"""Explains a prescription to staff in two or three sentences, with no language model.

The first sentence gives the pattern in the customer's own values, and the second the offer with
the kind of evidence behind its figure. A third owns up when the offer does not answer the pattern.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...catalog import Playbook, RiskDrop
from ...catalog.spelling import join_words, percent
from ..tables import Customers, distinct_rows
from .decision import NO_OFFER, Decision
from .restrictions import FREE, HELD_BACK, HeldBack
from .simulation import EVIDENCE_KINDS, MEASURED, Evidence

_REMEMBERED = 1 << 16
_TEXT = pa.large_string()

_EFFECTS: dict[Evidence, str] = {
    "modelled": "the model links this to",
    "assumed": "the playbook assumes",
    "measured": "past campaigns point to",
}
_HELD_BACK: dict[HeldBack, str] = {
    "left": "they have already left",
    "opted_out": "they have opted out of contact",
    "control": "they are in a campaign's control group",
    "accepted": "they have lately accepted an offer",
    "status_unknown": "it is not known whether they have left",
}


class Explainer:
    """Writes explanations for one playbook. Sentences recur, so each is worded once."""

    def __init__(self, playbook: Playbook) -> None:
        self._playbook = playbook
        self._answers = np.array(
            [
                [action.family in reason.answered_by for reason in playbook.reasons]
                for action in playbook.actions
            ]
        )
        remember = lru_cache(_REMEMBERED)
        self._pattern, self._advice = remember(self._word_pattern), remember(self._word_advice)

    def __call__(
        self, customers: Customers, reasons: NDArray[np.int16], decision: Decision
    ) -> pa.Array:
        """Give each customer's explanation."""
        rows = [(reasons == reason).nonzero()[0] for reason in np.bincount(reasons).nonzero()[0]]
        patterns = [_each(self._pattern, *self._facts(customers, reasons, some)) for some in rows]
        first = pa.concat_arrays(patterns or [pa.array([], _TEXT)])
        first = first.take(np.argsort(np.concatenate(rows or [reasons]), kind="stable"))
        rest = _each(self._advice, *self._outlook(reasons, decision))
        return pc.call_function("binary_join_element_wise", [first, rest, pa.scalar(" ", _TEXT)])

    def one(self, customer: Customers, reasons: NDArray[np.int16], decision: Decision) -> str:
        """Give the same for a single customer, without the cost of tables."""
        facts, outlook = self._facts(customer, reasons, slice(1)), self._outlook(reasons, decision)
        first = self._pattern(*(each.item() for each in facts))
        return f"{first} {self._advice(*(each.item() for each in outlook))}"

    def _facts(
        self, customers: Customers, reasons: NDArray[np.int16], rows: Any
    ) -> list[NDArray[Any]]:
        """Give the arguments of `_word_pattern`, for some rows that share a reason."""
        quoted = self._playbook.reasons[reasons[rows][0]].quoted
        return [reasons[rows], *(customers[name][rows] for name in quoted)]

    def _outlook(self, reasons: NDArray[np.int16], decision: Decision) -> list[NDArray[Any]]:
        """Give the arguments of `_word_advice`."""
        risk, drop = decision.simulation.risk, decision.chosen(decision.simulation.risk_drop)
        return [
            decision.is_best,
            decision.held_back,
            reasons,
            decision.action,
            decision.evidence,
            decision.best_of(self._answers.take(reasons, axis=1)),
            risk.round(2),
            (risk - drop).round(2),
            drop > 0,
            decision.open.max(axis=0),
            risk < self._threshold,
        ]

    @property
    def _threshold(self) -> float:
        policy = self._playbook.policy
        return policy.threshold if isinstance(policy, RiskDrop) else 0

    def _word_pattern(self, position: int, *values: float) -> str:
        reason, subject = self._playbook.reasons[position], f"This {self._playbook.noun}"
        columns = map(self._playbook.column, reason.quoted)
        quoted = zip(columns, values, strict=True)
        facts = _join_facts(
            [column.state(value) for column, value in quoted if column.known(value)]
        )
        if reason.when:
            return f"{subject} {facts}, a pattern that suggests {reason.title}."
        if facts:
            return f"{subject} {facts}; none of the known patterns for leaving applies."
        return f"{subject} fits none of the known patterns for leaving."

    def _word_advice(
        self,
        is_best: bool,
        held_back: int,
        reason: int,
        action: int,
        evidence: int,
        answer: int,
        risk: float,
        after: float,
        helps: bool,
        any_open: bool,
        below_threshold: bool,
    ) -> str:
        if action == NO_OFFER and held_back != FREE:
            why = _HELD_BACK[HELD_BACK[held_back]]
            return f"Their risk of leaving is {percent(risk)}, but {why}, so nothing is sent."
        if action == NO_OFFER:
            why = self._word_refusal(any_open, below_threshold)
            return f"Their risk of leaving is {percent(risk)}, {why}."
        fall = f"a fall in their risk of leaving from {percent(risk)} to {percent(after)}"
        if risk == after:
            fall = f"a slight fall in their risk of leaving, now {percent(risk)}"
        label, effect = self._playbook.actions[action].label, _EFFECTS[EVIDENCE_KINDS[evidence]]
        if not helps:
            effect = effect if evidence == MEASURED else "the model sees"
            fall = f"no fall in their risk of leaving, {percent(risk)}"
        mismatch = self._word_mismatch(reason, action, answer, is_best)
        return f"Offer {label}: {effect} {fall}.{mismatch}"

    def _word_refusal(self, any_open: bool, below_threshold: bool) -> str:
        if below_threshold:
            return f"below the {percent(self._threshold)} at which an offer is made"
        if not any_open:
            return "and no offer is open to them"
        if isinstance(self._playbook.policy, RiskDrop):
            return "and the model sees no offer that would lower it"
        return "and no offer is expected to earn back its cost"

    def _word_mismatch(self, position: int, action: int, answer: int, is_best: bool) -> str:
        reason = self._playbook.reasons[position]
        if not reason.when or self._answers[action, position]:
            return ""
        gap = f" That does not address {reason.concern or reason.title}"
        if answer == NO_OFFER:
            return f"{gap}, but it is the strongest offer for its cost." if is_best else f"{gap}."
        return f"{gap}, so if that comes up, turn to {self._playbook.actions[answer].label}."


def _each(word: Callable[..., str], *columns: NDArray[Any]) -> pa.Array:
    """Word every row, calling `word` once for each distinct one."""
    whose, examples = distinct_rows(columns)
    return pa.array(map(word, *(column[examples].tolist() for column in columns)), _TEXT).take(
        whose
    )


def _join_facts(facts: list[str]) -> str:
    """Join what is true of a customer, folding "has no A" and "has no B" into "has no A or B"."""
    lacked = [fact.removeprefix("has no ") for fact in facts if fact.startswith("has no ")]
    others = [fact for fact in facts if not fact.startswith("has no ")]
    return join_words([*others, f"has no {join_words(lacked, 'or')}"] if lacked else others)
