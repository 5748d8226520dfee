"""Says what may be sent to each row of a table. Tables, files and Spark frames all come here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np
import pandas as pd

from ...catalog import NO_ACTION
from ..advisor import Advisor
from ..deciding import Candidates, Prescription, Restrictions
from ..standing import Register
from ..tables import NOBODY, Ids, Location, Record, Source, already_left, as_ids, id_column

if TYPE_CHECKING:
    from ..ledger import Ledger

_WORDED = ("explanation", "wording", "wording_note")


class Rewriter(Protocol):
    """Puts explanations into other words. It changes no decision."""

    def expect(self, offers: int) -> None:
        """Hear how many explanations are coming, and raise to stop before any is sent."""
        ...

    def reword_all(self, cases: Iterable[tuple[Prescription, Record]]) -> Iterator[Prescription]:
        """Give each prescription back, in order."""
        ...


@dataclass(frozen=True)
class Sender:
    """An advisor that follows a ledger, for one part of a table after another."""

    advisor: Advisor
    register: Register
    explain: bool = True
    candidates: Candidates | None = None
    rewriter: Rewriter | None = None

    def prescribe(self, frame: pd.DataFrame, people: Ids | None = None) -> pd.DataFrame:
        """Give the columns of `Advisor.prescribe`, and then `held_back`."""
        playbook = self.advisor.playbook
        people = Ids(as_ids(id_column(frame, playbook))) if people is None else people
        standing = self.register.standing(people, already_left(frame, playbook))
        restrictions = standing.restrictions
        table = self.advisor.prescribe(
            frame, explain=self.explain, candidates=self.candidates, restrictions=restrictions
        )
        if self.rewriter:
            table = table.assign(**self._reworded(self.rewriter, frame, table, restrictions))
        marks = standing.campaign_columns() if self.register.has_placements else {}
        return table.assign(**marks, held_back=standing.held_back_column())

    def _reworded(
        self, rewriter: Rewriter, frame: pd.DataFrame, table: pd.DataFrame, rules: Restrictions
    ) -> dict[str, pd.api.extensions.ExtensionArray]:
        rows = np.flatnonzero(table["action"] != NO_ACTION)

        def cases() -> Iterator[tuple[Prescription, Record]]:
            for row, record in zip(rows, frame.iloc[rows].to_dict("records"), strict=True):
                own = rules[row : row + 1]
                yield (
                    self.advisor.advise(record, candidates=self.candidates, restrictions=own),
                    record,
                )

        columns = {name: np.full(len(table), None) for name in _WORDED}
        columns["explanation"][:] = table["explanation"].to_numpy(object)
        columns["wording"][table["problem"].isna()] = "built-in"
        for row, worded in zip(rows, rewriter.reword_all(cases()), strict=True):
            for name, values in columns.items():
                values[row] = getattr(worded, name)
        return {name: pd.array(values, "str") for name, values in columns.items()}


def prescribe_table(
    advisor: Advisor,
    frame: Source | Location,
    ledger: "Ledger | None" = None,
    *,
    explain: bool = True,
    candidates: Candidates | None = None,
) -> pd.DataFrame:
    """Say what may be sent to each row, as `carre prescribe` does.

    Returns:
        The columns of `Advisor.prescribe`, and `held_back`: why `action` is `NONE` for someone who
        has left, opted out, is a control or has just accepted. If the ledger has a running
        campaign or an opt-out, `arm` and `assigned` come before it.
    """
    frame = advisor.export(frame).frame
    people = Ids(as_ids(id_column(frame, advisor.playbook)))
    register = Register.of(ledger, advisor.playbook, twins=people.twins if ledger else NOBODY)
    return Sender(advisor, register, explain, candidates).prescribe(frame, people)
