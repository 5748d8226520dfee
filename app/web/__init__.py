"""The HTTP API and the web console."""

from .server import create_app

__all__ = ["create_app"]
