"""What each tool answers: a few lines for a model to read, and the same facts as JSON."""

from typing import Any, Literal

from ..catalog import NO_ACTION, CarreError
from ..catalog.spelling import join_words, percent
from ..engine import Prescription
from ..engine.deciding import (
    EVIDENCE,
    ROUTE_CAVEAT,
    Line,
    word_effect,
    word_offer,
    word_risk,
    word_route,
    word_what_if,
)
from ..engine.desk import Desk, concern_lines, word_outcome
from ..engine.ledger import OF_AN_OFFER, Outcome
from ..engine.tables import Record
from .answer import Answer
from .staff import staff_name

Values = dict[str, Any]

_ALWAYS_GIVEN = {"customer_id", "already_left", "held_back", "campaign", "warnings"}


def get_customer(desk: Desk, customer_id: str) -> Answer:
    """Look up one {noun}: their profile, their risk of leaving and their offer history."""
    record, prescription = _advise(desk, customer_id)
    profile, column = desk.advisor.profile(record), desk.playbook.column
    facts = [f"{column(name).title}: {column(name).word(value)}" for name, value in profile.items()]
    about = prescription.model_dump(include={"risk"})
    history = desk.outcomes(prescription.customer_id or "")
    past = (
        f"On {entry.at:%Y-%m-%d} they {word_outcome(desk.playbook, entry)}." for entry in history
    )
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
        f"With {what}: {word_what_if(desk.playbook, result)}.",
        None
        if result.unjudged
        else f"{result.evidence.capitalize()} means {EVIDENCE[result.evidence]}.",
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
    desk: Desk,
    customer_id: str,
    declined: list[str] | None = None,
    concern: str | None = None,
    asked_to_leave: bool | None = None,
    action: str | None = None,
) -> Answer:
    """Rank the offers that are open to one {noun}, with the reason and words to say for the first.

    Use it when they want to leave, complain, or turn an offer down. It records nothing.
    """
    stated = desk.concern_in(concern) if concern else None
    if desk.playbook.concerns:
        concern = stated and stated.id
    first = action and desk.playbook.action(action).id
    options = {"concern": concern, "asked_to_leave": bool(asked_to_leave), "first": first}
    best, spoken = desk.pitch(customer_id, declined or (), **options)
    _require_trusted(best)
    spoken = spoken.model_copy(update={"offers": spoken.leading_offers})
    facts = spoken.model_dump(
        mode="json", include={"risk", "modelled_risk", "reason", "offers", "script"}
    )
    facts |= {
        "action": best.action,
        "offer": spoken.offer and spoken.action,
        "concern": stated and stated.id,
    }
    answer = _about(desk, spoken, **facts)
    if stated:
        answer.add(*concern_lines(desk.playbook, stated, spoken))
        if stated.stop_selling:
            return answer
    _add_reason(answer, desk, best)
    if best.action == NO_ACTION and not (asked_to_leave and spoken.offer):
        answer.add(_verdict(desk, best.model_copy(update={"offers": spoken.offers})))
    for rank, offer in enumerate(spoken.offers, start=1):
        answer.for_model(f"{rank}. {word_offer(desk.playbook, offer, spoken.risk or 0)}")
    if offer := spoken.offer:
        effect = word_effect(spoken.risk or 0, offer.risk_drop, offer.evidence)
        answer.for_model(f"Speak of {offer.label} first.").for_staff(
            f"Offer {offer.label}: {effect}."
        )
    answer.add(_say(spoken))
    if others := [each.label for each in spoken.offers if each != offer]:
        answer.for_staff(f"Also open: {join_words(others)}.")
    return answer


def explain_offer(
    desk: Desk,
    customer_id: str,
    action: str | None = None,
    declined: list[str] | None = None,
    asked_to_leave: bool | None = None,
) -> Answer:
    """Give one {noun}'s reason, why an offer suits them, and words to say to them.

    It explains the best offer unless an action is named. Only the words to say are for the {noun}.
    """
    is_leaving = bool(asked_to_leave)
    best, explained = desk.pitch(customer_id, declined or (), asked_to_leave=is_leaving)
    _require_trusted(best)
    open_ = {NO_ACTION, *(offer.action for offer in explained.offers)}
    if action:
        explained = desk.advise(
            customer_id, declined or (), action=action, asked_to_leave=is_leaving
        )
    explained = explained.model_copy(update={"offers": explained.leading_offers})
    facts = explained.model_dump(mode="json", exclude={"model_reason", "wording_note"})
    facts |= {
        "offer": explained.action,
        "action": NO_ACTION if best.held_back else explained.action,
    }
    answer = _about(desk, explained, **facts)
    _add_reason(answer, desk, best)
    if explained.action not in open_:
        return answer.add(Line(text="That offer is closed: do not make it.", kind="warning"))
    is_as_sent = is_leaving or explained.action == best.action != NO_ACTION
    return answer.add(
        None if is_as_sent else _verdict(desk, best),
        f"Explanation: {explained.explanation}",
        _say(explained),
    )


def find_path(
    desk: Desk,
    customer_id: str,
    target: float = 0.5,
    alternatives: int = 2,
    declined: list[str] | None = None,
) -> Answer:
    """Find the cheapest changes that would bring one {noun}'s risk below a target.

    It answers "what would it take to keep them?". The changes are not approved offers.
    """
    prescription = _advise(desk, customer_id)[1]
    recourse = desk.find_path(customer_id, target, alternatives, declined or ())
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
    outcome: Outcome,
    action: str | None = None,
    whole_family: bool | None = None,
) -> Answer:
    """Write to the ledger what came of an offer to one {noun}, or of a call.

    Call it only when staff report an outcome.
    """
    if not action and outcome in OF_AN_OFFER:
        open_ = [
            offer.label for offer in _advise(desk, customer_id, candidates="all")[1].leading_offers
        ]
        raise CarreError(
            f"Nothing is recorded yet. Which offer was {outcome}: {join_words(open_, 'or')}?"
        )
    entry = desk.record(
        customer_id, action, outcome, staff=staff_name(), whole_family=bool(whole_family)
    )
    receipt = "Recorded as a crossover" if entry.crossover else "Recorded"
    said = f"{receipt}: {entry.customer_id} {word_outcome(desk.playbook, entry)}."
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
        + (f"; not before {row['rests_until'][:10]}" if row["rests_until"] else "")
        for row in listed
    ]
    filters = [
        f"{desk.playbook.find_column(name).title} "
        f"{join_words([*map(str, value)], 'or') if isinstance(value, list) else value}"
        for name, value in _given(where).items()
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
    heading = f"{who}: {word_risk(prescription)}."
    known = prescription.model_dump(mode="json", include=_ALWAYS_GIVEN)
    known["profile"] = desk.advisor.profile(desk.find(prescription.customer_id or "")[1])
    return Answer(**facts | known).add(
        Line(text=heading, kind="heading"),
        *(Line(text=each, kind="warning") for each in prescription.warnings),
    )


def _add_reason(answer: Answer, desk: Desk, prescription: Prescription) -> None:
    reason = desk.playbook.reason(prescription.reason or "")
    held = "; ".join(prescription.conditions) or "no other rule holds"
    answer.for_model(f"Reason: {reason.id} ({reason.title}), as {held}.")
    profile = desk.advisor.profile(desk.find(prescription.customer_id or "")[1])
    columns = [desk.playbook.column(each.column) for each in reason.when]
    values = {f"{column.title} {column.word(profile[column.name])}": None for column in columns}
    answer.for_staff(f"Reason: {reason.title}" + (f" ({', '.join(values)})." if values else "."))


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
