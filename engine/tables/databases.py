"""Reads the tables of a database. It never writes to one."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
import sqlalchemy as sql
from sqlalchemy.exc import SQLAlchemyError

from ...catalog import CarreError
from ..system import file_of, name_of, read_url

_PART_ROWS = 131_072


def table_names(given: str) -> list[str]:
    """List the tables and views of the default schema."""
    with _connected(given) as connection:
        inspector = sql.inspect(connection)
        return sorted([*inspector.get_table_names(), *inspector.get_view_names()])


def table_parts(given: str, name: str, *, whole: bool) -> Iterator[pd.DataFrame]:
    """Give a table's rows, in one part or more."""
    with _connected(given) as connection:
        query = sql.select(sql.text("*")).select_from(sql.table(sql.quoted_name(name, quote=True)))
        result = connection.execution_options(stream_results=True).execute(query)
        headers = pd.Index([*result.keys()])
        yield pd.DataFrame(columns=headers, dtype=object)
        for rows in [result.fetchall()] if whole else result.partitions(_PART_ROWS):
            yield pd.DataFrame([*map(tuple, rows)], columns=headers, dtype=object)


@contextmanager
def _connected(given: str) -> Iterator[sql.Connection]:
    url = read_url(given, "database")
    if (path := file_of(url)) and not path.is_file():
        raise CarreError(f"{path} does not exist.")
    try:
        with sql.create_engine(url, poolclass=sql.NullPool).connect() as connection:
            yield connection
    except ImportError as error:
        hint = 'For PostgreSQL: pip install ".[postgres]"'
        raise CarreError(f"{name_of(url)} needs a driver ({error}). {hint}") from None
    except SQLAlchemyError as error:
        cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
        raise CarreError(f"Cannot read {name_of(url)}: {cause}") from None
