"""The retention desk: an advisor, its customers by id, and what they have already been offered."""

from .desk import CustomerSource, Desk

__all__ = ["CustomerSource", "Desk"]
