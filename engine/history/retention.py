"""How many customers stay how long: Kaplan-Meier curves, which allow for unfinished stays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..tables import Days
from .features import DAYS_A_MONTH
from .stays import Stays
from .timeline import leavers_kept

# With fewer customers than this still in view, a curve would be mostly chance.
_FEWEST_IN_VIEW = 30
_MOST_COHORTS = 6


@dataclass(frozen=True)
class Retention:
    """Stays, in days from their start."""

    since: Days
    entered: Days
    """When each came into view. Before leavers were kept, a stay could not be seen to end."""
    lasted: Days
    has_ended: NDArray[np.bool_]

    @classmethod
    def of(cls, stays: Stays, as_of: int) -> Self:
        """Take the stays that were in view at some time."""
        first, last = leavers_kept(stays, as_of)
        since, until = stays.since[stays.whole], stays.until[stays.whole]
        entered, lasted = np.maximum(first - since, 0), np.minimum(until, last) - since
        seen = lasted > entered
        return cls(since[seen], entered[seen], lasted[seen], (until <= last)[seen])

    def curve(self) -> NDArray[np.float64]:
        """Give the share still here after each whole month, from 0, while enough are in view."""
        size = int(self.lasted.max(initial=0)) + 1
        came, went, left = (
            np.bincount(each.astype(int), minlength=size)
            for each in (self.entered, self.lasted, self.lasted[self.has_ended])
        )
        in_view = np.append(0, (came - went).cumsum()[:-1])
        staying = (1 - left / in_view.clip(min=1)).cumprod()
        end = np.flatnonzero(in_view >= _FEWEST_IN_VIEW).max(initial=0)
        return staying[np.arange(0, end + 1, DAYS_A_MONTH).astype(int)]

    def leaving(self) -> tuple[float, ...]:
        """Give the share who leave in each month, and last that of a month of the final year."""
        curve = self.curve().clip(min=1e-9)
        staying = curve[1:] / curve[:-1]
        later = staying[-12:].prod() ** (1 / min(max(len(staying), 1), 12))
        return tuple(np.round(1 - np.append(staying, later), 6).tolist())

    def by_cohort(self) -> dict[str, list[float]]:
        """Give a curve for those who came in each year or, in a young business, each quarter."""
        is_whole = self.entered == 0
        months = (
            self.since.astype(np.int64).astype("datetime64[D]").astype("datetime64[M]").astype(int)
        )
        length = 12 if len({*months[is_whole] // 12}) > 2 else 3
        curves = {}
        for cohort in np.unique(months[is_whole] // length)[-_MOST_COHORTS:]:
            own = is_whole & (months // length == cohort)
            year, month = divmod(int(cohort) * length, 12)
            name = f"{1970 + year}" if length == 12 else f"{1970 + year} Q{month // 3 + 1}"
            curves[name] = Retention(*(x[own] for x in vars(self).values())).curve().tolist()
        return {name: curve for name, curve in curves.items() if len(curve) > 1}
