"""The `carre` command.

Commands import what they need when they run, so that `--help` does not wait for pandas or torch.
"""

from .root import app, main

__all__ = ["app", "main"]
