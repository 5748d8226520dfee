"""A run as one HTML file that needs nothing else."""

from .page import render_report

__all__ = ["render_report"]
