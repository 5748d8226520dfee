"""What each tool answers: a few lines for a model to read, and the same facts as JSON."""

from typing import Any, Literal

from langchain_core.runnables import ensure_config

from ..catalog import NO_ACTION, CarreError
from ..catalog.spelling import join_words, percent
from ..engine import Prescription
from ..engine.deciding import EVIDENCE, ROUTE_CAVEAT, Line, word_effect, word_offer, word_route
from ..engine.desk import Desk
from ..engine.ledger import Entry
from ..engine.tables import Record
from .answer import Answer

Values = dict[str, Any]

_ALWAYS_GIVEN = {"customer_id", "already_left", "held_back", "campaign", "warnings"}
_WITHOUT_AN_OFFER = {
    "left": "left",
    "no_answer": "did not answer",
    "opted_out": "opted out of contact",
    "opted_in": "allowed contact again",
}
_NO_ANSWER = "No offer that is open to them answers what they said."


def get_customer(desk: Desk, customer_id: str) -> Answer:
    """Look up one {noun}: their profile, their risk of leaving and their offer history."""
    record, prescription = _advise(desk, customer_id)
    profile, column = desk.advisor.profile(record), desk.playbook.column
    facts = [f"{column(name).title}: {column(name).word(value)}" for name, value in profile.items()]
    about = prescription.model_dump(include={"risk"})
    history = desk.outcomes(prescription.customer_id or "")
    past = (f"On {entry.at:%Y-%m-%d} they {_outcome(desk, entry)}." for entry in history)
    about |= {"profile": profile, "history": [entry.model_dump(mode="json") for entry in history]}
    return _about(desk, prescription, **about).add("; ".join(facts), *past)


def diagnose(desk: Desk, customer_id: str) -> Answer:
    """Say why one {noun} might leave: the rule that holds, and what drives their risk."""
    record, prescription = _advise(desk, customer_id)
    diagnosis = desk.advisor.diagnose(record)
    drivers = (
        f"{driver.label} {driver.value} ({'raises' if driver.log_odds > 0 else 'lowers'} it)"
        for driver in diagnosis.drivers
    )
    answer = _about(desk, prescription, **diagnosis.model_dump(mode="json"))
    _add_reason(answer, desk, prescription)
    return answer.add(
        f"Main drivers of the risk: {'; '.join(drivers)}.", "These are patterns, not proven causes."
    )


def search_offers(
    desk: Desk, query: str | None = None, customer_id: str | None = None, k: int = 3
) -> Answer:
    """Search the approved offers by meaning, for a complaint or a topic, for one {noun}, or both.

    With the {noun}, only offers that they are eligible for are found. No other offers exist.
    """
    index, among = desk.advisor.index, None
    if customer_id:
        record, prescription = _advise(desk, customer_id, candidates="all")
        among = [offer.action for offer in prescription.offers]
        query = query or desk.advisor.query(record)
    if not query:
        raise CarreError("Give a query, a customer_id, or both.")
    found = index.nearest(query, k, among=among)
    offers = [
        {"action": action.id, "label": action.label, "similarity": score} for action, score in found
    ]
    heading = "Nearest offers, which may not answer the query:" if found else "No offer is open."
    answer = Answer(offers=offers).add(Line(text=heading, kind="heading"))
    for action, _ in found:
        rule = " and ".join(map(str, action.eligible)) or "always"
        about = f"{action.suits or ''} Eligible when: {rule}."
        answer.for_model(f"{action.label} [{action.id}]. {about}")
        answer.for_staff(f"{action.label}. {about}")
    return answer


def simulate(
    desk: Desk, customer_id: str, action: str | None = None, changes: Values | None = None
) -> Answer:
    """Say what an offer, some changes to their profile, or both would do to one {noun}'s risk."""
    changes = _given(changes)
    if not action and not changes:
        raise CarreError("What would change? Name an offer, or a field and its new value.")
    record, prescription = _advise(desk, customer_id)
    result, column = desk.advisor.what_if(record, changes, action=action), desk.playbook.column
    made = [
        f"{column(name).title} {column(name).word(new)}" for name, new in result.changes.items()
    ]
    labels = [desk.playbook.action(each).label for each in result.actions]
    what = ", ".join(made or labels) or "no change, as the profile is already so"
    return _about(desk, prescription, **result.model_dump(mode="json")).add(
        f"With {what}: {word_effect(result.risk, result.risk_drop, result.evidence)}.",
        f"{result.evidence.capitalize()} means {EVIDENCE[result.evidence]}.",
        *(
            f"They are not eligible for {label}, so do not offer it."
            for each, label in zip(result.actions, labels, strict=True)
            if each in result.ineligible
        ),
        f"No approved offer makes the change to {join_words(result.unapproved)}."
        if result.unapproved
        else None,
    )


def recommend_offers(
    desk: Desk, customer_id: str, declined: list[str] | None = None, concern: str | None = None
) -> Answer:
    """Rank the offers that are open to one {noun}, with the reason and words to say for the first.

    Use it when they want to leave, complain, or turn an offer down. It records nothing.
    """
    family = desk.family_for(concern) if concern else None
    best, pitched = desk.pitch(customer_id, declined or (), family=family)
    _require_trusted(best)
    pitched = pitched.model_copy(update={"offers": pitched.leading_offers})
    facts = best.model_dump(mode="json", include={"risk", "reason", "action"})
    facts |= pitched.model_dump(mode="json", include={"offers", "script"})
    answer = _about(desk, best, **facts)
    _add_reason(answer, desk, best)
    if concern and pitched.offer:
        answers = desk.playbook.action(pitched.action).family == family
        answer.add("The first offer answers what they said." if answers else _NO_ANSWER)
    elif best.action == NO_ACTION:
        answer.add(_verdict(desk, best))
    else:
        answer.for_model(_verdict(desk, best))
    for rank, offer in enumerate(pitched.offers, start=1):
        answer.for_model(f"{rank}. {word_offer(desk.playbook, offer, best.risk or 0)}")
    if first := pitched.offer:
        effect = word_effect(best.risk or 0, first.risk_drop, first.evidence)
        answer.for_staff(f"Offer {first.label}: {effect}.")
    answer.add(_say(pitched))
    if others := [offer.label for offer in pitched.offers[1:]]:
        answer.for_staff(f"Also open: {join_words(others)}.")
    return answer


def explain_offer(
    desk: Desk, customer_id: str, action: str | None = None, declined: list[str] | None = None
) -> Answer:
    """Give one {noun}'s reason, why an offer suits them, and words to say to them.

    It explains the best offer unless an action is named. Only the words to say are for the {noun}.
    """
    best, explained = desk.pitch(customer_id, declined or ())
    _require_trusted(best)
    open_ = {NO_ACTION, *(offer.action for offer in explained.offers)}
    if action:
        explained = desk.advise(customer_id, declined or (), action=action)
    is_closed = explained.action not in open_
    explained = explained.model_copy(update={"offers": explained.leading_offers})
    hidden = {"customer_id", "model_reason", "wording_note"}
    answer = _about(desk, best, **explained.model_dump(mode="json", exclude=hidden))
    _add_reason(answer, desk, best)
    return answer.add(
        "They have already answered this offer." if is_closed else None,
        None if explained.action == best.action != NO_ACTION else _verdict(desk, best),
        f"Explanation: {explained.explanation}",
        _say(explained),
    )


def find_path(desk: Desk, customer_id: str, target: float = 0.5, alternatives: int = 2) -> Answer:
    """Find the cheapest changes that would bring one {noun}'s risk below a target.

    It answers "what would it take to keep them?". The changes are not approved offers.
    """
    record, prescription = _advise(desk, customer_id)
    recourse = desk.advisor.find_path(record, target, alternatives=alternatives)
    routes = enumerate(recourse.routes, start=1)
    return _about(desk, prescription, **recourse.model_dump(mode="json")).add(
        recourse.verdict,
        *(f"{rank}. {word_route(route)}" for rank, route in routes),
        ROUTE_CAVEAT if recourse.routes else None,
        "Give a lower target to see routes." if recourse.found and not recourse.routes else None,
    )


def record_outcome(
    desk: Desk,
    customer_id: str,
    outcome: Literal["accepted", "declined"],
    action: str | None = None,
    whole_family: bool | None = None,
) -> Answer:
    """Write to the ledger that one {noun} accepted or declined an offer.

    Call it only when staff report an acceptance, or ask for an outcome to be recorded.
    """
    if not action:
        open_ = [
            offer.label for offer in _advise(desk, customer_id, candidates="all")[1].leading_offers
        ]
        raise CarreError(
            f"Nothing is recorded yet. Which offer was {outcome}: {join_words(open_, 'or')}?"
        )
    staff = ensure_config().get("configurable", {}).get("staff", "unknown")
    entry = desk.record(customer_id, action, outcome, staff=staff, whole_family=bool(whole_family))
    receipt = "Recorded as a crossover" if entry.crossover else "Recorded"
    said = f"{receipt}: {entry.customer_id} {_outcome(desk, entry)}."
    return Answer(**entry.model_dump(mode="json")).add(Line(text=said, kind="heading"))


def list_at_risk(
    desk: Desk,
    n: int = 10,
    order: Literal["risk", "score"] | None = None,
    reason: str | None = None,
    action: str | None = None,
    where: Values | None = None,
) -> Answer:
    """List whom to call next, with each one's best offer. Those who have left are never listed."""
    listed, matching = desk.call_list(
        n, order or "risk", reason=reason, action=action, where=_given(where)
    )
    lines = [
        f"{row['customer_id']}: risk {percent(row['risk'])}, "
        f"{desk.playbook.reason(row['reason']).title}; {_listed_offer(desk, row['action'])}"
        for row in listed
    ]
    filters = [
        f"{desk.playbook.find_column(name).title} {value}" for name, value in _given(where).items()
    ]
    narrowed = f" with {join_words(filters)}" if filters else "" if reason or action else " in all"
    among = f"{matching:,} current {desk.playbook.noun}s{narrowed}"
    heading = f"{len(listed)} of {among}, by {order or 'risk'}:"
    return Answer(customers=listed, matching=matching).add(
        Line(text=heading, kind="heading"), *lines
    )


def _advise(desk: Desk, customer_id: str, **options: Any) -> tuple[Record, Prescription]:
    prescription = desk.advise(customer_id, **options)
    _require_trusted(prescription)
    return desk.find(customer_id)[1], prescription


def _require_trusted(prescription: Prescription) -> None:
    if prescription.problem:
        raise CarreError(f"This row cannot be trusted: {prescription.problem}.")


def _outcome(desk: Desk, entry: Entry) -> str:
    if entry.action is None:
        return _WITHOUT_AN_OFFER[entry.outcome]
    label = next((a.label for a in desk.playbook.actions if a.id == entry.action), entry.action)
    if entry.whole_family:
        label = (
            f"every offer like {label}" if entry.family is None else f"every {entry.family} offer"
        )
    return f"{entry.outcome} {label}"


def _listed_offer(desk: Desk, action_id: str) -> str:
    return (
        "no offer" if action_id == NO_ACTION else f"offer {desk.playbook.action(action_id).label}"
    )


def _given(values: Values | None) -> Values:
    """Models often send every key of a schema, with null for those that they do not mean."""
    return {name: value for name, value in (values or {}).items() if value is not None}


def _about(desk: Desk, prescription: Prescription, /, **facts: Any) -> Answer:
    """Start an answer with whom it is about, and whatever staff must know of them."""
    who = f"{desk.playbook.noun.capitalize()} {prescription.customer_id}"
    heading = f"{who}: {percent(prescription.risk or 0)} risk of leaving."
    known = prescription.model_dump(mode="json", include=_ALWAYS_GIVEN)
    return Answer(**facts | known).add(
        Line(text=heading, kind="heading"),
        *(Line(text=each, kind="warning") for each in prescription.warnings),
    )


def _add_reason(answer: Answer, desk: Desk, prescription: Prescription) -> None:
    reason = desk.playbook.reason(prescription.reason or "")
    held = "; ".join(prescription.conditions) or "no other rule holds"
    answer.for_model(f"Reason: {reason.id} ({reason.title}), as {held}.")
    answer.for_staff(f"Reason: {reason.title}, as {held}.")


def _say(prescription: Prescription) -> Line | None:
    return Line(text=f"Say: {prescription.script}", kind="say") if prescription.script else None


def _verdict(desk: Desk, prescription: Prescription) -> str:
    if prescription.action != NO_ACTION:
        return f"The best offer is {desk.playbook.action(prescription.action).label}."
    if prescription.offers and prescription.held_back:
        return "Nothing may be sent to them. Use an offer only if they ask to leave."
    if prescription.offers:
        return "No offer is worth making unprompted. Use one only if they ask to leave."
    return "No offer is open to them."
