"""The paper's stage 3-b: a model words the explanation, which is checked before anyone reads it."""

from langchain_core.messages import AIMessage, BaseMessage

from ...catalog import Playbook
from ...catalog.spelling import percent
from ...engine import Prescription
from ...engine.deciding import EVIDENCE, word_effect
from ...prompts import Prompt, load_prompt
from ..guard import About, Evidence, Guard, Rejection, figures_of_a_drop
from ..models.client import ModelClient
from ..models.failures import ProviderError
from ..models.replies import Reply
from ..variables import Profile, offer_in_words, profile_in_words, reason_in_words

_LONGEST_DRAFT = 1_200
_MOST_BREAKS = 4


class Writer:
    """Has a model reword prescriptions: one draft, at most one repair, then the built-in words."""

    def __init__(
        self, playbook: Playbook, client: ModelClient, prompt: Prompt, guard: Guard
    ) -> None:
        self._playbook, self._client, self._prompt = playbook, client, prompt
        self._repair, self._guard = load_prompt("repair"), guard

    def reword(self, prescription: Prescription, profile: Profile) -> Prescription:
        """Give the prescription with the best explanation that passes, and who wrote it."""
        messages, note = self.request(prescription, profile), None
        evidence = evidence_for(self._playbook, prescription, profile)
        for wording in ("model", "repaired"):
            try:
                reply = self._client.ask(messages, purpose="explanation")
            except ProviderError as error:
                note = (
                    f"{note} No repair arrived: {error}." if note else f"No draft arrived: {error}."
                )
                break
            rejection = self.review(reply, evidence)
            if rejection is None:
                text = " ".join(reply.text.split())
                update = {"explanation": text, "wording": wording, "wording_note": note}
                return prescription.model_copy(update=update)
            note = f"{note} The repair" if note else "The first draft"
            note += f" {rejection.cause}."
            if not rejection.problems:
                break
            faults = "\n".join(f"- {problem}" for problem in rejection.problems)
            repair = self._repair.messages({"problems": faults, "noun": self._playbook.noun})
            messages = [*messages, AIMessage(reply.text[:_LONGEST_DRAFT] or "(nothing)"), *repair]
        return prescription.model_copy(update={"wording": "replaced", "wording_note": note})

    def request(self, prescription: Prescription, profile: Profile) -> list[BaseMessage]:
        """Build the request for a first draft."""
        return self._prompt.messages(explain_variables(self._playbook, prescription, profile))

    def review(self, reply: Reply, evidence: Evidence) -> Rejection | None:
        """Give the reason that a draft may not be delivered, if there is one."""
        if reply.is_cut or len(reply.text) > _LONGEST_DRAFT:
            return Rejection("was cut short or too long", ["It was too long."])
        if reply.text.count("\n") > _MOST_BREAKS:
            return Rejection("was a list, not a few sentences", ["It was a list. Write sentences."])
        return self._guard.review(reply.text, evidence)


def evidence_for(playbook: Playbook, prescription: Prescription, profile: Profile) -> Evidence:
    """Give all that an explanation may rest on: its own offer, and others to compare it with."""
    risk, known = prescription.risk or 0, explain_variables(playbook, prescription, profile)
    offers = sorted(prescription.leading_offers, key=lambda each: each != prescription.offer)
    lines = [known["profile"], f"Risk of leaving: {known['risk']}", f"Pattern: {known['reason']}"]
    for offer in offers:
        role = "The offer to make" if offer == prescription.offer else "Also open"
        effect = word_effect(risk, offer.risk_drop, offer.evidence)
        lines.append(f"{role}: {offer_in_words(playbook, offer.action)} If accepted: {effect}.")
    computed = [risk, *(x for each in offers for x in figures_of_a_drop(risk, each.risk_drop))]
    about = About(profile, [each.action for each in offers], computed)
    return Evidence([about], "\n".join([*lines, known["fit"]]))


def explain_variables(
    playbook: Playbook, prescription: Prescription, profile: Profile
) -> dict[str, str]:
    """Give all that a writer or a judge is told about a prescription that makes an offer."""
    offer, reason = prescription.offer, playbook.reason(prescription.reason or "")
    assert offer is not None
    if playbook.action(offer.action).family in reason.answered_by:
        fit = "The offer answers the pattern."
    else:
        gap = f"does not address {reason.concern or reason.title}, but " if reason.when else ""
        merit = (
            "the strongest one for its cost" if prescription.has_best_offer else "the one chosen"
        )
        fit = f"The offer {gap}is {merit}."
    return {
        "noun": playbook.noun,
        "profile": profile_in_words(playbook, profile),
        "risk": percent(prescription.risk or 0),
        "reason": reason_in_words(playbook, reason.id, prescription.conditions),
        "offer": offer_in_words(playbook, offer.action),
        "evidence": f"{offer.evidence} ({EVIDENCE[offer.evidence]})",
        "fit": fit,
    }


def figures(prescription: Prescription) -> dict[str, float]:
    """Give the computed numbers that an explanation may quote."""
    offer = prescription.offer
    return {"risk": prescription.risk or 0, "risk_drop": offer.risk_drop if offer else 0}
