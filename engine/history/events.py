"""Streams an event table through DuckDB, which turns its cells into numbers.

SQL reads the cells that are written in the usual way. Any other is read by the same code as a cell
of any table, once the whole column has shown how its dates and decimals are meant.
"""

import glob
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import feather

from ...catalog import CarreError, Category, Number
from ...catalog.history import EventTable
from ...catalog.spelling import fold_name
from ..system import ahead
from ..tables import (
    TIME_OF_DAY,
    Converter,
    Delimited,
    Source,
    as_ids,
    code_column,
    day_of,
    is_delimited,
    is_parquet,
    read_days,
    require_headers,
)
from .joining import rows_of
from .stays import Rows

FIRST_DAY, LAST_DAY = day_of("1901-01-01"), day_of("2099-01-01")

Events = dict[str, NDArray[Any]]
"""`person`, `day`, `kind0` and so on, and `amount0` and so on. A kind is numbered from 1."""

_SETTINGS = {"preserve_insertion_order": False, "autoinstall_known_extensions": False}
_BATCH_ROWS = 250_000


class UnreadableError(Exception):
    """DuckDB could not read a file by itself."""


class _Field(NamedTuple):
    name: str
    value: str
    """SQL that reads a cell in the usual way."""
    is_unusual: str
    """SQL that says when that value cannot be trusted."""
    text: str
    """SQL for the text to read it from then."""
    read: Callable[[pd.Series], NDArray[Any]]


def read_events(
    source: Source, log: EventTable, ids: pd.Series, person: Rows, folder: Path, *, is_direct: bool
) -> Iterator[Events]:
    """Give a table's events, in no order. A `person` or `day` that is unknown is -1 or NaN.

    Args:
        source: Holds the table.
        log: Declares it.
        ids: The ids of the customer table.
        person: The customer of each of those.
        folder: For batches that must wait.
        is_direct: Lets DuckDB open the files, where it can.
    """
    import duckdb

    fields, unusual, waiting = _fields(log, source), dict[str, pd.Index](), []
    with duckdb.connect(config={**_SETTINGS}) as database:
        database.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
        whose = _matcher(database, ids, person)
        try:
            for cells in _cells(database, source, log, is_direct):
                for batch in ahead(iter(_as_numbers(cells, fields).to_arrow_reader(_BATCH_ROWS))):
                    table = pa.table(batch).append_column("person", pa.array(whose(batch)))
                    if not (found := _unusual_texts(table, fields)):
                        yield _events(table, fields, {})
                        continue
                    unusual |= {x: y.union(unusual.get(x, y)) for x, y in found.items()}
                    waiting.append(folder / f"waiting{len(waiting)}")
                    feather.write_feather(table.drop_columns(["id", "key"]), waiting[-1])
        except (duckdb.Error, pa.ArrowException, OSError) as error:
            if is_direct:
                raise UnreadableError from error
            raise
    values = {
        each.name: pd.Series(each.read(texts.to_series()), texts, float)
        for each in fields
        if (texts := unusual.get(each.name)) is not None
    }
    for path in waiting:
        yield _events(feather.read_table(path), fields, values)
        path.unlink()


def _cells(database: Any, source: Source, log: EventTable, is_direct: bool) -> Iterator[Any]:
    """Give relations with the wanted columns, as `c0` and so on."""
    table, names = source.table_named(log.table), [log.id, log.date, *log.kinds, *log.amounts]

    def places(headers: Sequence[str]) -> Iterator[tuple[int, int]]:
        try:
            found = require_headers(headers, names)
        except CarreError as error:
            raise CarreError(f"{table}: {error}") from None
        return enumerate([*headers].index(found[name]) for name in names)

    if is_direct and (opened := _opened(database, source.files(table), names)):
        whole, headers = opened
        yield whole.project(", ".join(f"#{place + 1} AS c{at}" for at, place in places(headers)))
        return
    for part in source.parts(table, names):
        texts = {f"c{at}": as_ids(part.iloc[:, place]) for at, place in places([*part.columns])}
        yield database.from_arrow(pa.table(texts))


def _opened(database: Any, files: list[Path], names: list[str]) -> tuple[Any, Sequence[str]] | None:
    """Give some files as one relation, with their headers, if they are Parquet or plain CSV."""
    paths = [glob.escape(str(each.absolute())) for each in files]
    if files and all(map(is_parquet, files)):
        whole = database.read_parquet(paths, hive_partitioning=False)
        return whole, whole.columns
    if not files or not all(map(is_delimited, files)):
        return None
    texts = [Delimited(each, frozenset(map(fold_name, names))) for each in files]
    headers, separator = texts[0].headers, texts[0].separator
    if not all(each.is_plain and each.headers == headers for each in texts):
        return None
    columns = {f"c{at}": "VARCHAR" for at in range(len(headers))}
    layout = {"sep": separator, "quotechar": '"', "escapechar": '"', "header": True}
    options = {"columns": columns, "auto_detect": False, "hive_partitioning": False}
    return database.read_csv(paths, **layout, **options), headers


def _as_numbers(cells: Any, fields: list[_Field]) -> Any:
    values = (f"{each.value} AS {each.name}" for each in fields)
    texts = (f"CASE WHEN {x.is_unusual} THEN {x.text} END AS odd_{x.name}" for x in fields)
    # A number that has a type of its own needs no second look at its text.
    typed = (f"{str(kind) != 'VARCHAR'} AS is_typed_c{at}" for at, kind in enumerate(cells.types))
    read = cells.project(f"*, c0::VARCHAR AS id, {', '.join([*values, *typed])}")
    names = ", ".join(each.name for each in fields)
    return read.project(f"id, hash(id) AS key, {names}, {', '.join(texts)}")


def _matcher(database: Any, ids: pd.Series, person: Rows) -> Callable[[Any], Rows]:
    """Match ids by a hash of their spelling, which is quick, and else by the one rule for ids."""
    known = pd.DataFrame({"id": as_ids(ids), "person": person}).dropna().drop_duplicates("id")
    hashed = database.from_arrow(pa.table(known)).project("hash(id) AS key, person").fetchnumpy()
    keys, people = pd.Index(hashed["key"]), np.append(hashed["person"], -1)

    def whose(batch: Any) -> Rows:
        found = people[keys.get_indexer(batch["key"].to_numpy())]
        if (is_missed := found < 0).any():
            codes, texts = batch["id"].filter(is_missed).to_pandas().factorize()
            rows = np.append(rows_of(pd.Series(texts), ids), -1)
            found[is_missed] = np.append(person, -1)[rows[codes]]
        return found

    return whose


def _unusual_texts(table: pa.Table, fields: list[_Field]) -> dict[str, pd.Index]:
    texts = {each.name: table[f"odd_{each.name}"] for each in fields}
    return {
        name: pd.Index(column.drop_null().unique().to_pandas())
        for name, column in texts.items()
        if column.null_count < len(column)
    }


def _events(table: pa.Table, fields: list[_Field], unusual: dict[str, pd.Series]) -> Events:
    events = {name: table[name].to_numpy() for name in ["person", *(x.name for x in fields)]}
    for name, values in unusual.items():
        codes, texts = table[f"odd_{name}"].to_pandas().factorize()
        read = np.append(values.reindex(texts), np.nan)[codes]
        events[name] = np.where(codes < 0, events[name], read)
    return events


def _fields(log: EventTable, source: Source) -> list[_Field]:
    fields = [_date_field(log.date)]
    for at, (column, levels) in enumerate(log.kinds.items()):
        fields.append(_kind_field(f"kind{at}", f"c{len(fields) + 1}", column, levels))
    for at, column in enumerate(log.amounts):
        fields.append(_amount_field(f"amount{at}", f"c{len(fields) + 1}", column, source))
    return fields


def _date_field(column: str) -> _Field:
    value, text = "(TRY_CAST(c1 AS DATE) - DATE '1970-01-01')::INTEGER", "c1::VARCHAR"
    # Without their times, the distinct texts are few.
    is_unix = f"regexp_full_match({text}, '1[0-9]{{9}}([0-9]{{3}})?')"
    midnight = f"(left({text}, 10)::BIGINT // 86400 * 86400)::VARCHAR"
    date = f"regexp_replace({text}, '{TIME_OF_DAY}', '')"
    return _Field(
        "day",
        value,
        # DuckDB would take 01/02/24 for a day of the year 1.
        f"day IS NULL OR day < {FIRST_DAY}",
        f"CASE WHEN {is_unix} THEN {midnight} ELSE {date} END",
        lambda texts: read_days(texts.rename(column)),
    )


def _kind_field(name: str, cell: str, column: str, levels: tuple[str, ...]) -> _Field:
    category = Category(name=column, type="category", levels=levels)
    quoted = ("'" + level.replace("'", "''") + "'" for level in levels)
    cases = " ".join(f"WHEN {level} THEN {code}" for code, level in enumerate(quoted, start=1))
    value, text = f"CASE {cell}::VARCHAR {cases} ELSE 0 END", f"{cell}::VARCHAR"
    return _Field(name, value, f"{name} = 0", text, lambda x: code_column(category, x).values + 1)


def _amount_field(name: str, cell: str, column: str, source: Source) -> _Field:
    def read(texts: pd.Series) -> NDArray[Any]:
        table = pd.DataFrame({column: texts})
        Converter(source.decimal, semicolons=False)(table, [0])
        return code_column(Number(name=column, type="number"), table[column]).values

    # A point before three digits may be a thousands mark.
    text = f"{cell}::VARCHAR"
    is_doubtful = f"NOT is_typed_{cell} AND {text} LIKE '%.___'"
    is_unusual = f"{name} IS NULL OR NOT isfinite({name}) OR ({is_doubtful})"
    return _Field(name, f"TRY_CAST({cell} AS DOUBLE)", is_unusual, text, read)
