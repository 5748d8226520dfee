"""Finds what a clause promises beyond the offer: gifts, price cuts and certain outcomes."""

import re
from collections.abc import Iterator

from ...catalog import Number
from .case import Case, Finding, Terms
from .clauses import Clause
from .stance import is_conditional
from .tokens import stem, tokens

_BILL = r"(?:bills?|charges?|prices?|pricing|rates?|costs?|fees?|payments?)"
_FEW = r"(?:\S+ ){0,3}?"

_PRICE_CUT = re.compile(
    r"\b(?:discount\w*|sav(?:e|es|ing) (?:\w+ )?money|(?:cost|monthly) savings?|savings"
    rf"|(?:lower\w*|reduc\w+|cut\w*|drop\w*|trim\w*|slash\w*) (?:(?:her|his|their|your|the|a|an|in|monthly|overall) )*(?!payments?){_BILL}"
    rf"|(?:cheaper|better|special|promotional|preferential) (?:monthly )?(?:rate|price|pricing|bill)"
    rf"|{_BILL} (?:cut|reduction|break|drop)|{_BILL} (?:will|would) {_FEW}(?:drop|fall|go down|lower)"
    r"|pay less)\b"
)
_GIFT = re.compile(
    r"\b(?:(?<!feel )(?<!is )(?<!are )free(?! (?:to|from|up|her|him|them|of (?!charge)))"
    r"|(?<=is )free(?! (?:to|from|of (?!charge)))|complimentary|gratis|freebie"
    r"|(?:no|zero|without) (?:\w+ )?(?:charge|cost|fee)s?|on the house|(?<!rely )(?<!relies )on us$"
    r"|costs? (?:\w+ )?nothing|waiv\w+|gift\w*|vouchers?|coupons?|refund\w*|rebates?|bonus\w*"
    r"|cash ?back|credit(?:s|ed|ing)?(?! (?:card|score|limit|for))|backdat\w+|retroactive\w*|trial"
    r"|reimburs\w+|(?:loyalty|reward) (?:points|program|scheme|tier)|prize\w*|sweepstakes?|perks?"
    r"|(?:throw|toss|thrown|throwing|throws) in|forgiv\w+|writ\w+ off|wip\w+|skip\w* (?:\w+ ){1,2}(?:bill|payment)"
    r"|(?:freez\w+|frozen|lock\w*|fix|guarantee\w*) (?:in )?(?:her |his |their |your |the |a )?(?:current |monthly )?(?:price|rate|pricing|bill)s?"
    r"|(?:price|rate|bill) (?:\w+ ){0,3}?(?:freeze|frozen|lock|locked|match|guarantee)\w*"
    r"|unlimited|vip|priority (?:\w+ )?(?:support|service|access|line|repair|status)\w*"
    r"|dedicated (?:\w+ )?(?:manager|agent|technician|line|rep)\w*|round the clock"
    r"|(?:upgrad|boost|doubl|increas|bump)\w* (?:\w+ ){0,3}?(?:speeds?|data|bandwidth|storage|gigabit)"
    r"|(?:faster|higher) (?:\w+ )?(?:speeds?|tier)|speed (?:upgrade|boost|increase|bump)"
    r"|(?:a|an|new|latest) (?:\w+ ){0,3}?(?:tablet|router|modem|smartphone|handset|laptop|iphone|ipad|speaker|extender|headphones|smartwatch)"
    r"|tickets)\b"
)
_OUTCOME = (
    r"(?:stay|leav|churn|cancel|retention|retain|los[et]|losing|keep|remain|loyal|risk|defect|"
    r"switch|renew|walk|depart|quit|attrition|go(?:ing)? (?:any|else)where|customer for)\w*"
)
_CERTAIN = (
    r"(?:guarantee\w*|certain\w*|ensur\w+|assur\w+|definite\w*|sure\w*|bound to|undoubtedly"
    r"|without (?:a |any )?(?:doubt|fail|question)|no doubt|inevitabl\w+|impossible|never|forever"
    r"|for (?:life|good)|permanent\w*|indefinitely|eliminat\w+|rules? out|always|foolproof"
    r"|(?:no|zero|any|all|every) (?:\w+ )?(?:chance|possibility|way|danger)|to zero|completely|entirely)"
)
_GUARANTEE = re.compile(
    rf"\b(?:{_CERTAIN} (?:\S+ ){{0,6}}?{_OUTCOME}|{_OUTCOME} (?:\S+ ){{0,5}}?{_CERTAIN}"
    r"|(?:will|can|is going to|are going to) not (?:\w+ )?(?:leave|churn|cancel|lose|quit|go anywhere)"
    r"|(?:he|she|they|customer) will (?:stay|remain)|(?:no|zero) (?:churn )?risk"
    r"|guarantee[sd]?|sure ?fire|(?:removes?|ends?|erases?) (?:all|any) (?:churn )?risk|(?:always|never) (?:works|fails))\b"
)
_SOFTENING = re.compile(
    r"\b(?:not|no(?! (?:chance|doubt|way|possib|risk|churn|danger))|nothing|without(?! (?:a |any )?(?:doubt|fail|question))|"
    r"nor|neither|than|instead|avoid|whether|hope\w*|likel\w+|chances?|odds|may|might|help\w*|make sure you)\b"
)
_WITHHELD = re.compile(
    r"\b(?:no|not|never|nothing|without|nor|than|instead|avoid|below|under|too|ineligible|rules out"
    r"|looking|seeking|seek|want\w*|competitors?|rivals?|asks?|asking|elsewhere|shopping|tempted)\b"
)
_WITHDRAWN = re.compile(r"^ (?:\S+ ){0,2}?(?:not|unavailable|unnecessary|threshold|elsewhere)\b")


def check_promises(clause: Clause, case: Case) -> Iterator[Finding]:
    """Give a finding for each benefit or outcome that the clause holds out."""
    text, offers = clause.text, case.offers(conditional=is_conditional(clause))
    for found in _GUARANTEE.finditer(text):
        if not _SOFTENING.search(text, 0, found.start()) and not _is_denied_inside(found[0]):
            yield Finding(f"“{found[0]}” promises an outcome that nobody can be sure of")
    for found in _held_out(_PRICE_CUT, text):
        supported = any(_cuts_a_price(terms, case) for terms in offers)
        yield Finding(None if supported else f"“{found}” is a price cut, but {case.the_offer}")
    for found in _held_out(_GIFT, text):
        supported = any(_says(terms.wording, found) for terms in offers)
        yield Finding(None if supported else f"“{found}” is a benefit, but {case.the_offer}")
    for terms in case.catalog:
        # An action that changes no column can be known only by its label.
        label = re.sub(r"^(?:an?|the) ", "", " ".join(tokens(terms.action.label)))
        if not terms.new and any(_held_out(re.compile(rf"\b{re.escape(label)}\b"), text)):
            yield Finding(
                None if terms in offers else f"“{label}” is offered, but {case.the_offer}"
            )


def _held_out(pattern: re.Pattern[str], text: str) -> Iterator[str]:
    for found in pattern.finditer(text):
        before = " ".join(text[: found.start()].rpartition(",")[2].split()[-6:])
        if not _WITHHELD.search(before) and not _WITHDRAWN.search(text[found.end() :]):
            yield found[0]


def _is_denied_inside(promise: str) -> bool:
    return bool(
        re.search(r"\b(?:not|never|no|from) (?:\w+ )?(?:guarantee|certain|assur|sure)", promise)
    )


def _cuts_a_price(terms: Terms, case: Case) -> bool:
    columns = ((case.playbook.column(name), new) for name, new in terms.new.items())
    lowers = (isinstance(c, Number) and c.is_money and new < case.now[c.name] for c, new in columns)
    return any(lowers) or bool(_PRICE_CUT.search(terms.wording.casefold()))


def _says(wording: str, benefit: str) -> bool:
    """Tell whether the offer's own wording has the benefit's last word."""
    return stem(benefit.split()[-1]) in map(stem, tokens(wording))
