"""Prescribing for a whole table, file or Spark frame, and summing it up."""

from .fairness import group_totals, proxies
from .sending import Rewriter, prescribe_table
from .spark import prescribe_spark
from .streaming import prescribe_file
from .summary import Summary, summarise

__all__ = [
    "Rewriter",
    "Summary",
    "group_totals",
    "prescribe_file",
    "prescribe_spark",
    "prescribe_table",
    "proxies",
    "summarise",
]
