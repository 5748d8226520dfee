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
from .lookup import Directory, UnknownCustomerError, loose_id, loose_ids
from .numbers import Mark
from .reading import read_ids, read_parts, read_table
from .text import TextFile
from .writing import opener_for, refuse_an_input, restored, table_writer, write_table

__all__ = [
    "Book",
    "Customers",
    "Directory",
    "Mark",
    "Mask",
    "Record",
    "TextFile",
    "UnknownCustomerError",
    "already_left",
    "as_ids",
    "as_text",
    "blank_columns",
    "code_cell",
    "code_column",
    "code_frame",
    "code_record",
    "code_target",
    "distinct_rows",
    "dtype",
    "find_header",
    "id_column",
    "identify",
    "loose_id",
    "loose_ids",
    "named_column",
    "opener_for",
    "read_ids",
    "read_parts",
    "read_table",
    "refuse_an_input",
    "require_headers",
    "restored",
    "select",
    "size_of",
    "table_writer",
    "write_table",
]
