"""A tool's answer, for each of its three readers: a model, staff and a program."""

from typing import Any, Self

from ..engine.deciding import Line


class Answer:
    """Gathers lines and facts. A model needs ids to call with, and staff need only the words."""

    def __init__(self, **facts: Any) -> None:
        self._facts = facts
        self._for_model: list[str] = []
        self._for_staff: list[Line] = []

    def add(self, *lines: Line | str | None) -> Self:
        """Add lines for both a model and staff. None stands for no line."""
        for line in filter(None, lines):
            self.for_model(line if isinstance(line, str) else line.text).for_staff(line)
        return self

    def for_model(self, *lines: str) -> Self:
        """Add lines that only a model reads."""
        self._for_model += lines
        return self

    def for_staff(self, *lines: Line | str) -> Self:
        """Add lines that only staff read."""
        self._for_staff += [Line(text=line) if isinstance(line, str) else line for line in lines]
        return self

    def result(self) -> tuple[str, dict[str, Any]]:
        """Give a tool's text, and its artifact: the facts, with the staff's lines as `lines`."""
        lines = [line.model_dump() for line in self._for_staff]
        return "\n".join(self._for_model), self._facts | {"lines": lines}
