"""A chat model that runs locally: it reads a request and calls the tools, for any playbook."""

from .model import ReaderChatModel

__all__ = ["ReaderChatModel"]
