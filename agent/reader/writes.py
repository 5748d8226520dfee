"""Decides whether a request is plain enough to write to the ledger. In doubt, it is not."""

import re
from collections import Counter

from ...engine.facts import words
from .ids import ID
from .slots import OFFER

UNSURE = "unsure"

_SURE = 0.45
_RECORDING = re.compile(
    r"\b(?:log|rec[ao]r|mark|note|dispo|put (?:\w+ ){0,3}(?:down|in)|wrap|enter|file|writ|jot|code|"
    r"close|flag|tag|ledger|outcome|register|document|save (?:it|that|as)|stick|chalk|update|book)"
)
DOUBTING = re.compile(
    r"\b(?:if|would|might|may|maybe|could|should|whether|unless|suppose|think\w*|consider\w*|yet|"
    r"hop(?:e|ing)|almost|nearly|as long as|provided|tell|last (?:year|month|week|time)|"
    r"probably|anyway|pretend|later|(?:do not|never|no need to) (?:log|record|mark|note|put))\b"
    r"|^(?:\w+ )?(?:did|does|has|have|is|was|will|what|why|which|when|who|how)\b.*|xq$"
)
_ACCEPTING = re.compile(
    r"\b(?:a[cs]+e?pt|t[ao]{1,2}k|sold|sign|yes|yep|agree|sav|won\b|win\b|success|enrol|opted|"
    r"deal|clos|confirm|convert|retain|kept|stay|bit\b|bought|green|on board|good with|happy|went|"
    r"(?:goes|going|will go|ll go) (?:for|with|ahead)|(?:s|is|are) in\b|said ok|okayed|done|worked|"
    r"got (?:him|her|them)|switched|moved|added|locked|landed|picked|chose|wants? the|thumbs)"
)
_DENYING = words("not no never nope")
_BACKING_OUT = re.compile(r"\b(?:opt|back|pull|drop|walk)\w* out\b")
_NOT_REFUSED = re.compile(r"\b(?:not|never) (?:declin|refus|reject|turn|say no)")
_LEAVING = re.compile(r"\b(?:cancel|leav|quit|competit|elsewhere)")
_POINTING = words("second third last previous other earlier next another")
_UNAPPROVED = words("xpercent xmoney free")


def guard_write(intent: str, sure: float, shape: list[str], usual: Counter[str]) -> str:
    """Give the intent if it may be written, or else what to do in its place.

    An acceptance must be a plain statement, and a refusal must come with a request to record it.
    """
    text, said = " ".join(shape), {*shape}
    is_asked = bool(_RECORDING.search(text))
    if intent == "declined":
        if not is_asked:
            return "decline"
        is_plain = not _NOT_REFUSED.search(text)
    else:
        is_plain = _ACCEPTING.search(text) and not (_DENYING | _UNAPPROVED) & said
        is_plain = is_plain and not _BACKING_OUT.search(text)
        is_plain = is_plain and (OFFER in said or not _LEAVING.search(text))
    is_polite = is_asked and re.search(r"^(?:can|could|would|will) (?:you|u)\b", text)
    # A strange word might be somebody's name, or what was really accepted.
    is_vague = (
        not is_usual(shape, usual) and ID not in said and (OFFER not in said or not usual[shape[0]])
    )
    # A stray number might be an id, or the place of an offer in a list.
    is_pointing = (_POINTING & said or "xnumber" in said) and not {ID, OFFER} <= said
    in_doubt = (DOUBTING.search(text) and not is_polite) or is_vague or is_pointing
    return intent if sure >= _SURE and is_plain and not in_doubt else UNSURE


def is_usual(shape: list[str], usual: Counter[str]) -> bool:
    """Tell whether every word is one that reports of this outcome commonly hold."""
    return all(usual[word] > 1 for word in shape)
