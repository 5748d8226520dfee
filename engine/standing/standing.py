"""Where some people stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...catalog import NO_ACTION, Calls
from ..deciding import FREE, HELD_BACK, HeldBack, Placement, Restrictions, labels_at
from ..tables import Mask

OPTED_OUT = Placement(arm="do_not_contact", action=NO_ACTION)


@dataclass(frozen=True)
class Standing:
    """A row a person."""

    restrictions: Restrictions
    placements: Sequence[Placement]
    place: NDArray[np.int32]
    """Positions in `placements`, or -1 for someone in no campaign who has not opted out."""
    expires: NDArray[np.datetime64]
    """When an outcome of theirs will be forgotten, in UTC. Only then, or with a new row in the
    ledger or the end of a campaign, does their standing change."""
    declined_at: NDArray[np.datetime64]
    unanswered_at: NDArray[np.datetime64]
    """When they last did so, or long ago."""

    def rests_until(self, calls: Calls) -> NDArray[np.datetime64]:
        """Say when each may be called again, after a refusal or a call that nobody answered."""
        after_declined, after_no_answer = (
            np.timedelta64(timedelta(days=days))
            for days in (calls.days_after_declined, calls.days_after_no_answer)
        )
        return np.maximum(self.declined_at + after_declined, self.unanswered_at + after_no_answer)

    def is_held_back(self, why: HeldBack) -> Mask:
        """Tell for whom this is the first cause that nothing may be sent."""
        return self.restrictions.held_back == HELD_BACK.index(why)

    @property
    def has_opted_out(self) -> Mask:
        """Who must never be contacted first."""
        return self.place == self.placements.index(OPTED_OUT)

    def held_back(self, row: int) -> HeldBack | None:
        """Give the first cause that nothing may be sent to one person."""
        position = self.restrictions.held_back[row]
        return None if position == FREE else HELD_BACK[position]

    def placement(self, row: int) -> Placement | None:
        """Give one person's place in a campaign or on the do-not-contact list."""
        return self.placements[self.place[row]] if self.place[row] >= 0 else None

    def held_back_column(self) -> Any:
        """Give each cause as text."""
        return labels_at(HELD_BACK, self.restrictions.held_back)

    def campaign_columns(self) -> dict[str, Any]:
        """Give each person's `arm`, and the offer that they were `assigned`."""
        return {
            "arm": labels_at([each.arm for each in self.placements], self.place),
            "assigned": labels_at([each.action for each in self.placements], self.place),
        }
