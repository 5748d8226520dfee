"""Has a model judge each sentence, and tests it in the same request with some that are false."""

import re
from functools import cache
from pathlib import Path
from random import Random

from pydantic import BaseModel, ValidationError

from ...prompts import Prompt
from ..models.client import ModelClient

# A verifier that tosses a coin rejects all of these and passes one sentence in 1 case of 128.
_PLANTED = 6
# These hide one false phrase in a true sentence, as a writer's own falsehoods mostly do.
_ALWAYS_PLANTED = ("clause", "aside", "figure")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")  # noqa: RUF001
_NO_SENTENCE = re.compile(r"\W*|\d[.)]")


class _Verdict(BaseModel, extra="forbid"):
    sentence: int
    supported: bool


class Verdicts(BaseModel, extra="forbid"):
    """Whether the evidence supports each sentence."""

    verdicts: list[_Verdict]


class VoidVerdictError(Exception):
    """A verifier's answer that cannot be trusted. The message says why."""


def sentences_of(text: str) -> list[str]:
    """Cut a text into its distinct sentences and lines, without bullets or emphasis."""
    cut = (each.replace("**", "").strip(" -*•\t") for each in _SENTENCE_END.split(text))
    return [*dict.fromkeys(each for each in cut if not _NO_SENTENCE.fullmatch(each))]


def unsupported(
    sentences: list[str],
    evidence: str,
    noun: str,
    verifier: ModelClient,
    prompt: Prompt,
    seconds: float | None,
) -> list[str]:
    """Give the sentences that a verifier finds no support for.

    Raises:
        VoidVerdictError: If it passes a planted falsehood, or does not judge every sentence once.
        ProviderError: If it does not answer.
    """
    # The same draft gets the same test, so that a reply can be cached.
    random = Random("\n".join([evidence, *sentences]))
    planted = [each for each in _plant(random, " ".join(sentences), noun) if each not in sentences]
    mixed = [*sentences, *planted]
    random.shuffle(mixed)
    numbered = "\n".join(f"{number}. {each}" for number, each in enumerate(mixed, start=1))
    request = prompt.messages({"evidence": evidence, "sentences": numbered, "noun": noun})
    reply = verifier.ask(request, purpose="verify", schema=Verdicts, seconds=seconds)
    try:
        found = Verdicts.model_validate_json(
            reply.text[reply.text.find("{") : reply.text.rfind("}") + 1]
        )
    except ValidationError:
        raise VoidVerdictError("its answer could not be read") from None
    if reply.is_cut or sorted(x.sentence for x in found.verdicts) != [*range(1, len(mixed) + 1)]:
        raise VoidVerdictError("it did not judge each sentence once")
    passed = {mixed[each.sentence - 1] for each in found.verdicts if each.supported}
    if passed & {*planted}:
        raise VoidVerdictError("it passed a planted falsehood")
    return [each for each in sentences if each not in passed]


def _plant(random: Random, draft: str, noun: str) -> list[str]:
    """Draw false sentences of different kinds, which call the customer what the draft does."""
    pronoun = re.search(r"(?i)\b(she|he|they)\b", draft)
    they = pronoun[1].lower() if pronoun else f"this {noun}"
    others = sorted({*_falsehoods()} - {*_ALWAYS_PLANTED})
    kinds = [*_ALWAYS_PLANTED, *random.sample(others, _PLANTED - len(_ALWAYS_PLANTED))]
    drawn = (random.choice(_falsehoods()[kind]) for kind in kinds)
    return [each.replace("{they}", they).replace("{They}", they.capitalize()) for each in drawn]


@cache
def _falsehoods() -> dict[str, list[str]]:
    by_kind: dict[str, list[str]] = {}
    for line in Path(__file__).with_name("planted.tsv").read_text("utf-8").splitlines():
        kind, sentence = line.split("\t")
        by_kind.setdefault(kind, []).append(sentence)
    return by_kind
