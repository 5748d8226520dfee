"""All that a model's words may rest on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from langchain_core.messages import ToolMessage

from ...catalog import NO_ACTION, Playbook
from ..variables import Profile, offer_in_words, profile_in_words

_FIGURES = ("risk", "modelled_risk", "risk_after", "risk_drop", "score", "cost")


@dataclass
class About:
    """What is known of one customer, as values that code can check."""

    profile: Profile
    offers: list[str] = field(default_factory=list)
    """Those that may be spoken of."""
    figures: list[float] = field(default_factory=list)


@dataclass
class Evidence:
    """The same facts twice: as values for code, and as text for a verifier."""

    people: list[About]
    text: str
    references: str = ""
    """Texts whose ids and ticket numbers may be repeated."""

    @classmethod
    def of(cls, results: Sequence[ToolMessage], playbook: Playbook, typed: str = "") -> Self:
        """Gather one turn's results, those of a host's own tools included."""
        people: dict[str, About] = {}
        for result in results:
            facts = result.artifact if isinstance(result.artifact, Mapping) else {}
            if "profile" in facts and "lines" in facts:
                _add(people.setdefault(facts["customer_id"], About(facts["profile"])), facts)
        parts: list[str] = [result.text for result in results]
        for who, about in people.items():
            parts.append(f"The profile of {who}:\n{profile_in_words(playbook, about.profile)}")
        offers = {action: None for about in people.values() for action in about.offers}
        parts += [f"The terms of {each}: {offer_in_words(playbook, each)}" for each in offers]
        text = "\n\n".join(parts) or "There is none."
        return cls([*people.values()], text, "\n".join([typed, *(each.text for each in results)]))


def figures_of_a_drop(risk: float, drop: float) -> list[float]:
    """Give the ways of putting one: in points, as the risk after, and as a share of the risk."""
    return [drop, risk - drop, drop / risk if risk else 0]


def _add(about: About, facts: Mapping[str, Any]) -> None:
    routes = [facts, *facts.get("offers", ()), *facts.get("alternatives", ())]
    about.figures += [
        each[name] for each in routes for name in _FIGURES if each.get(name) is not None
    ]
    about.figures += [x for x in facts.get("changes", {}).values() if not isinstance(x, str)]
    risk = facts.get("risk")
    drops = (each.get("risk_drop") for each in routes)
    for drop in (each for each in drops if risk is not None and each is not None):
        about.figures += figures_of_a_drop(risk or 0, drop)
    simulated = {*facts.get("actions", ())} - {NO_ACTION, *facts.get("ineligible", ())}
    about.offers += [*(each["action"] for each in facts.get("offers", ())), *sorted(simulated)]
