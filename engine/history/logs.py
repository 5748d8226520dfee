"""Reads event tables into DuckDB, as a few small numbers a row, and spills to disk as needed.

SQL reads the cells that are written in the usual way. Each distinct cell of any other kind is read
once, by the same code as a cell of any table.
"""

import glob
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from ...catalog import CarreError, Category, Number, Playbook
from ...catalog.history import EventTable
from ...catalog.spelling import fold_name
from ..tables import (
    TIME_OF_DAY,
    Converter,
    Delimited,
    Source,
    as_ids,
    code_column,
    id_column,
    is_delimited,
    is_parquet,
    named_column,
    read_days,
    require_headers,
)
from .joining import rows_of
from .spans import Span
from .stays import Rows

_SETTINGS = {
    "memory_limit": "1GB",
    "preserve_insertion_order": False,
    "autoinstall_known_extensions": False,
}
_BATCH_ROWS = 1_000_000

Batch = dict[str, NDArray[Any]]
"""Events as arrays: `person`, `day`, `kind0` and so on, and `amount0` and so on."""


@dataclass(frozen=True)
class Log:
    """An event table that has been read."""

    declared: EventTable
    span: Span
    rows: int
    unused: int
    """How many rows are of no known customer, or have no date."""
    _database: Any
    _name: str

    def batches(self, people: range, days: range) -> Iterator[Batch]:
        """Give the events of a range of customers on a range of days."""
        query = (
            f"SELECT COLUMNS('^(person|day|kind|amount)') FROM {self._name} "
            f"WHERE person BETWEEN {people[0]} AND {people[-1]} "
            f"AND day BETWEEN {days[0]} AND {days[-1]}"
        )
        with self._database.cursor() as cursor:
            for batch in cursor.sql(query).to_arrow_reader(_BATCH_ROWS):
                yield {x: batch[x].to_numpy(zero_copy_only=False) for x in batch.schema.names}

    def people(self) -> Rows:
        """Give the customers who have any event."""
        query = f"SELECT DISTINCT person FROM {self._name} WHERE person IS NOT NULL"
        return self._database.execute(query).fetchnumpy()["person"]


class _Field(NamedTuple):
    name: str
    usual: str
    """SQL for the value of a cell that is written in the usual way, and NULL for any other."""
    unusual: str
    """SQL for the text of any other cell."""
    read: Callable[[pd.Series], NDArray[np.float64]]
    """From such texts to their values, with NaN for one that has none."""


@contextmanager
def open_logs(
    source: Source, playbook: Playbook, frame: pd.DataFrame, person: Rows
) -> Iterator[list[Log]]:
    """Read a playbook's event tables, for the customer table `frame` whose rows are of `person`."""
    if not playbook.history or not playbook.history.events:
        yield []
        return
    import duckdb

    with (
        TemporaryDirectory(prefix="carre-") as folder,
        duckdb.connect(config=_SETTINGS | {"temp_directory": folder}) as database,
    ):
        database.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
        logs = []
        for number, declared in enumerate(playbook.history.events):
            ids = named_column(frame, declared.matches) if declared.matches else None
            ids = id_column(frame, playbook) if ids is None else ids
            logs.append(_Reader(database, source, declared, f"log{number}").read(ids, person))
        yield logs


@dataclass(frozen=True)
class _Reader:
    database: Any
    source: Source
    declared: EventTable
    name: str

    def read(self, ids: pd.Series, person: Rows) -> Log:
        import duckdb

        known = pd.DataFrame({"id": as_ids(ids), "person": person.astype(np.int32)})
        self.database.register("people", pa.table(known.dropna().drop_duplicates("id")))
        table, fields = self.source.table_named(self.declared.table), None
        # Whatever DuckDB cannot read, carre's own reader either can, or says why not.
        with suppress(duckdb.Error):
            if (cells := self._straight_from_files(table)) is not None:
                fields = self._store(cells, ids, person)
        for field in fields or self._store_parts(table, ids, person):
            self._read_unusual(field)
        return self._summed_up()

    @property
    def _columns(self) -> list[str]:
        log = self.declared
        return [log.id, log.date, *log.kinds, *log.amounts]

    def _positions(self, headers: Sequence[str]) -> list[int]:
        try:
            found = require_headers(headers, self._columns)
        except CarreError as error:
            raise CarreError(f"{self.declared.table}: {error}") from None
        return [[*headers].index(found[name]) for name in self._columns]

    def _straight_from_files(self, table: str) -> Any:
        """Give the wanted columns as `c0` and so on, if DuckDB can read the files itself."""
        files = self.source.files(table)
        paths = [glob.escape(str(each.absolute())) for each in files]
        if files and all(map(is_parquet, files)):
            cells = self.database.read_parquet(paths, hive_partitioning=False)
            headers = cells.columns
        elif files and all(map(is_delimited, files)):
            texts = [Delimited(x, frozenset(map(fold_name, self._columns))) for x in files]
            headers, separator = texts[0].headers, texts[0].separator
            if not all(each.is_plain and each.headers == headers for each in texts):
                return None
            columns = {f"c{at}": "VARCHAR" for at in range(len(headers))}
            layout = {"sep": separator, "quotechar": '"', "escapechar": '"', "header": True}
            cells = self.database.read_csv(
                paths, columns=columns, auto_detect=False, hive_partitioning=False, **layout
            )
        else:
            return None
        places = enumerate(self._positions(headers))
        return cells.project(", ".join(f"#{place + 1} AS c{at}" for at, place in places))

    def _store_parts(self, table: str, ids: pd.Series, person: Rows) -> list[_Field]:
        fields: list[_Field] = []
        for part in self.source.parts(table, self._columns):
            places = enumerate(self._positions([*part.columns]))
            texts = {f"c{at}": pa.array(as_ids(part.iloc[:, place])) for at, place in places}
            cells = self.database.from_arrow(pa.table(texts))
            fields = self._store(cells, ids, person, is_more=bool(fields))
        return fields

    def _store(
        self, cells: Any, ids: pd.Series, person: Rows, *, is_more: bool = False
    ) -> list[_Field]:
        def whose(texts: pd.Series) -> NDArray[np.float64]:
            return np.append(person, np.nan)[rows_of(texts, ids)]

        is_text = [str(each) == "VARCHAR" for each in cells.types]
        fields = [
            _Field("person", "people.person", "c0::VARCHAR", whose),
            _date_field(
                self.declared.date, is_typed=str(cells.types[1]).startswith(("DATE", "TIME"))
            ),
        ]
        for number, (column, levels) in enumerate(self.declared.kinds.items()):
            fields.append(_kind_field(f"kind{number}", f"c{len(fields)}", column, levels))
        for number, column in enumerate(self.declared.amounts):
            at = len(fields)
            fields.append(self._amount_field(f"amount{number}", f"c{at}", column, is_text[at]))
        values = ", ".join(
            f"{x.usual} AS {x.name}, "
            f"CASE WHEN {x.usual} IS NULL THEN {x.unusual} END AS odd_{x.name}"
            for x in fields
        )
        cells.create_view("cells")
        verb = f"INSERT INTO {self.name}" if is_more else f"CREATE TABLE {self.name} AS"
        self.database.execute(
            f"{verb} SELECT {values} FROM cells LEFT JOIN people ON c0::VARCHAR = people.id"
        )
        return fields

    def _amount_field(self, name: str, cell: str, column: str, is_text: bool) -> _Field:
        def read(texts: pd.Series) -> NDArray[np.float64]:
            query = f"SELECT 1 FROM {self.name} WHERE {name} % 1 <> 0 LIMIT 1"
            has_points = self.database.execute(query).fetchone()
            table = pd.DataFrame({column: texts})
            Converter(self.source.decimal or ("." if has_points else None), semicolons=False)(
                table, [0]
            )
            return code_column(Number(name=column, type="number"), table[column]).values

        usual = f"TRY_CAST({cell} AS DOUBLE)"
        # A point before three digits may be a thousands mark.
        is_clear = f"isfinite({usual})" + (f" AND {cell} NOT LIKE '%.___'" if is_text else "")
        return _Field(name, f"CASE WHEN {is_clear} THEN {usual} END", f"{cell}::VARCHAR", read)

    def _read_unusual(self, field: _Field) -> None:
        name, odd = field.name, f"odd_{field.name}"
        query = f"SELECT DISTINCT {odd} FROM {self.name} WHERE {odd} IS NOT NULL"
        texts = self.database.sql(query).to_arrow_table().column(0).to_pandas()
        found = pd.DataFrame({"text": texts, "value": field.read(texts) if len(texts) else 0})
        if len(found := found.dropna()):
            self.database.register("found", pa.table(found))
            self.database.execute(
                f"CREATE OR REPLACE TABLE {self.name} AS SELECT events.* REPLACE "
                f"(coalesce({name}, cast_to_type(found.value, {name})) AS {name}) "
                f"FROM {self.name} events LEFT JOIN found ON {odd} = found.text"
            )

    def _summed_up(self) -> Log:
        query = f"SELECT day, count(*), count(person) FROM {self.name} GROUP BY day ORDER BY day"
        by_day = np.array(self.database.execute(query).fetchall(), float).reshape(-1, 3)
        rows, (days, _, counts) = by_day[:, 1].sum(), by_day[~np.isnan(by_day[:, 0])].T
        log = self.declared
        if by_day[np.isnan(by_day[:, 0]), 1].sum() > rows / 2:
            raise CarreError(f"Most rows of {log.table} have no date under {log.date}.")
        if not counts.any():
            raise CarreError(f"No row of {log.table} has a customer's id under {log.id}.")
        span = Span.of(days, by_day[: len(days), 1])
        return Log(log, span, int(rows), int(rows - counts.sum()), self.database, self.name)


def _date_field(column: str, *, is_typed: bool) -> _Field:
    text = "c1::VARCHAR"
    date = f"CASE WHEN {text} LIKE '____-__-__%' THEN TRY_CAST({text} AS DATE) END"
    usual = f"({'c1::DATE' if is_typed else date} - DATE '1970-01-01')::INTEGER"
    if not is_typed:
        is_unix = f"regexp_full_match({text}, '1\\d{{9}}(\\d{{3}})?')"
        usual = (
            f"coalesce({usual}, CASE WHEN {is_unix} THEN left({text}, 10)::INTEGER // 86400 END)"
        )
    unusual = f"regexp_replace({text}, '{TIME_OF_DAY}', '')"
    return _Field("day", usual, unusual, lambda texts: read_days(texts.rename(column)))


def _kind_field(name: str, cell: str, column: str, levels: tuple[str, ...]) -> _Field:
    """Number a column's levels from 1, with 0 for any other value."""
    category = Category(name=column, type="category", levels=levels)
    quoted = ("'" + level.replace("'", "''") + "'" for level in levels)
    cases = " ".join(f"WHEN {level} THEN {code}" for code, level in enumerate(quoted, start=1))
    usual = f"(CASE coalesce({cell}::VARCHAR, '') WHEN '' THEN 0 {cases} END)::UTINYINT"
    return _Field(name, usual, f"{cell}::VARCHAR", lambda x: code_column(category, x).values + 1.0)
