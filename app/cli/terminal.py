"""Results go to standard output; progress and notes go to standard error."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from rich.console import Console, RenderableType

from ..views.text import plain


def result(view: RenderableType) -> None:
    """Print a result."""
    console = Console(highlight=False)
    # Where the locale cannot spell a customer's text, the rest of the result still arrives.
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="replace")
    console.print(view, width=min(console.width, 100))


def result_json(value: Any) -> None:
    """Print a result as JSON."""
    sys.stdout.write(json.dumps(value, indent=2) + "\n")


def note(text: str, style: str = "dim") -> None:
    """Print a remark that is not part of the result."""
    Console(stderr=True).print(plain(text, style), soft_wrap=True)


@contextmanager
def working(what: str, total: int | None = None) -> Iterator[Callable[[float], None]]:
    """Show a progress bar on a terminal while the block runs. The block reports steps done."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda _steps: None
        return
    from rich.progress import Progress

    with Progress(console=console, transient=True) as bar:
        task = bar.add_task(what, total=total)
        yield lambda steps: bar.advance(task, steps)


class Phases(ExitStack):
    """Shows one progress bar after another."""

    def begin(self, what: str, total: int | None = None) -> None:
        """Show a bar in place of the last."""
        self.pause()
        self._advance = self.enter_context(working(what, total))

    def pause(self) -> None:
        """Take the bar away, as before a question."""
        self.close()

    def advance(self, steps: int) -> None:
        """Report steps done."""
        self._advance(steps)
