"""An answer in the chat."""

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from ...engine.deciding import Line
from .text import plain

_STYLES = {
    "heading": "bold",
    "warning": "bold yellow",
    "text": "",
    "say": "italic cyan",
    "proposal": "bold magenta",
    "model": "italic",
    "aside": "dim",
}


def reply_view(lines: list[Line]) -> RenderableType:
    """Show an answer with its heading, its warnings and the words to say standing out."""
    styled = (plain(line.text, _STYLES[line.kind]) for line in lines)
    return Padding(Text("\n").join(styled), (0, 0, 1, 2), expand=False)
