"""Who may be in a campaign, and which offers are still open to them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalog import Playbook
from ..standing import Register
from ..tables import (
    NOBODY,
    Book,
    Directory,
    Ids,
    Mask,
    already_left,
    as_text,
    checked_ids,
    tell_apart,
)

if TYPE_CHECKING:
    from ..ledger import Ledger

DO_NOT_CONTACT = "on the do-not-contact list"


@dataclass
class Audience:
    """Why each customer is left out, as a position in `reasons`, or -1 for one who is not."""

    why: NDArray[np.intp]
    closed: Mask
    """The offers that the ledger has closed, with a row an action."""
    reasons: list[str] = field(default_factory=list)
    strangers: int = 0
    """How many on the do-not-contact list are not in the table."""

    def leave_out(self, rows: NDArray[np.bool_], reason: str) -> None:
        """Give a reason to those of some rows that have none yet."""
        self.why[rows & (self.why < 0)] = len(self.reasons)
        self.reasons.append(reason)


def audience_of(
    directory: Directory,
    book: Book,
    playbook: Playbook,
    do_not_contact: Collection[str],
    ledger: "Ledger | None",
) -> Audience:
    """Apply every rule that does not depend on scores."""
    people, has_left = directory.people, already_left(directory.frame, playbook)
    twins = people.twins if ledger or len(do_not_contact) else NOBODY
    standing = Register.of(ledger, playbook, twins=twins).standing(people, has_left)
    closed = standing.restrictions.closed(len(playbook.actions))
    audience = Audience(np.full(book.size, -1), closed)
    is_listed, audience.strangers = _listed(people, do_not_contact)
    for rows, reason in [
        (standing.has_opted_out, "has opted out"),
        (is_listed, DO_NOT_CONTACT),
        (standing.is_held_back("left"), "has already left"),
        (has_left.isna(), f"their {playbook.target.column} is not a known value"),
        (~book.trusted, "the row cannot be trusted"),
        (directory.ids.isna().to_numpy(), "the row has no id"),
        (directory.is_repeated, "the id is on several rows"),
        (standing.is_held_back("accepted"), "accepted an offer lately"),
        (standing.place >= 0, "is in a running campaign"),
    ]:
        audience.leave_out(rows, reason)
    return audience


def _listed(people: Ids, ids: Collection[str]) -> tuple[Mask, int]:
    """Tell who is on a list, and count the people on it who are not in the table."""
    if not len(ids):
        return np.zeros(len(people), bool), 0
    people.refuse_lost_digits()
    listed = Ids(checked_ids(pd.Series([*map(as_text, ids)], dtype="str")))
    known, meant = (
        pd.Series(tell_apart(each.hashes, each.spellings, people.twins)[1])
        for each in (people, listed)
    )
    return known.isin(meant).to_numpy(), meant[~meant.isin(known)].nunique()
