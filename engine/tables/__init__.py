"""Tables in, tables out, and the coded form that the engine works on."""

from .book import (
    Book,
    Customers,
    Mask,
    Record,
    already_left,
    blank_columns,
    code_frame,
    code_record,
    code_target,
    distinct_rows,
    find_header,
    id_column,
    identify,
    named_column,
    require_headers,
    select,
    size_of,
)
from .cells import as_ids, as_text, code_cell, code_column, dtype
from .dates import read_dates
from .formats import only_headers, refuse_several_sheets
from .id_lists import checked_ids, read_ids
from .ids import NOBODY, Hashes, Ids, hash_texts, id_key, tell_apart
from .lookup import Directory, UnknownCustomerError
from .numbers import Mark
from .reading import read_parts, read_table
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
    "NOBODY",
    "Book",
    "Customers",
    "Directory",
    "Hashes",
    "Ids",
    "Mark",
    "Mask",
    "Record",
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
    "code_record",
    "code_target",
    "distinct_rows",
    "dtype",
    "find_header",
    "hash_texts",
    "id_column",
    "id_key",
    "identify",
    "named_column",
    "only_headers",
    "opener_for",
    "read_dates",
    "read_ids",
    "read_parts",
    "read_table",
    "refuse_an_input",
    "refuse_several_sheets",
    "refuse_too_many_rows",
    "require_headers",
    "restored",
    "select",
    "size_of",
    "table_writer",
    "tell_apart",
    "write_table",
]
