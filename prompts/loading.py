"""Loads a prompt file as a LangChain template, known by its name and the hash of its text."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage
    from langchain_core.prompts import ChatPromptTemplate

Kind = Literal["reason", "explain", "repair", "judge", "assist", "verify", "rubric", "improve"]

_FOLDER = Path(__file__).parent
_BUILT_IN: dict[str, Kind] = {
    "v2": "reason",
    "v3": "reason",
    "explain": "explain",
    "repair": "repair",
    "judge": "judge",
    "assist": "assist",
    "verify": "verify",
    "rubric": "rubric",
    "improve": "improve",
}
# The variables that a prompt of each kind must use, and those that it may.
_VARIABLES: dict[Kind, tuple[set[str], set[str]]] = {
    "reason": ({"profile"}, {"rules", "labels", "risk", "actions", "noun", "tie_breaks", "checks"}),
    "explain": ({"profile", "reason", "offer"}, {"risk", "evidence", "fit", "noun"}),
    "repair": ({"problems"}, {"noun"}),
    "assist": (set(), {"noun"}),
    "verify": ({"evidence", "sentences"}, {"noun"}),
    "rubric": ({"answer", "criterion"}, {"definition", "steps", "given"}),
    "improve": ({"prompt", "cases"}, {"variables"}),
    "judge": (
        {"explanation", "criterion"},
        {"definition", "steps", "profile", "reason", "offer", "risk", "noun"},
    ),
}
_ROLE = re.compile(r"^\[(system|user|assistant)\][ \t]*$", re.MULTILINE | re.IGNORECASE)


class PromptError(ValueError):
    """A prompt that cannot be found or used. The message names the cause."""


@dataclass(frozen=True)
class Prompt:
    """A template and what identifies it."""

    name: str
    text: str
    template: "ChatPromptTemplate"

    @property
    def hash(self) -> str:
        """Twelve hex digits that change with any edit to the text."""
        return hashlib.sha256(self.text.encode()).hexdigest()[:12]

    @property
    def variables(self) -> set[str]:
        """The names that it fills in."""
        return {*self.template.input_variables}

    def messages(self, variables: Mapping[str, str]) -> list["BaseMessage"]:
        """Fill the template. Values are inserted as text, and never read as templates."""
        return self.template.format_messages(**variables)


def load_prompt(source: str | PathLike[str] | Prompt, kind: Kind | None = None) -> Prompt:
    """Read a prompt.

    Args:
        source: A built-in name such as `v3` or `explain`, or a file. In a file,
            a line `[system]` or `[user]` starts a message, and `{name}` is a variable.
        kind: What the prompt is for, which decides its variables. A built-in name implies it.

    Raises:
        PromptError: If a variable that the kind needs is missing, or one is unknown.
    """
    if isinstance(source, Prompt):
        if kind:
            _check_variables(source.name, kind, source.variables)
        return source
    is_built_in = isinstance(source, str) and source in _BUILT_IN
    path = _FOLDER / f"{source}.txt" if is_built_in else Path(source)
    if not path.is_file():
        names = ", ".join(name for name, each in _BUILT_IN.items() if kind in {each, None})
        raise PromptError(f"{source} is neither a file nor a built-in prompt ({names}).")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise PromptError(f"{source} is not UTF-8 text. Save it as UTF-8.") from None
    kind = kind or (_BUILT_IN[path.stem] if is_built_in else None)
    return replace(parse_prompt(str(source), text, kind), name=path.stem)


def parse_prompt(name: str, text: str, kind: Kind | None) -> Prompt:
    """Read a prompt from its text, as `load_prompt` does from a file."""
    from langchain_core.prompts import ChatPromptTemplate

    try:
        template = ChatPromptTemplate(_messages(text.strip()))
        template.format(**dict.fromkeys(template.input_variables, ""))
    except (ValueError, LookupError, AttributeError) as error:
        raise PromptError(f"{name}: {error}. Write a literal brace twice: {{{{ }}}}.") from None
    if kind:
        _check_variables(name, kind, {*template.input_variables})
    return Prompt(name, text.strip(), template)


def _messages(text: str) -> list[tuple[str, str]]:
    parts = ["user", *_ROLE.split(text)]
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return [(role.lower(), body.strip()) for role, body in pairs if body.strip()]


def _check_variables(source: str, kind: Kind, used: set[str]) -> None:
    needed, optional = _VARIABLES[kind]

    def braced(names: set[str]) -> str:
        return ", ".join(f"{{{name}}}" for name in sorted(names))

    faults = [f"lacks {braced(needed - used)}"] if needed - used else []
    if unknown := used - needed - optional:
        faults.append(f"has the unknown {braced(unknown)}")
    if faults:
        raise PromptError(
            f"{source} {' and '.join(faults)}. A prompt of the kind {kind!r} needs "
            f"{braced(needed)}, and may use {braced(optional)}. Write a literal brace twice."
        )
