"""Reads a ledger once, and then says where any people stand. These are all of its rules.

- Someone who has left gets nothing, until that row is undone.
- The latest opt-out or opt-in, of the business's own or for all businesses, decides on contact.
- For the playbook's `remember_days`, a declined offer is closed. So is its whole family, if they
  refused that or accepted the offer, and someone who accepted is not approached again.
- While a campaign runs, its control group is not approached, and others get their assigned offer.
"""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from ...catalog import Action, Playbook
from ..deciding import FREE, HELD_BACK, NO_OFFER, Placement, Restrictions
from ..tables import NOBODY, Hashes, Ids, Mask, hash_texts, tell_apart
from .standing import OPTED_OUT, Standing

if TYPE_CHECKING:
    from ..ledger import Businesses, Ledger, Rows

_NO_PEOPLE = pd.Index(np.empty(0, np.uint64))
_NEVER, _ALWAYS = np.datetime64("9999-01-01", "us"), np.datetime64("0001-01-01", "us")


class Register:
    """What a ledger says of each person. Each array ends with the row of one that it never met.

    Args:
        ledger: With None, nobody has a record.
        business: Whose rows count, besides those that hold for all. With None, all do.
        actions: The offers that can be closed or assigned.
        remembered: How long an acceptance or a refusal counts.
        twins: Those of the table whose people will be asked about.
        only: The only people who will be asked about, if they are few.
    """

    def __init__(
        self,
        ledger: "Ledger | None",
        business: "Businesses",
        actions: Sequence[Action] = (),
        remembered: timedelta = timedelta(0),
        *,
        twins: Ids = NOBODY,
        only: Ids | None = None,
    ) -> None:
        self._actions, self._twins, self._has_ledger = actions, twins, ledger is not None
        self._positions = {action.id.casefold(): at for at, action in enumerate(actions)}
        self._people = self._squashed = _NO_PEOPLE
        self._squashed_at = np.array([_ALWAYS])
        self.placements = [OPTED_OUT]
        if ledger is None:
            self._allocate(0)
            return

        keys = None if only is None else {*only.keys.to_pylist(), *only.squashed.to_pylist()}
        which = {"keys": keys, "spelt": len(twins) > 0}
        outcomes = ledger.outcomes(business, offers_since=datetime.now(UTC) - remembered, **which)
        assigned = ledger.campaigns.assigned(ledger.campaigns.running(business), **which)
        outcomes = self._without_squashed(outcomes).told_apart(twins).standing()
        assigned = assigned.told_apart(twins)
        whose, people = pd.factorize(np.concatenate([outcomes.person, assigned.person]))
        self._people = _indexed(people)
        self._allocate(len(people))
        self._note_outcomes(outcomes, whose[: len(outcomes)], remembered)
        self._note_assignments(assigned, whose[len(outcomes) :])

    @classmethod
    def of(
        cls,
        ledger: "Ledger | None",
        playbook: Playbook,
        *,
        twins: Ids = NOBODY,
        only: Ids | None = None,
    ) -> Self:
        """Read a ledger for a playbook."""
        remembered = timedelta(days=playbook.remember_days)
        return cls(
            ledger, playbook.businesses, playbook.actions, remembered, twins=twins, only=only
        )

    @property
    def is_empty(self) -> bool:
        """Whether the ledger says nothing of anyone."""
        return self._people.empty and self._squashed.empty

    @property
    def has_placements(self) -> bool:
        """Whether anyone is in a running campaign or has opted out."""
        return len(self.placements) > 1 or bool(self._opted_out.any()) or len(self._squashed) > 0

    def standing(self, ids: Ids, has_left: Any = None) -> Standing:
        """Say where some people stand.

        Args:
            ids: Theirs, as their table spells them.
            has_left: What their table says, with NA where it cannot be read.

        Raises:
            CarreError: If an id has lost digits, so that its rows could not be found.
        """
        rows = np.full(len(ids), -1)
        if self._has_ledger:
            ids.refuse_lost_digits()
        if not self.is_empty:
            people = tell_apart(ids.hashes, ids.spellings, self._twins)[1]
            rows = self._people.get_indexer(pd.Index(people))
        has_left = pa.array(np.zeros(len(ids), bool) if has_left is None else has_left, pa.bool_())
        is_unknown = has_left.is_null().to_numpy(zero_copy_only=False)
        has_left = has_left.fill_null(False) if has_left.null_count else has_left
        opted_out, place = self._opted_out[rows] | self._is_squashed(ids, rows), self._place[rows]
        is_control = np.array([*(each.arm == "control" for each in self.placements), False])
        causes = {
            "left": self._left[rows] | has_left.to_numpy(zero_copy_only=False),
            "opted_out": opted_out,
            "control": is_control[place],
            "accepted": self._accepted[rows],
            "status_unknown": is_unknown,
        }
        held_back = np.full(len(ids), FREE, np.int8)
        for position, cause in reversed([*enumerate(HELD_BACK)]):
            held_back[causes[cause]] = position
        place[opted_out] = self.placements.index(OPTED_OUT)
        offers = [self._position(each.action) for each in self.placements]
        assigned = np.array([*offers, NO_OFFER], np.int16)[place]
        restrictions = Restrictions(held_back, self._closed[rows], assigned)
        times = (self._expires[rows], self._declined_at[rows], self._unanswered_at[rows])
        return Standing(restrictions, self.placements, place, *times)

    def _allocate(self, people: int) -> None:
        size = people + 1
        self._left, self._opted_out, self._accepted = np.zeros((3, size), bool)
        self._closed = np.zeros((size, (len(self._actions) + 7) // 8), np.uint8)
        self._consent_at, self._declined_at, self._unanswered_at = np.full((3, size), _ALWAYS)
        self._expires = np.full(size, _NEVER)
        self._place = np.full(size, -1, np.int32)

    def _without_squashed(self, outcomes: "Rows") -> "Rows":
        """Set the opt-outs of format 1 aside, since they are matched in a way of their own."""
        if not any(kind.squashed for kind in outcomes.kinds):
            return outcomes
        outcomes = outcomes.not_undone()
        is_squashed = outcomes.each(lambda kind: kind.squashed)
        squashed = outcomes[is_squashed]
        latest = pd.Series(squashed.at).groupby(squashed.person).max()
        self._squashed = _indexed(latest.index.to_numpy())
        self._squashed_at = np.array([*latest.to_numpy(), _ALWAYS])
        return outcomes[~is_squashed]

    def _note_outcomes(self, rows: "Rows", whose: NDArray[np.intp], remembered: timedelta) -> None:
        def are(*outcomes: str) -> Mask:
            return rows.each(lambda kind: kind.outcome in outcomes and self._is_ours(kind))

        if not len(rows):
            return
        self._left[whose[are("left")]] = True
        self._opted_out[whose[are("opted_out")]] = True
        self._accepted[whose[are("accepted")]] = True
        consent, offers = are("opted_out", "opted_in"), are("accepted", "declined")
        for latest, some in [
            (self._consent_at, consent),
            (self._declined_at, are("declined")),
            (self._unanswered_at, are("no_answer")),
        ]:
            np.maximum.at(latest.view(np.int64), whose[some], rows.at[some].view(np.int64))
        whose, ends = whose[offers], rows.at[offers] + np.timedelta64(remembered)
        np.minimum.at(self._expires.view(np.int64), whose, ends.view(np.int64))
        closes = np.packbits(np.array([*map(self._closes, rows.kinds)], bool), axis=1)
        for column in np.flatnonzero(closes.any(axis=0)):
            np.bitwise_or.at(self._closed[:, column], whose, closes[rows.kind[offers], column])

    def _note_assignments(self, rows: "Rows", whose: NDArray[np.intp]) -> None:
        self._place[whose] = rows.kind + len(self.placements)
        self.placements += [Placement(**vars(kind)) for kind in rows.kinds]

    def _is_ours(self, kind: Any) -> bool:
        """Take an offer's outcome that names no business only if the offer is one of ours."""
        return bool(kind.business or not kind.action) or self._position(kind.action) != NO_OFFER

    def _closes(self, kind: Any) -> list[bool]:
        position = self._position(kind.action or "")
        family = kind.family if position == NO_OFFER else self._actions[position].family
        is_wide = kind.whole_family or kind.outcome == "accepted"
        closes = [
            at == position or (is_wide and action.family == family)
            for at, action in enumerate(self._actions)
        ]
        # To accept a bundle is to accept its parts, and to close a part is to close its bundles.
        if kind.outcome == "accepted" and position != NO_OFFER:
            had = {
                self._actions[self._position(x)].family for x in self._actions[position].combines
            }
            closes = [
                x or action.family in had for x, action in zip(closes, self._actions, strict=True)
            ]
        return [
            is_closed or any(closes[self._position(part)] for part in action.combines)
            for is_closed, action in zip(closes, self._actions, strict=True)
        ]

    def _position(self, action_id: str) -> int:
        return self._positions.get(action_id.casefold(), NO_OFFER)

    def _is_squashed(self, ids: Ids, rows: NDArray[np.intp]) -> Mask:
        """Tell who has an opt-out from format 1, and has said nothing since."""
        if self._squashed.empty:
            return np.zeros(len(ids), bool)
        found = self._squashed.get_indexer(pd.Index(hash_texts(ids.squashed)))
        return (found >= 0) & (self._squashed_at[found] >= self._consent_at[rows])


def _indexed(people: Hashes) -> pd.Index:
    index = pd.Index(people, copy=False)
    # Asking builds the index's table, which two threads must not do at once later.
    index.get_indexer(index[:1])
    return index
