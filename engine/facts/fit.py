"""Checks a claim that the offer answers the customer's reason."""

import re
from collections.abc import Iterator

from .case import Facts, Finding
from .clauses import Clause

_ANSWERING = re.compile(
    r"(\b(?:not|without|than) (?:\w+ )?)?\b(?:address|answer|solv|resolv|tackl)\w*((?: \w+){1,8})"
)


def check_fit(clause: Clause, case: Facts) -> Iterator[Finding]:
    """Give a finding where an offer is said to address a reason that it has nothing to do with."""
    claims = [claim for claim in _ANSWERING.finditer(clause.text) if not claim[1]]
    if not claims or not case.offer or case.offer.action.family in case.reason.answered_by:
        return
    concern = case.reason.concern or case.reason.title
    topics = {"pattern", *re.findall(r"\w{4,}", f"{case.reason.title} {concern}".lower())} - {
        "they"
    }
    for claim in claims:
        if case.reason.when and topics & {*claim[2].split()}:
            yield Finding(f"“{claim[0]}” is claimed, but the offer does not address {concern}")
