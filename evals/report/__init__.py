"""Findings as one HTML file that needs nothing else."""

from .findings import Findings, Plot, Series, Table
from .page import render_page

__all__ = ["Findings", "Plot", "Series", "Table", "render_page"]
