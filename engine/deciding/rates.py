"""The rates that a ledger has shown, each weighed against the playbook's guess."""

from pydantic import BaseModel

from ...catalog import Action, Playbook

GUESS_IS_WORTH = 20
"""How many answers a guess counts for."""

Count = tuple[float, float]
"""How many did, out of how many. Older answers count for less than one."""

NO_CONCERN = ""


class Rates(BaseModel, frozen=True):
    """Counts of answers. Those who call to leave are kept apart from those who are approached."""

    outbound: dict[str, Count] = {}
    """Acceptances by action, in campaigns and of offers that were made unprompted."""
    inbound: dict[str, dict[str, Count]] = {}
    """Those of callers, by action and concern."""
    askers: Count = (0, 0)
    """How many left, of those who asked to and then accepted nothing."""
    since: dict[str, str] = {}
    """For an action whose terms have changed, the time from which answers count."""

    def acceptance(self, action: Action) -> float | None:
        """Give the share who accept when they are approached."""
        guess = action.acceptance
        return guess if guess is None else _blend(guess, self.outbound.get(action.id, (0, 0)))

    def acceptance_on_a_call(self, action: Action, concern: str | None) -> float | None:
        """Give the share of callers who accept. Other concerns inform one with few answers."""
        guess, by_concern = action.acceptance, self.inbound.get(action.id, {})
        if guess is None or not by_concern:
            return guess
        own = by_concern.get(concern or NO_CONCERN, (0, 0))
        did, of = (
            sum(each) - mine
            for each, mine in zip(zip(*by_concern.values(), strict=True), own, strict=True)
        )
        return _blend(_blend(guess, (did, of)), own)

    def leaving_risk(self, playbook: Playbook) -> float:
        """Give the risk of someone who asks to leave."""
        return _blend(playbook.calls.leaving_risk, self.askers)


def _blend(guess: float, count: Count) -> float:
    did, of = count
    return (guess * GUESS_IS_WORTH + did) / (GUESS_IS_WORTH + of) if of else guess
