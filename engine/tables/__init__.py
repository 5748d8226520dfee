"""Tables in, tables out, and the coded form that the engine works on."""

from .book import (
    IDENTITY,
    Book,
    Customers,
    Mask,
    Record,
    already_left,
    blank_columns,
    code_frame,
    code_leaving_dates,
    code_record,
    code_target,
    distinct_rows,
    find_header,
    id_column,
    identify,
    identity_of,
    named_column,
    require_headers,
    select,
    size_of,
)
from .cells import as_ids, as_text, code_cell, code_column, dtype
from .conversion import Converter
from .dates import TIME_OF_DAY, Days, date_of, day_of, read_dates, read_days, settle_ends
from .delimited import Delimited
from .formats import is_delimited, is_parquet, only_headers, refuse_several_sheets
from .id_lists import checked_ids, read_ids
from .ids import NOBODY, Hashes, Ids, hash_texts, id_key, tell_apart
from .lookup import Directory, UnknownCustomerError
from .numbers import Mark
from .reading import read_parts, read_table
from .sources import Location, Source
from .text import TextFile
from .writing import (
    Writer,
    opener_for,
    refuse_an_input,
    refuse_too_many_rows,
    restored,
    table_writer,
    write_table,
)

__all__ = [
    "IDENTITY",
    "NOBODY",
    "TIME_OF_DAY",
    "Book",
    "Converter",
    "Customers",
    "Days",
    "Delimited",
    "Directory",
    "Hashes",
    "Ids",
    "Location",
    "Mark",
    "Mask",
    "Record",
    "Source",
    "TextFile",
    "UnknownCustomerError",
    "Writer",
    "already_left",
    "as_ids",
    "as_text",
    "blank_columns",
    "checked_ids",
    "code_cell",
    "code_column",
    "code_frame",
    "code_leaving_dates",
    "code_record",
    "code_target",
    "date_of",
    "day_of",
    "distinct_rows",
    "dtype",
    "find_header",
    "hash_texts",
    "id_column",
    "id_key",
    "identify",
    "identity_of",
    "is_delimited",
    "is_parquet",
    "named_column",
    "only_headers",
    "opener_for",
    "read_dates",
    "read_days",
    "read_ids",
    "read_parts",
    "read_table",
    "refuse_an_input",
    "refuse_several_sheets",
    "refuse_too_many_rows",
    "require_headers",
    "restored",
    "select",
    "settle_ends",
    "size_of",
    "table_writer",
    "tell_apart",
    "write_table",
]
