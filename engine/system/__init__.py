"""What carre needs of the machine: a folder of its own, safe writes, and threads."""

from .files import default_ledger, home, replacing, write_text
from .parallel import ahead, in_order, spread

__all__ = ["ahead", "default_ledger", "home", "in_order", "replacing", "spread", "write_text"]
