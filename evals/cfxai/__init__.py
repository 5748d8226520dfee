"""The CF-XAI-DS paper's experiments."""

from .domains import Domain

__all__ = ["Domain"]
