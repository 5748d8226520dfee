"""The pieces that views are built from. A user's text is never read as markup or control codes."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_BAR_WIDTH = 14


def plain(value: object, style: str = "") -> Text:
    """Show any value as the text that it is."""
    return Text(_CONTROL.sub("\N{REPLACEMENT CHARACTER}", str(value)), style)


def points(drop: float) -> str:
    """Word a difference between two risks."""
    return f"{drop * 100:.1f} pts"


def bar(share: float, style: str = "cyan") -> Text:
    """Draw a share from 0 to 1."""
    return Text("\N{LOWER SEVEN EIGHTHS BLOCK}" * max(round(share * _BAR_WIDTH), 1), style)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Lay out rows. A header that starts with `>` aligns its column to the right."""
    laid_out = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        justify = "right" if header.startswith(">") else "left"
        laid_out.add_column(plain(header.lstrip(">")), justify=justify, overflow="fold")
    for row in rows:
        laid_out.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
    return laid_out


def panel(title: str, parts: Iterable[RenderableType | None], *, synthetic: bool = False) -> Panel:
    """Frame the parts that there are, with a blank line between them."""
    spaced = [piece for part in parts if part for piece in (part, Text())][:-1]
    heading = plain(title, "bold") + Text(" (synthetic data)" * synthetic, "not bold yellow")
    return Panel(Group(*spaced), title=heading, title_align="left", padding=(1, 2))


def footnotes(evidence: Iterable[Any], *remarks: str | None) -> Text:
    """Say what each kind of evidence shown means, then any other remarks."""
    from ...engine.deciding import EVIDENCE

    meanings = [f"{kind}: {EVIDENCE[kind]}." for kind in sorted({*evidence})]
    return plain("\n".join([*meanings, *filter(None, remarks)]), "dim")
