"""What it would take to keep a customer: the cheapest changes that bring their risk down."""

from .answers import Recourse, Route, route_table
from .finder import MOST_ALTERNATIVES, Finder, Method
from .options import lay_out

__all__ = ["MOST_ALTERNATIVES", "Finder", "Method", "Recourse", "Route", "lay_out", "route_table"]
