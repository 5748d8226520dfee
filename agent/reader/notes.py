"""Reads words that are all about one person: what they report, and what they ask."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from ...catalog import Action, CarreError, Playbook
from ...engine.deciding import read_concern
from ...engine.desk import Call
from .arguments import arguments
from .classifier import examples
from .questions import REMARK, Question, questions_in
from .refusals import refusal
from .reports import Report, read_report
from .slots import ID_WORD, Item, Offered, SlotFinder

Step = dict[str, Any]
"""A tool's `name` and `args`. With no `customer_id`, it is about whoever is in hand."""

SURE = 0.6

_NO_REASON = 0.005
_WITHOUT_AN_OFFER = ("left", "no_answer", "opted_out", "opted_in")
_BEFORE_A_REASON = re.compile(r"(?i)(?<=[,;.!?])\s+|\s+(?:because|bc|b/c|cos|cuz|-)\s+")


class Reading(NamedTuple):
    """What is to be done about a message, and anything to say of it."""

    steps: list[Step]
    reply: str | None = None


def step(name: str, **given: Any) -> Step:
    """Make a step, without the arguments that are empty."""
    return {"name": name, "args": {key: value for key, value in given.items() if value}}


class NoteReader:
    """Reads texts whose ids are blanked out, with one playbook's words."""

    def __init__(self, playbook: Playbook, tools: Collection[str]) -> None:
        self._playbook, self._tools = playbook, tools
        self._slots = SlotFinder(playbook, _everyday_words())

    def read(self, text: str, call: Call, *, is_new: bool = False) -> Reading:
        """Give the steps for a text about the person in hand, or about one who `is_new`."""
        items = self._slots(text)
        report = read_report(self._slots.shape(items))
        outcomes = _answer_to_a_question(items, call) or [*self._outcomes(items, report)]
        news, questions = self._news(text, report), questions_in(text, self._slots, call.last)
        asked = [each for each in questions if each.intent in self._tools]
        if report.odds["question"] > SURE:
            news = (
                {}
                if asked and asked[0].intent != "recommend_offers" and len(questions) == 1
                else news
            )
        elif outcomes or "concern" in news:
            # A note about a caller often reads a little like a question too.
            asked = [each for each in asked if each.text != text or "?" in text]

        said = {each["args"]["outcome"] for each in outcomes}
        steps = [step("take_back")] if report.says("undo") else []
        if said - {"declined"}:
            # The call is won or lost, so nothing more is offered.
            steps += [step("recommend_offers", **news)] if "concern" in news else []
            steps += outcomes
        else:
            steps += outcomes
            wants_another = report.says("next_offer") and not said
            wants_offers = any(each.intent == "recommend_offers" for each in asked)
            is_introduced = is_new and questions[0].intent == REMARK
            if news or said or wants_another or wants_offers or is_introduced:
                steps.append(step("recommend_offers", **news, another=wants_another))
        offer = None if is_new else call.offer
        steps += [self._ask(each, offer) for each in asked if each.intent != "recommend_offers"]
        return Reading(steps, None if steps else refusal(questions[0].intent, self._playbook))

    def report(self, text: str) -> Report:
        """Say what a text reports."""
        return read_report(self._slots.shape(self._slots(text)))

    def outcomes(self, text: str) -> list[Step]:
        """Give the steps for a text's outcomes alone."""
        return [*self._outcomes(self._slots(text), self.report(text))]

    def _outcomes(self, items: list[Item], report: Report) -> Iterator[Step]:
        for outcome in ("declined", "accepted"):
            if report.says(outcome):
                # An offer in words that the playbook lacks may not be the one on screen.
                yield step("record_outcome", outcome=outcome, unclear=report.says("unknown_offer"))
            named = (items[at] for at, answer in report.answers.items() if answer == outcome)
            yield from _answers([*map(self._slots.actions_in, named)], outcome)
        yield from (step("record_outcome", outcome=x) for x in _WITHOUT_AN_OFFER if report.says(x))

    def _news(self, text: str, report: Report) -> dict[str, Any]:
        """Give what a note says of why they are calling."""
        news: dict[str, Any] = {"asked_to_leave": True} if report.says("leaving") else {}
        is_answer = bool(report.answers) or any(map(report.says, ("accepted", "declined")))
        # The name of an offer that was answered or asked about is no complaint about its subject.
        is_doubtful = (is_answer or report.odds["question"] > SURE) and not report.says("reason")
        if is_doubtful and report.odds["reason"] < _NO_REASON:
            return news
        words = self._reason_in(text).replace(ID_WORD, "").strip(" ,")
        if not self._playbook.concerns:
            return news | ({"concern": words} if report.says("reason") else {})
        # With no embedding model, staff can still set the concern by hand.
        with suppress(CarreError):
            if concern := read_concern(self._playbook, words, only_if_plain=is_doubtful):
                news["concern"] = concern.id
        return news

    def _reason_in(self, text: str) -> str:
        """Leave out clauses that only say that they want to leave, which would blur the rest."""
        clauses = _BEFORE_A_REASON.split(text)
        reports = map(self.report, clauses if len(clauses) > 1 else ())
        pairs = zip(clauses, reports, strict=False)
        return (
            " ".join(x for x, said in pairs if said.says("reason") or not said.says("leaving"))
            or text
        )

    def _ask(self, question: Question, offer: str | None) -> Step:
        if question.intent == "simulate" and any(map(self._slots.is_detail, question.items)):
            offer = None
        return step(question.intent, **arguments(question, self._playbook, offer))


def _answers(named: list[tuple[Action, ...]], outcome: str) -> Iterator[Step]:
    """Give a step for each offer that got one answer. "The contract" names a family of them."""
    exact = {actions[0].id for actions in named if len(actions) == 1}
    done = set()
    for actions in named:
        ids = {action.id for action in actions}
        if len(ids) == 1 and not ids & done:
            yield step("record_outcome", outcome=outcome, action=actions[0].id)
        elif not ids & (exact | done):
            wide = {"whole_family": True} if outcome == "declined" else {"unclear": True}
            yield step("record_outcome", outcome=outcome, action=actions[0].id, **wide)
        else:
            continue
        done |= ids


def _answer_to_a_question(items: list[Item], call: Call) -> list[Step]:
    """Read "the discount", after "which offer was accepted?"."""
    offers = [action for item in items if isinstance(item, Offered) for action in item.actions]
    asked = [each["args"]["outcome"] for each in call.waiting if each["name"] == "record_outcome"]
    if call.customer_id and asked and len(offers) == 1 and len(items) <= 3:
        return [step("record_outcome", outcome=asked[0], action=offers[0].id)]
    return []


@cache
def _everyday_words() -> frozenset[str]:
    files = ("requests.tsv", "reports.tsv")
    return frozenset(word for name in files for _, words in examples(name) for word in words)
