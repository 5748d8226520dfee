"""G-Eval: a model grades a text from 1 to 5, by a definition and steps."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from langchain_core.messages import BaseMessage

from ...agent import ModelClient
from ...agent.models.failures import ProviderError
from ...agent.models.replies import Reply
from ...prompts import Prompt
from ..harness.statistics import mean

CRITERIA = {
    "faithfulness": {
        "definition": "Everything that the briefing says of the person and the offer is true.",
        "steps": "1. List each fact that the briefing states.\n"
        "2. Find the matching field of the profile, or term of the offer, for each in turn.\n"
        "3. Mark each fact as supported, contradicted or unsupported.\n"
        "4. Give 5 if all are supported, 3 if one is not, and 1 or 2 if any is contradicted.",
    },
    "coherence": {
        "definition": "The briefing names the given pattern, and links it honestly to the offer.",
        "steps": "1. Find the pattern that the briefing names, and compare it with the given one.\n"
        "2. Check that the profile fields which it cites fit that pattern.\n"
        "3. Check that it says how the offer answers the pattern, or admits that it does not.\n"
        "4. Give 5 if all three hold, 3 if the link is vague, and 1 or 2 if the pattern is wrong.",
    },
    "actionability": {
        "definition": "A member of staff on a call could act on the briefing at once.",
        "steps": "1. Check that it names the given offer, with its terms.\n"
        "2. Check that it gives a fact from the profile to open the conversation with.\n"
        "3. Check that it is short, and free of jargon and of generic advice.\n"
        "4. Give 5 if all three hold, 3 if one is missing, and 1 or 2 if the offer is unclear.",
    },
}

_NUMBER = r"(-?\d+(?:\.\d+)?)"
_LABELLED = re.compile(rf"""\b(?:score|rating)\b[\s"'*:=\[]{{0,8}}(?:is |of )?{_NUMBER}""", re.I)
_BARE = re.compile(rf"\A[\s`*\[]*{_NUMBER}(?: ?(?:/|out of) ?5)?[\s`*.\]]*\Z")
_LOGPROBS = {"logprobs": True, "top_logprobs": 5}


@dataclass(frozen=True)
class Verdict:
    """A judge's score. An unreadable verdict is None, which is unscored and not wrong."""

    score: float | None
    method: Literal["logprobs", "samples", "single"]
    unreadable: int = 0


class Judge:
    """One model that grades.

    Args:
        client: The model.
        prompt: A prompt of the kind `judge`.
        samples: How many replies to average when the provider gives no logprobs.
    """

    def __init__(self, client: ModelClient, prompt: Prompt, samples: int = 1) -> None:
        self.client, self.prompt, self.samples = client, prompt, samples
        self._has_logprobs = hasattr(client.model, "top_logprobs")

    def grade(self, criterion: str, variables: Mapping[str, str]) -> Verdict:
        """Grade a text, weighting the score by its token's probabilities where there are any."""
        messages = self.prompt.messages(
            {"criterion": criterion, **CRITERIA.get(criterion, {}), **variables}
        )
        first = self._first_reply(criterion, messages)
        if (weighted := weighted_score(first)) is not None:
            return Verdict(weighted, "logprobs")
        more = (
            self.client.ask(messages, purpose=criterion, sample=sample, temperature=1)
            for sample in range(1, self.samples)
        )
        scores = [read_score(reply) for reply in (first, *more)]
        return Verdict(
            mean(scores), "samples" if self.samples > 1 else "single", scores.count(None)
        )

    def _first_reply(self, purpose: str, messages: list[BaseMessage]) -> Reply:
        """Ask for logprobs, unless this server has refused them now or in a run that is kept."""
        if self._has_logprobs and not self.client.recall(messages):
            try:
                return self.client.ask(messages, purpose=purpose, **_LOGPROBS)
            except ProviderError as error:
                if not error.failure.refused:
                    raise
                reply = self.client.ask(messages, purpose=purpose)
                self._has_logprobs = False
                return reply
        return self.client.ask(messages, purpose=purpose)


def read_score(reply: Reply) -> float | None:
    """Give a reply's last labelled score, or its only number. One off the scale is no score."""
    found = None if reply.is_cut else _find_score(reply.text)
    return float(found[1]) if found and 1 <= float(found[1]) <= 5 else None


def weighted_score(reply: Reply) -> float | None:
    """Give the expected score under the probabilities of the token that holds the score."""
    tokens: list[dict[str, Any]] = reply.logprobs or []
    text = "".join(token["token"] for token in tokens)
    start = text.rfind("</think>") + len("</think>") if "</think>" in text else 0
    found = _find_score(text[start:])
    if not found or read_score(reply) is None or len(found[1]) > 1:
        return None
    offset = start + found.start(1)
    for token in tokens:
        offset -= len(token["token"])
        if offset < 0:
            weights = [
                (int(choice["token"]), math.exp(choice["logprob"]))
                for choice in token.get("top_logprobs") or ()
                if choice["token"].strip() in {*"12345"}
            ]
            total = sum(weight for _, weight in weights)
            return sum(score * weight for score, weight in weights) / total if total else None
    return None


def _find_score(text: str) -> re.Match[str] | None:
    return [_BARE.match(text), *_LABELLED.finditer(text)][-1]
