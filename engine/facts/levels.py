"""Checks each level or service that a clause states, denies or offers."""

from collections.abc import Callable, Iterator

from .case import Facts, Finding, Terms
from .clauses import Clause
from .stance import Stance, is_conditional, is_supposed, stance
from .vocabulary import Meaning, Mention


def check_levels(clause: Clause, case: Facts) -> Iterator[Finding]:
    """Give a finding for each mention that claims something."""
    mentions = {at: item for at, item in enumerate(clause.items) if isinstance(item, Mention)}
    for at, mention in mentions.items():
        for meaning in mention.meanings:
            column = meaning.column
            if meaning.needs_name and not any(each.names(column) for each in mentions.values()):
                continue
            if column.protected:
                yield Finding(f"“{mention.text}” speaks of {column.title}, which is protected")
            elif meaning.holds and (finding := _judge(clause, at, mention.text, meaning, case)):
                yield finding


def _judge(clause: Clause, at: int, text: str, meaning: Meaning, case: Facts) -> Finding | None:
    name, position = meaning.column.name, stance(clause, at)
    if position is Stance.OPEN or (meaning.only_if_denied and position is not Stance.DENIED):
        return None
    holds: Callable[[float], bool] = meaning.holds or bool
    known = meaning.column.known(case.now[name])
    is_true = known and holds(case.now[name])

    def brings(terms: Terms) -> bool:
        return name in terms.new and holds(terms.new[name])

    offers = case.offers(conditional=is_conditional(clause))
    if position is Stance.DENIED:
        ends = any(name in terms.new and not brings(terms) for terms in offers)
        if (known and not is_true) or (ends and is_supposed(clause, at)):
            return Finding()
        return Finding(f"“{text}” is denied, but {case.actual(name)}")
    # Grammar can take a proposal for a statement, so a verifier is left to tell them apart.
    may_be_proposed = position is not Stance.STATED or case.has_a_verifier
    if may_be_proposed and any(map(brings, offers)):
        return Finding()
    is_another_offer = any(map(brings, case.catalog))
    if is_another_offer and (
        position is Stance.OFFERED or (position is Stance.SUPPOSED and not is_true)
    ):
        return Finding(f"“{text}” is put forward, but {case.the_offer}")
    return Finding(None if is_true else f"“{text}” is stated, but {case.actual(name)}")
