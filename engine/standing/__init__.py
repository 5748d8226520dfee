"""The only reader of the ledger's rules: what is closed, assigned or forbidden for some people."""

from .answers import answers_to
from .counting import count_rates
from .register import Register
from .standing import Standing

__all__ = ["Register", "Standing", "answers_to", "count_rates"]
