"""What carre needs of the machine: a folder of its own, safe writes, and threads."""

from .files import default_ledger, home, replacing, write_text
from .parallel import ahead, in_order, spread
from .urls import file_of, name_of, read_url

__all__ = [
    "ahead",
    "default_ledger",
    "file_of",
    "home",
    "in_order",
    "name_of",
    "read_url",
    "replacing",
    "spread",
    "write_text",
]
