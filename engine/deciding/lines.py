"""A reply for staff, a line at a time, so that whatever shows it need not read it."""

from typing import Literal

from pydantic import BaseModel


class Line(BaseModel, frozen=True):
    """One line of a reply."""

    text: str
    kind: Literal["heading", "warning", "text", "say", "proposal", "model", "aside"] = "text"
