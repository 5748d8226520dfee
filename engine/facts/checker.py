"""The fact check."""

from collections.abc import Sequence

from pydantic import BaseModel, computed_field

from ...catalog import NO_ACTION, Playbook
from ..tables import Record, code_record
from .amounts import check_amounts
from .case import Facts, Figures
from .clauses import Parser
from .fit import check_fit
from .levels import check_levels
from .promises import check_promises
from .risks import check_risk

LONGEST_TEXT = 4_000
"""The most characters that are checked. A longer text fails unread."""

_OF_VALUES = {
    "a wrong fact or offer": check_levels,
    "an unsupported number": check_amounts,
    "a wrong level of risk": check_risk,
}
_OF_MEANING = {
    "an unsupported promise": check_promises,
    "a false claim that the offer answers the reason": check_fit,
}


class Verdict(BaseModel, frozen=True):
    """What the fact check found."""

    problems: list[str]
    """Each quotes the words at fault and says what is true."""
    faults: list[str]
    """The kinds of problem, in words that quote nothing and are safe to pass on."""
    claims: int
    """How many claims were found and checked."""

    @computed_field
    @property
    def ok(self) -> bool:
        """Whether the text has no problem."""
        return not self.problems


class FactChecker:
    """Checks English text about a customer against their row and the offer's terms.

    It reads levels, services held or lacked, amounts, lengths of time, percentages, offers and
    promises. Proposed states, fair rounding and comparisons pass. A number or a benefit that it
    cannot support fails.
    """

    def __init__(self, playbook: Playbook | str) -> None:
        self.playbook = Playbook.of(playbook)
        self._parse = Parser(self.playbook)

    def check(
        self,
        text: str,
        *,
        customer: Record,
        action: str | Sequence[str] | None = None,
        figures: Figures | None = None,
        evidence: str | None = None,
    ) -> Verdict:
        """Check a text.

        Args:
            text: What is to be shown or said.
            customer: The customer's row.
            action: The id of the offer that the text is about, or several. With None or `NONE`,
                it may offer nothing.
            figures: Computed numbers that it may quote, as a list or by name. One from 0 to 1
                may be quoted as a percentage. Those named `risk` and `risk_drop` or `risk_after`
                are held to those roles.
            evidence: What a verifier will judge the text by. Only figures and stated values are
                then checked. The role of a figure that stands in it is left to the verifier, as
                is whether something that an offer brings is proposed or said to be held.
        """
        if len(text) > LONGEST_TEXT:
            problem = f"The text is over {LONGEST_TEXT:,} characters"
            return Verdict(problems=[problem], faults=["too much text"], claims=0)
        named = [action] if isinstance(action, str) else action or ()
        offers = [self.playbook.action(each) for each in named if each != NO_ACTION]
        coded = code_record(customer, self.playbook).customers
        case = Facts(self.playbook, coded, offers, () if figures is None else figures, evidence)
        checks = _OF_VALUES | _OF_MEANING if evidence is None else _OF_VALUES
        findings = [
            (fault, finding.problem)
            for clause in self._parse(text)
            for fault, check in checks.items()
            for finding in check(clause, case)
        ]
        found = {problem: fault for fault, problem in findings if problem}
        faults = [*dict.fromkeys(found.values())]
        return Verdict(problems=[*found], faults=faults, claims=len(findings))
