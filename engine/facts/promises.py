"""Finds what a clause promises beyond the offer: gifts, price cuts and certain outcomes."""

import re
from collections.abc import Iterator

from ...catalog import Number
from .case import Facts, Finding, Terms
from .clauses import MENTION, QUANTITY, Clause
from .stance import is_conditional
from .tokens import stem, tokens


def _any_of(*patterns: str) -> re.Pattern[str]:
    """Match whole words of a clause, whose tokens have one space between them."""
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


def _gap(most: int) -> str:
    return rf"(?:\S+ ){{0,{most}}}?"


_WHOSE = r"(?:(?:her|his|their|your|the|an?|in|current|monthly|overall) )*"
_BILL = r"(?:bills?|charges?|prices?|pricing|rates?|costs?|fees?)"

_PRICE_CUT = _any_of(
    r"discount\w*|savings|sav(?:e|es|ing) (?:\w+ )?money|pay less",
    rf"(?:lower|reduc|cut|drop|trim|slash)\w* {_WHOSE}{_BILL}",
    rf"(?:cheaper|better|special|promotional|preferential) (?:monthly )?{_BILL}",
    rf"{_BILL} (?:cut|reduction|break|drop)",
    rf"{_BILL} (?:will|would) {_gap(3)}(?:drop|fall|go down|lower)",
)
_GIFT = _any_of(
    # Something for nothing. People are free too, and so is "feel free".
    r"(?<!feel )(?<!is )(?<!are )free(?! (?:to|from|up|her|him|them|of (?!charge)))",
    r"(?<=is )free(?! (?:to|from|of (?!charge)))",
    r"complimentary|gratis|freebie|on the house|(?<!rely )(?<!relies )on us$|trial",
    r"(?:no|zero|without) (?:\w+ )?(?:charge|cost|fee)s?|costs? (?:\w+ )?nothing",
    r"(?:throw|toss)\w* in|sweeten\w*",
    # Money back, or money not owed.
    r"(?:waiv|refund|rebate|reimburs|backdat|retroactiv|forgiv)\w*|cash ?back",
    r"credit(?:s|ed|ing)?(?! (?:card|score|limit|for))",
    r"writ\w+ off",
    rf"(?:skip|wip|cancel|clear)\w* (?:any|all|her|his|their) {_gap(2)}(?:fee|balance|bill)s?",
    rf"(?:freez\w+|frozen|lock\w*|fix|guarantee\w*) {_WHOSE}(?:price|rate|pricing|bill)s?",
    rf"(?:price|rate|bill) {_gap(3)}(?:freeze|frozen|lock|guarantee)\w*|price match\w*",
    # Rewards and goods.
    r"(?:gift|voucher|coupon|bonus|prize|sweepstake|perk)\w*|tickets|membership",
    r"(?:loyalty|reward) (?:points|program|scheme|tier)",
    rf"(?:an?|new|latest) {_gap(3)}(?:tablet|router|modem|smartphone|handset|laptop|iphone|ipad)",
    rf"(?:an?|new|latest) {_gap(3)}(?:speaker|extender|headphones|smartwatch)",
    # A better grade of service.
    r"(?:personal|account) (?:manager|concierge|assistant)|concierge|unlimited|vip|round the clock",
    r"(?:priority|dedicated) (?:\w+ )?(?:support|service|access|line|status|manager|agent)s?",
    rf"(?:upgrad|boost|doubl|increas|bump)\w* {_gap(3)}(?:speeds?|data|bandwidth|storage|gigabit)",
    r"(?:faster|higher) (?:\w+ )?(?:speeds?|tier)|speed (?:upgrade|boost|increase|bump)",
)
# Whatever is handed over, when none of the next words is the playbook's, is a gift of some kind.
_HANDED_OVER = re.compile(
    r"\b(?:(?:comes?|bundled|packaged) with|will (?:also )?(?:get|receive|earn|be sent)"
    r"|(?:ship|hand|award|grant) (?:him|her|them)|(?:entitles? \w+|entitled) to)"
    rf" (?:an?|{QUANTITY})(?!(?: \S+){{0,3}} {MENTION})(?: \w+)+"
    r"|\bwe will (?:also )?(?!follow|call|check|note|record|see|be|need|ask|lose|keep|have|not)"
    rf"(?![^,]*[{MENTION}{QUANTITY}])\w+(?: \w+)+"
)

_OUTCOME = _any_of(
    r"(?:stay|leav|churn|cancel|retention|retain|los[et]|losing|keep|remain|loyal|risk)\w*",
    r"(?:defect|switch|renew|walk|depart|quit|attrition)\w*|go(?:ing)? (?:any|else)where",
    r"customer(?= for)|be (?:with us|here|around)",
).pattern
_CERTAIN = _any_of(
    r"(?:certain|ensur|assur|definite|sure|inevitabl|permanent|eliminat)\w*|bound to|undoubtedly",
    r"without (?:a |any )?(?:doubt|fail|question)|no doubt|impossible|never|always|rules? out",
    r"forever|for (?:life|good)|indefinitely|to (?:zero|nothing|nil)|completely|entirely",
    r"(?:no|zero|any|all|every) (?:\w+ )?(?:chance|possibility|way|danger)",
).pattern
_GUARANTEE = _any_of(
    r"guarantee[sd]?|promise[sd]?|sure ?fire|foolproof",
    r"(?:will|can) never|(?:always|never) (?:works|fails)",
    rf"{_CERTAIN} {_gap(6)}{_OUTCOME}|{_OUTCOME} {_gap(5)}{_CERTAIN}",
    r"(?:will|can|going to) not (?:\w+ )?(?:leave|churn|cancel|lose|quit|go anywhere)",
    r"(?:he|she|they|customer) will (?:stay|remain)",
    r"(?:no|zero|(?:remove|end|erase)s? (?:all|any)) (?:churn )?risk",
)
_SOFTENING = _any_of(
    r"not|nothing|nobody|nor|neither|than|instead|avoid|whether|hope\w*|likel\w+|odds|may|might|help\w*",
    r"no(?! (?:chance|doubt|way|possib|risk|churn|danger))|never(?= $)",
    r"without(?! (?:a |any )?(?:doubt|fail|question))",
)
_UNSURE = _any_of(r"(?:not|never|no|from) (?:\w+ )?(?:guarantee|promis|certain|assur|sure)\w*")
# A benefit that is ruled out, wished for, or somebody else's is not being offered.
_WITHHELD = _any_of(
    r"no|not|never|nothing|without|nor|than|instead|avoid|below|under|too|ineligible|rules out",
    r"looking|seek\w*|want\w*|ask(?:s|ing) for|competitors?|rivals?|elsewhere|shopping|tempted",
)
_WITHDRAWN = re.compile(rf" {_gap(2)}(?:not|unavailable|unnecessary|threshold|elsewhere)\b")


def check_promises(clause: Clause, case: Facts) -> Iterator[Finding]:
    """Give a finding for each benefit or outcome that the clause holds out."""
    text, offers = clause.text, case.offers(conditional=is_conditional(clause))
    for found in _GUARANTEE.finditer(text):
        if not _SOFTENING.search(text, 0, found.start()) and not _UNSURE.search(found[0]):
            yield Finding(f"“{found[0]}” promises an outcome that nobody can be sure of")
    for found in _held_out(_PRICE_CUT, text):
        supported = any(_cuts_a_price(terms, case) for terms in offers)
        yield Finding(None if supported else f"“{found}” is a price cut, but {case.the_offer}")
    for found in _held_out(_GIFT, text):
        supported = any(_says(terms.wording, found) for terms in offers)
        yield Finding(None if supported else f"“{found}” is a benefit, but {case.the_offer}")
    for found in _held_out(_HANDED_OVER, " ".join(clause.words)):
        supported = any(_says(terms.wording, found) for terms in offers)
        yield Finding(None if supported else f"Something more is promised, but {case.the_offer}")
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
        if not _WITHHELD.search(before) and not _WITHDRAWN.match(text, found.end()):
            yield found[0]


def _cuts_a_price(terms: Terms, case: Facts) -> bool:
    columns = ((case.playbook.column(name), new) for name, new in terms.new.items())
    lowers = (isinstance(c, Number) and c.is_money and new < case.now[c.name] for c, new in columns)
    return any(lowers) or bool(_PRICE_CUT.search(terms.wording.casefold()))


def _says(wording: str, benefit: str) -> bool:
    """Tell whether the offer's own wording has the benefit's last word."""
    return stem(benefit.split()[-1]) in map(stem, tokens(wording))
