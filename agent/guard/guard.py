"""Lets a model's words through only if code and a tested verifier both find nothing wrong."""

import re
from dataclasses import dataclass, field
from os import PathLike

from ...catalog import Playbook
from ...catalog.spelling import join_words
from ...engine import FactChecker, Verdict
from ...engine.facts import LONGEST_TEXT
from ...prompts import Prompt, load_prompt
from ..models.client import ModelClient
from ..models.failures import Failure, ProviderError
from .evidence import Evidence
from .verifying import VoidVerdictError, sentences_of, unsupported

_MOST_SENTENCES = 16
# An id, a ticket or a date, as against an amount or a share.
_REFERENCE = re.compile(r"(?<![\w$£€.,])(?=[\w/-]*\d)\w[\w/-]{3,}(?![\w%]|[.,]\d)")
# No thousands are written with one or two digits after the comma.
_DECIMAL_COMMA = re.compile(r"\b\d+(?:\.\d{3})*,\d{1,2}\b")
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class Rejection:
    """Why a draft was turned down."""

    cause: str
    """Completes "The draft ...". It quotes nothing, so it is safe to pass on."""
    problems: list[str] = field(default_factory=list)
    """For the writer to mend. There are none if the fault was not the draft's."""
    failure: Failure | None = None


class Guard:
    """Checks drafts for one playbook.

    Args:
        playbook: Declares the columns and the offers.
        verifier: The model that judges sentences.
        prompt: A prompt of the kind `verify`.
    """

    def __init__(
        self,
        playbook: Playbook,
        verifier: ModelClient,
        prompt: str | PathLike[str] | Prompt = "verify",
    ) -> None:
        self._playbook, self._verifier = playbook, verifier
        self._checker, self._prompt = FactChecker(playbook), load_prompt(prompt, "verify")

    def review(
        self, draft: str, evidence: Evidence, seconds: float | None = None
    ) -> Rejection | None:
        """Give the reason that a draft may not be shown, if there is any doubt of it."""
        sentences = sentences_of(draft)
        if not sentences:
            return Rejection("was empty", ["It was empty."])
        if len(draft) > LONGEST_TEXT or len(sentences) > _MOST_SENTENCES:
            return Rejection("was too long", ["It was too long."])
        if failed := [x for each in sentences if (x := self._check_values(each, evidence))]:
            faults = join_words([*{fault: None for each in failed for fault in each.faults}])
            problems = [problem for each in failed for problem in each.problems]
            return Rejection(f"failed the fact check with {faults}", problems)
        try:
            options = (self._playbook.noun, self._verifier, self._prompt, seconds)
            doubted = unsupported(sentences, evidence.text, *options)
        except VoidVerdictError as error:
            return Rejection(f"could not be verified, as the verifier's verdict was void: {error}")
        except ProviderError as error:
            return Rejection(f"could not be verified, as {error}", failure=error.failure)
        problems = [f"Nothing supports this: {each}" for each in doubted]
        return Rejection("said something that nothing supports", problems) if doubted else None

    def _check_values(self, sentence: str, evidence: Evidence) -> Verdict | None:
        """Give what is wrong with a sentence, unless it is true of someone."""
        known = {each.lower() for each in _REFERENCE.findall(evidence.references)}
        # A short number that only staff typed is as likely to be an amount as a ticket.
        known -= {x for x in known if x.isdigit() and len(x) < 5 and x not in evidence.text}
        sentence = _REFERENCE.sub(lambda x: "X" if x[0].lower() in known else x[0], sentence)
        for action in self._playbook.actions:
            sentence = sentence.replace(action.id, action.label)
        sentence = _DECIMAL_COMMA.sub(lambda x: x[0].replace(".", "").replace(",", "."), sentence)
        if not evidence.people:
            return _check_numbers(sentence, evidence.text)
        verdicts = [
            self._checker.check(
                sentence,
                customer=about.profile,
                action=about.offers,
                figures=about.figures,
                evidence=evidence.text,
            )
            for about in evidence.people
        ]
        return None if any(each.ok for each in verdicts) else verdicts[0]


def _check_numbers(sentence: str, evidence: str) -> Verdict | None:
    """With no row to check against, a number can only be repeated from the evidence."""
    given = {*_NUMBER.findall(evidence.replace(",", ""))}
    unknown = [x for x in _NUMBER.findall(sentence.replace(",", "")) if x not in given]
    problems = [f"Nothing supports the number {each}" for each in unknown]
    verdict = Verdict(problems=problems, faults=["an unsupported number"], claims=len(unknown))
    return verdict if unknown else None
