"""Reads what a note reports: a yes or a no to each offer, and what else has happened."""

import math
import re
from functools import cache
from typing import NamedTuple

from ...engine.ledger import OUTCOMES
from .classifier import Classifier, examples, of_a_place, of_a_text
from .slots import OFFER, TOPIC

_SLOTS = (OFFER, TOPIC)
_MARKED = re.compile(r"<(offer|topic)([-+])>")
_ANSWERS = "answers a named offer"
_STANCES = {"+": "accepted", "-": "declined"}
# A person confirms every proposal, so a missed one costs about as much as a wrong one.
LIKELY = 0.3
_LIKELY_ANSWER, _A_QUESTION = 0.35, 0.7


class Report(NamedTuple):
    """What one note says."""

    answers: dict[int, str]
    """`accepted` or `declined`, by the place of the offer in the note."""
    odds: dict[str, float]
    """The probability of each label in `examples/reports.tsv`."""

    def says(self, label: str) -> bool:
        """Tell whether a label is likely enough to act on."""
        return self.odds[label] >= LIKELY


def read_report(shape: list[str]) -> Report:
    """Read a note whose offers, fields and ids have been blanked out."""
    of_notes, of_offers = _classifiers()
    odds, answers = of_notes(of_a_text(shape)), {}
    for at in (at for at, word in enumerate(shape) if word in _SLOTS):
        near = of_offers(of_a_place(shape, at, _SLOTS))
        best = max(_STANCES.values(), key=near.__getitem__)
        # The words around an offer say which answer it got, and the whole note whether any did.
        if math.sqrt(near[best] * odds[_ANSWERS]) >= _LIKELY_ANSWER and near[best] > 0.1:
            answers[at] = best
    if odds["question"] > _A_QUESTION:
        return Report({}, odds | dict.fromkeys(OUTCOMES, 0))
    for pair in (("accepted", "declined"), ("opted_out", "opted_in")):
        odds[min(pair, key=odds.__getitem__)] = 0
    # In "offered autopay, she said yes", the yes is not to the offer on screen.
    unnamed = next((each for each in _STANCES.values() if odds[each] >= LIKELY), None)
    offers = [at for at, word in enumerate(shape) if word == OFFER]
    if unnamed and (unnamed in answers.values() or (offers and offers[-1] not in answers)):
        odds[unnamed] = 0
        if unnamed not in answers.values():
            answers[offers[-1]] = unnamed
    return Report(answers, odds)


def unmarked(words: list[str]) -> list[str]:
    """Take the answers off an example's offers."""
    return [_MARKED.sub(r"<\1>", word) for word in words]


@cache
def _classifiers() -> tuple[Classifier, Classifier]:
    # A question reports nothing, though one about what to offer may come with any news.
    asked = (x for labels, x in examples("requests.tsv") if labels != ["recommend_offers"])
    notes = examples("reports.tsv") + [(["question"], words) for words in asked]
    places, stances = [], []
    for _, marked in notes:
        shape = unmarked(marked)
        for at in (at for at, word in enumerate(shape) if word in _SLOTS):
            places.append(of_a_place(shape, at, _SLOTS))
            stances.append([_STANCES[found[2]]] if (found := _MARKED.match(marked[at])) else [])
    texts = [of_a_text(unmarked(words)) for _, words in notes]
    kinds = [[*labels, _ANSWERS] if any(map(_MARKED.match, x)) else labels for labels, x in notes]
    return Classifier(texts, kinds), Classifier(places, stances)
