"""Makes a table with a row for each customer on a date, from what was known at its end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...catalog import CarreError, Playbook
from ...catalog.errors import suggest
from ...catalog.history import DATE_PROBLEM, SNAPSHOT_DATE
from ...catalog.spelling import fold_name
from ..system import in_order
from ..tables import Days, date_of, find_header, id_column
from .features import derived_columns, features_of, of_a_stay
from .logs import BLOCK, Log
from .stays import Rows, Stays
from .tally import Tally
from .timeline import has_stopped


@dataclass(frozen=True)
class Snapshots:
    """An export that has been read."""

    playbook: Playbook
    frame: pd.DataFrame
    stays: Stays
    logs: Sequence[Log]
    as_of: int

    def current(self) -> pd.DataFrame:
        """Give everyone as they are at the export. A leaver's tenure is that of their last stay."""
        stays, as_of = self.stays, self.as_of
        for log in (each for each in self.logs if has_stopped(each.span, as_of)):
            raise CarreError(
                f"{log.declared.table} stops on {date_of(log.span.last)}, but the export is of "
                f"{date_of(as_of)}, so everyone would look idle. Export it again, or give the "
                "right date with --as-of."
            )
        for log in self.logs:
            if (
                log.span.first - 3 * log.span.gap
                > as_of - (longest := max(log.declared.windows)) + 1
            ):
                raise CarreError(
                    f"{log.declared.table} begins on {date_of(log.span.first)}, and its last "
                    f"{longest} days are counted. Export more of it."
                )
        in_force, begun = stays.in_force(as_of), stays.last_begun(as_of)
        rows = np.where(in_force >= 0, in_force, np.where(begun >= 0, begun, stays.last_rows))
        ended = np.where((in_force < 0) & (begun >= 0), stays.until[rows], np.nan)
        blocks = np.split(rows, range(BLOCK, len(rows), BLOCK))
        tables = in_order(lambda some: self._table(some, np.full(len(some), as_of)), blocks)
        table = pd.concat(tables, ignore_index=True)

        # A status of having left that no date contradicts is believed.
        is_undated = stays.said_to_have_left & np.isinf(stays.until[rows])
        late = {x: f"they start after {date_of(as_of)}" for x in np.flatnonzero(begun < 0)}
        problems = pd.Series(late | stays.problems, dtype="str").reindex(table.index)
        target = self._target(np.where(is_undated, as_of, ended))
        return table.assign(**{self.playbook.target.column: target, DATE_PROBLEM: problems})

    def past(self, days: Sequence[int], most: Sequence[int] = ()) -> Iterator[pd.DataFrame]:
        """Give those who were customers on each day, and whether they left within the horizon.

        Args:
            days: The dates of the snapshots.
            most: For each, how many customers to draw at random, if not all are wanted.
        """
        stays, horizon, is_sound = self.stays, self.playbook.horizon or 0, self.stays.is_sound
        grid = np.array([np.where(is_sound, stays.in_force(day), -1) for day in days], np.int32)
        rng = np.random.default_rng(0)
        for rows, limit in zip(grid, most, strict=False):
            rows[rng.permutation(np.flatnonzero(rows >= 0))[limit:]] = -1

        def block(part: np.ndarray) -> pd.DataFrame:
            rows = part[part >= 0]
            day = np.array(days)[(part >= 0).nonzero()[0]]
            ended = np.where(stays.until[rows] <= day + horizon, stays.until[rows], np.nan)
            table = self._table(rows, day)
            return table.assign(**{self.playbook.target.column: self._target(ended)})

        parts = np.split(grid, range(BLOCK, stays.people, BLOCK), axis=1)
        return in_order(block, [each for each in parts if each.max(initial=-1) >= 0])

    @cached_property
    def _undated(self) -> pd.DataFrame:
        """The id, and the declared columns that the table holds itself."""
        playbook = self.playbook
        assert playbook.history
        derived = {fold_name(each.name) for each in derived_columns(playbook.history)}
        columns = {playbook.id: id_column(self.frame, playbook)}
        for column in (x for x in playbook.columns if fold_name(x.name) not in derived):
            if (header := find_header(self.frame.columns, column.name)) is not None:
                columns[column.name] = self.frame[header]
            elif not column.protected:
                raise CarreError(
                    f"{column.name} is no column of the customers, and none that their dates and "
                    "events give. If you changed `history`, change `columns` to match. "
                    + suggest(column.name, (x.name for x in derived_columns(playbook.history)))
                )
        return pd.DataFrame(columns)

    def _table(self, rows: Rows, days: Rows) -> pd.DataFrame:
        since = np.fmin(self.stays.since[rows], days)
        values = of_a_stay(since, np.fmin(self.stays.until[rows], days))
        for log in self.logs:
            # A daily log that is a few days behind is counted up to its own last day.
            known = np.minimum(days, log.span.last) if log.span.gap == 1 else days
            tally = Tally(log, self.stays.person[rows], known)
            wanted = (x for x in features_of(log.declared) if x.column.name in self._declared)
            values |= {each.column.name: each.of(tally, days - since + 1) for each in wanted}
        table = self._undated.take(rows).reset_index(drop=True)
        table.insert(1, SNAPSHOT_DATE, _as_dates(days.astype(float)))
        derived = pd.DataFrame({x: y for x, y in values.items() if x in self._declared}, copy=False)
        return pd.concat([table, derived], axis=1)

    @cached_property
    def _declared(self) -> set[str]:
        return {column.name for column in self.playbook.columns}

    def _target(self, ended: Days) -> pd.Series:
        target = self.playbook.target
        if target.dated:
            return _as_dates(ended)
        levels = pd.array([target.left[0], target.stayed[0]], "str")
        return pd.Series(levels.take(np.isnan(ended).astype(int)))


def _as_dates(days: Days) -> pd.Series:
    codes, distinct = pd.factorize(days)
    return pd.Series(pd.array([*map(date_of, distinct)], "str").take(codes, allow_fill=True))
