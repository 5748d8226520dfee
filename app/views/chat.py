"""An answer in the chat."""

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from .text import plain


def reply_view(reply: str) -> RenderableType:
    """Show an answer with its first line and the words to say standing out."""
    lines = (
        plain(line, "italic cyan" if line.startswith("Say: ") else "" if at else "bold")
        for at, line in enumerate(reply.splitlines())
    )
    return Padding(Text("\n").join(lines), (0, 0, 1, 2), expand=False)
