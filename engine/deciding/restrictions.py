"""What is closed, assigned or forbidden for some customers, as the stages need to know it."""

from dataclasses import dataclass
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import NDArray

HeldBack = Literal["left", "opted_out", "control", "accepted", "status_unknown"]
"""Why nothing may be sent to someone. Where several hold, the first is given."""

HELD_BACK: tuple[HeldBack, ...] = get_args(HeldBack)
LEFT = HELD_BACK.index("left")
FREE = -1
NO_OFFER = -1


@dataclass(frozen=True)
class Restrictions:
    """A row a customer."""

    held_back: NDArray[np.int8]
    """Positions in `HELD_BACK`, or `FREE`."""
    closed_bits: NDArray[np.uint8]
    """A bit an action, set where it is closed. A catalog may hold thousands."""
    assigned: NDArray[np.int16]
    """The action that a running campaign has chosen, or `NO_OFFER`."""

    def __getitem__(self, rows: Any) -> Self:
        """Give some of the rows."""
        return type(self)(self.held_back[rows], self.closed_bits[rows], self.assigned[rows])

    def closed(self, actions: int) -> NDArray[np.bool_]:
        """Tell what cannot be offered, with a row an action. For a leaver, that is everything."""
        closed = np.unpackbits(self.closed_bits, axis=1, count=actions).view(bool)
        return closed.T | (self.held_back == LEFT)
