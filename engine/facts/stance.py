"""Works out from the grammar whether a mention is stated, denied or only put forward.

Where the grammar leaves it open, the answer is `OPEN` and nothing is held against the text.
"""

from enum import Enum, auto
from itertools import takewhile

from .clauses import MENTION, MODALS, PROPOSING, QUANTITY, Clause, Item
from .tokens import words
from .vocabulary import Mention


class Stance(Enum):
    """How a clause stands to something that it mentions."""

    STATED = auto()
    """ "She has tech support." """
    NAMED = auto()
    """ "Tech support matters here." """
    DENIED = auto()
    """ "She has no tech support." """
    OFFERED = auto()
    """ "Offer tech support." """
    SUPPOSED = auto()
    """ "With tech support she would stay." """
    OPEN = auto()


_POSSESSIVES = words("her his their your its 's")
_CONDITIONAL = words("if unless else otherwise failing fallback alternatively")

_NO = words("no neither nor zero none non")
_NOT = words("not never nothing nowhere")
_LACKING = words(
    "without lacks lack lacking missing absence skipped skips declined omits excludes minus except "
    "lacked forgoes excluding"
)
_TWO_WORD_LACKING = {"yet to", "leaves out", "left out", "leaving out", "opted out", "passed on"}
_CANCELLING = words(
    "only just other further more longer additional extra shortage problem problems need change "
    "changes trouble issue issues doubt complaints mind surprise surprising matter stranger "
    "frills fuss nonsense"
)
_ENDS_A_SCOPE = words(", and with despite given after beyond besides ( ) : apart")
_LISTING = frozenset({MENTION, QUANTITY, ",", "and"})
_PREPOSITIONS = words("on in for to at from by of under over through")
_DETERMINERS = words("a an the any either both our even")
_PADDING = words("kind sort form type up yet currently")
_COMPARING = words("than instead unlike versus vs compared rather whether like apart aside besides")
_MODIFIED = words("extra extras")
_FIGURATIVE = words("sense financial greater")
_EXCEPTING = words("apart aside except beyond besides other")
_HOLDING = words(
    "has have had having already currently current existing on under pays pay paying paid uses use "
    "using includes including signed enrolled subscribes subscribed covered holds enjoys benefits "
    "takes took with into is are was gets receives committed bundles carries opted chose added"
)
_SUPPOSING = (
    MODALS | PROPOSING | _CONDITIONAL | words("once were needs need wants eligible qualifies")
)
_TO_AFTER = words(
    "subscribes subscribed committed agreed access thanks addition switched moved due"
)
_IN_PLACE = words(
    "already included active enabled signed place part switched covered present there"
)
_POSSESSED = _IN_PLACE | words(
    "on in added set among used one been taken subscribed yet currently activated turned chosen "
    "attached selected something"
)
_ABSENT = words("missing absent lacking lacks lack gap gaps skipped unused off disabled inactive")
_BE = words("is are was were has have remains remain")
_GIVING = words("give gives giving get to from onto via through using")
_OFFERING = words("offer offering add adding recommend suggest propose proposing pitch")


def stance(clause: Clause, at: int) -> Stance:
    """Say how a clause stands to the mention at a position."""
    before, after = clause.words[:at], clause.words[at + 1 :]
    if _is_idiom(clause.items[at], before, after):
        return Stance.OPEN
    if before[-1:] and before[-1] in _POSSESSIVES and not _OFFERING & {*before[-2:]}:
        # "Give her tech support" and "charge it to her card" do not say that she has them.
        owned = not (_GIVING & {*before[-2:]} and is_supposed(clause, at))
        return _denial_after(before, after) or (Stance.STATED if owned else Stance.SUPPOSED)
    if denial := _denial_before(before, after) or _denial_after(before, after):
        return denial
    if _COMPARING & {*before[-4:]} or (before == ["but"] and not _BE & {*after}):
        return Stance.OPEN
    if _OFFERING & {*[word for word in before if word not in _DETERMINERS | {"him", "them"}][-1:]}:
        return Stance.OFFERED
    if is_supposed(clause, at):
        return Stance.SUPPOSED
    if "exception" in after:
        return Stance.OPEN
    if _is_held(before, after):
        return Stance.STATED
    return Stance.OPEN if (_ABSENT | _NOT) & {*after, *clause.later[:5]} else Stance.NAMED


def _is_idiom(mention: Item, before: list[str], after: list[str]) -> bool:
    """Tell "a sense of security" and "no internet extras" from the services of those names."""
    meanings = mention.meanings if isinstance(mention, Mention) else ()
    is_name = any(each.is_name for each in meanings)
    following = after[0] if after else ""
    is_abstract = following == "of" and "the" in before[-2:]
    is_modifier = (
        is_abstract
        or following in _MODIFIED
        or (following == "add" and (_NO | _NOT) & {*before[-3:]})
    )
    is_figurative = is_name and (is_modifier or _FIGURATIVE & {*before[-2:]})
    return bool(is_figurative or (len(meanings) > 2 and following in _EXCEPTING))


def is_conditional(clause: Clause) -> bool:
    """Tell whether the clause hangs on an "if", as a second choice does."""
    return bool(_CONDITIONAL & {*clause.earlier, *clause.words, *clause.later})


def is_supposed(clause: Clause, at: int) -> bool:
    """Tell whether the clause speaks, at this position, of what would be and not of what is."""
    before, after = clause.words[:at], clause.words[at + 1 :]
    if {"already", "currently", "current", "existing"} & {*before[-4:]}:
        return False
    infinitive = any(
        word == "to" and before[position - 1] not in _TO_AFTER
        for position, word in enumerate(before)
        if position >= at - 5
    )
    # "With tech support, she would ..." puts the modal in the next clause.
    fronted = not {"has", "is", "pays", "uses", "having", "and", MENTION} & {*before}
    consequence = {"would", "could"} & {*after, *(clause.later[:6] if fronted else ())}
    return bool(_SUPPOSING & {*before} or infinitive or (consequence and not _BE & {*before}))


def _denial_before(before: list[str], after: list[str]) -> Stance | None:
    """Look back for a negative whose scope reaches this far, perhaps along a list."""
    for start in range(len(before) - 1, -1, -1):
        word, pair = before[start], " ".join(before[max(start - 1, 0) : start + 1])
        lacking = word in _LACKING or pair in _TWO_WORD_LACKING
        if lacking or word in _NO or word in _NOT:
            between = before[start + 1 :]
            if lacking and _NOT & {*before[max(start - 2, 0) : start]} and pair != "yet to":
                return None
            if _CANCELLING & {*between[:2]} or "other" in between:
                return Stance.OPEN if len(between) < 5 else None
            return _scope(word, lacking, between, after)
    return None


def _scope(negative: str, lacking: bool, between: list[str], after: list[str]) -> Stance | None:
    lead = [*takewhile(lambda word: word not in {MENTION, ",", "or", "nor"}, between)]
    rest = between[len(lead) :]
    if not rest:
        return _direct_scope(negative, lead)
    if _direct_scope(negative, lead) is None:
        return None
    links = {*rest} - {MENTION} - _DETERMINERS
    if not links - {",", "or", "nor", "and"} or rest[-1] in {"or", "nor"}:
        coming = {*takewhile(lambda word: word in {MENTION, ",", "or", "nor", "and"}, after)}
        if {"or", "nor"} & (links | coming):
            return Stance.DENIED
        if lacking and negative != "without" and links:
            return Stance.DENIED
        is_fresh = bool(_DETERMINERS & {*rest}) or (negative in _NO and bool(links))
        return None if is_fresh else Stance.OPEN
    is_near = len(rest) <= 3 and negative in _NOT and not _ENDS_A_SCOPE & links
    return Stance.OPEN if is_near or {"or", "nor"} & {*rest[-3:]} else None


def _direct_scope(negative: str, lead: list[str]) -> Stance | None:
    lead = [word for word in lead if word not in _DETERMINERS | _PADDING]
    if lead[-2:] in (["come", "with"], ["comes", "with"]):
        return Stance.DENIED
    # In "not on his $50 fiber plan", the plan is taken for granted.
    is_granted = _POSSESSIVES & {*lead[-2:]} and _PREPOSITIONS & {*lead[-3:]}
    if is_granted or _ENDS_A_SCOPE & {*lead} or QUANTITY in lead[:-2]:
        return None
    if negative in _NOT or negative == "to":
        return Stance.DENIED if len(lead) <= 4 else Stance.OPEN
    if _PREPOSITIONS & {*lead} and lead[0] not in {"access", "of", "sign", "subscription"}:
        return None
    return Stance.DENIED if len(lead) <= 2 else Stance.OPEN


def _denial_after(before: list[str], after: list[str]) -> Stance | None:
    """Read "... is not on the plan", "... is missing" and "...: No"."""
    rest = after[len([*takewhile(lambda word: word in {MENTION, "and", "or", ","}, after)]) :]
    if after[:2] in ([":", "no"], ["=", "no"], ["(", "no"]) or after == ["is", "no"]:
        return Stance.DENIED if MENTION not in after[2:3] else None
    if _BE & {*before} or _PREPOSITIONS & {*before[-3:]}:
        return None
    verb = next((at for at, word in enumerate(rest[:3]) if word in _BE), None)
    predicate = [] if verb is None else rest[verb + 1 : verb + 6]
    if _NOT & {*predicate[:2]}:
        if {"doubt", "question", "issue", "problem"} & {*predicate}:
            return Stance.OPEN
        completion = [word for word in predicate if word not in _NOT][:1]
        return Stance.DENIED if not completion or _POSSESSED & {*completion} else Stance.OPEN
    return Stance.DENIED if _ABSENT & {*predicate[:3]} else None


def _is_held(before: list[str], after: list[str]) -> bool:
    if after[:2] in ([":", "yes"], ["=", "yes"], ["(", "yes"], ["is", "yes"]):
        return True
    verbs = [at for at, word in enumerate(before) if word in _HOLDING]
    if verbs:
        verb, between = before[verbs[-1]], before[verbs[-1] + 1 :]
        loose = [word for word in between if word not in _LISTING | _DETERMINERS]
        is_copula = verb in _BE - {"has", "have"}
        if "for" not in between[-3:] and len(loose) <= (1 if is_copula else 4):
            return not (is_copula and _is_about_the_offer(before))
    predicate = [word for word in after if word not in _LISTING | {"plan"}][:4]
    if not _BE & {*predicate[:2]} or {"a", "the", "an"} & {*predicate[:2]}:
        return False
    return bool(_IN_PLACE & {*predicate} or predicate[1:2] == ["on"])


def _is_about_the_offer(before: list[str]) -> bool:
    """Tell "the next step is autopay" from "she is month-to-month"."""
    return not {"he", "she", "they", "customer", "account", MENTION} & {*before}
