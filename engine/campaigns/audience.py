"""Who may be in a campaign, and which offers are still open to them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ...catalog import Playbook
from ..standing import accepted_lately, recent_outcomes, settled_actions
from ..tables import Book, Directory, already_left, as_text, loose_id, loose_ids

if TYPE_CHECKING:
    from ..ledger import Ledger

DO_NOT_CONTACT = "on the do-not-contact list"


@dataclass
class Audience:
    """Why each customer is left out, as a position in `reasons`, or -1 for one who is not."""

    why: NDArray[np.intp]
    reasons: list[str] = field(default_factory=list)
    closed: dict[int, list[str]] = field(default_factory=dict)
    """The actions that the ledger has settled, by row."""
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
    audience = Audience(np.full(book.size, -1))
    listed = {*map(loose_id, map(as_text, do_not_contact))}
    if barred := [*listed, *(ledger.do_not_contact.all() if ledger else ())]:
        known = loose_ids(directory.ids)
        is_barred = known.isin(barred).to_numpy()
        audience.leave_out(is_barred, DO_NOT_CONTACT)
        audience.strangers = len(listed - {*known[is_barred]})

    gone = already_left(directory.frame, playbook)
    audience.leave_out(gone.fillna(False).to_numpy(bool), "has already left")
    audience.leave_out(gone.isna(), f"their {playbook.target.column} is not a known value")
    audience.leave_out(~book.trusted, "the row cannot be trusted")
    audience.leave_out(directory.ids.isna().to_numpy(), "the row has no id")
    audience.leave_out(directory.ids.duplicated(keep=False).to_numpy(), "the id is on several rows")
    if ledger:
        recent = recent_outcomes(ledger, playbook)
        audience.leave_out(directory.marks(accepted_lately(recent)), "accepted an offer lately")
        drawn = ledger.campaigns.placements()["customer_id"]
        audience.leave_out(directory.marks(drawn), "is in a running campaign")
        for row in directory.marks(recent).nonzero()[0].tolist():
            entries = recent.get(directory.ids.iloc[row], [])
            audience.closed[row] = settled_actions(playbook, entries)
    return audience
