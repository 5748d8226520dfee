"""Reads a playbook's YAML, remembering the line of every value so that mistakes can be placed."""

from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from .declared import MistakeError, Place
from .errors import PlaybookError, quote, suggest

MOST_VALUES = 500_000
"""The most values in a playbook, counting each use of a YAML alias."""
MOST_BYTES = 5_000_000
_DEEPEST = 20
_MOST_REPORTED = 10
_TOO_MUCH = f"A playbook may hold {MOST_VALUES:,} values, nested at most {_DEEPEST} deep."

_BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("playbooks/*.yaml"))}
_Model = TypeVar("_Model", bound=BaseModel)


def encoding_of(raw: bytes) -> str:
    """Tell whether some bytes are UTF-8, UTF-16 or Latin-1."""
    if raw.isascii():
        return "utf-8"
    from bs4.dammit import UnicodeDammit

    return (
        UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252", "latin-1"]).original_encoding
        or "utf-8"
    )


def playbook_file(source: str | PathLike[str]) -> Path:
    """Give the file of a built-in playbook's name, or else check that `source` is a file."""
    path = Path(source)
    if isinstance(source, str) and source in _BUILT_IN:
        if path.is_file():
            raise PlaybookError(f"{source} is a built-in playbook and a file. Rename the file.")
        return _BUILT_IN[source]
    if not path.is_file():
        hint = suggest(str(source), _BUILT_IN)
        raise PlaybookError(f"{source} is neither a file nor a built-in playbook. {hint}")
    return path


def load_yaml(path: Path, model: type[_Model], what: str = "a playbook") -> _Model:
    """Validate a YAML file, or raise a `PlaybookError` that places each mistake."""
    if path.stat().st_size > MOST_BYTES:
        raise PlaybookError(f"{path} is too large for {what}: the limit is {MOST_BYTES:,} bytes.")
    lines: dict[Place, int] = {(): 1}
    try:
        # The base loader leaves every scalar as text and the model gives it its type, so that
        # an unquoted `No` or `007` stays what was written.
        raw = path.read_bytes()
        text = raw.decode(encoding_of(raw), "replace")
        _refuse_depth(text)
        root = yaml.compose(text, Loader=yaml.CBaseLoader)
        if not isinstance(root, yaml.MappingNode):
            raise PlaybookError(f"{path} is not {what}: it should start with `name: ...`.")
        lines[()] = root.start_mark.line + 1
        return model.model_validate(_plain(root, (), lines))
    except yaml.YAMLError as error:
        raise PlaybookError(_describe_syntax(path, error)) from None
    except MistakeError as mistake:
        raise PlaybookError(f"{path}, {_locate(mistake.place, lines)}: {mistake}") from None
    except ValidationError as error:
        found = [_describe(details, lines) for details in _causes(error)[:_MOST_REPORTED]]
        raise PlaybookError("\n".join(f"{path}, {mistake}" for mistake in found)) from None


def _refuse_depth(text: str) -> None:
    """Look before the C loader does, as deep nesting would overflow its stack."""
    depth = 0
    for event in yaml.parse(text, Loader=yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(
            event, yaml.CollectionEndEvent
        )
        if depth > _DEEPEST:
            raise MistakeError(_TOO_MUCH)


def _plain(node: yaml.Node, place: Place, lines: dict[Place, int]) -> Any:
    """Turn a YAML node into lists, dicts and text, noting in `lines` where each part stands."""
    if len(lines) > MOST_VALUES or len(place) > _DEEPEST:
        raise MistakeError(_TOO_MUCH, *place[:1])
    if isinstance(node, yaml.ScalarNode):
        return None if not node.style and node.value in {"", "~", "null"} else node.value
    if isinstance(node, yaml.SequenceNode):
        lines.update({(*place, at): item.start_mark.line + 1 for at, item in enumerate(node.value)})
        return [_plain(item, (*place, at), lines) for at, item in enumerate(node.value)]
    mapping: dict[str, Any] = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise MistakeError("Put quotes around text that starts with a brace.", *place)
        lines[*place, key.value] = key.start_mark.line + 1
        if key.value in mapping:
            raise MistakeError("This key stands twice. Remove one.", *place, key.value)
        mapping[key.value] = _plain(value, (*place, key.value), lines)
    return mapping


def _causes(error: ValidationError) -> list[ErrorDetails]:
    """Leave out a list's being too short when that is only because its items were refused."""
    found = error.errors()
    return [details for details in found if details["type"] != "too_short"] or found


def _describe(details: ErrorDetails, lines: dict[Place, int]) -> str:
    place, context, given = details["loc"], details.get("ctx", {}), details["input"]
    match details["type"]:
        case "value_error":
            place += getattr(context["error"], "place", ())
            message = str(context["error"])
        case "missing":
            message = f"Add the key {place[-1]!r}."
        case "union_tag_not_found":
            message = f"Add the key {context['discriminator']}."
        case "union_tag_invalid":
            tags = context["expected_tags"].replace("'", "").split(", ")
            key = context["discriminator"].strip("'")
            message = f"Unknown {key} {quote(context['tag'])}. {suggest(context['tag'], tags)}"
        case "too_long":
            message = f"This has more items than the limit of {context['max_length']:,}."
        case "tuple_type":
            message = "Write a list here, such as [a, b]."
        case "model_type" | "model_attributes_type" | "dict_type":
            message = "Write keys and values here, such as {key: value}."
        case _ if given is None:
            message = "The value is missing."
        case _:
            expected = details["msg"].split(", unable")[0].replace("Input", "This")
            message = f"{expected}, but it is {quote(given)}."
    return f"{_locate(place, lines)}: {message}"


def _locate(place: Place, lines: dict[Place, int]) -> str:
    """Word a place, passing over the steps that pydantic adds and the file does not have."""
    found: Place = ()
    for step in place:
        if (*found, step) in lines:
            found = (*found, step)
    keys = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in found)
    return f"line {lines[found]}" + (f" ({keys[1:]})" if keys else "")


def _describe_syntax(path: Path, error: Exception) -> str:
    if not isinstance(error, yaml.MarkedYAMLError) or not error.problem_mark:
        return f"{path} is not valid YAML: {error}"
    return (
        f"{path}, line {error.problem_mark.line + 1}: not valid YAML ({error.problem}). Indent with"
        " spaces, close every bracket, and put quotes around text that holds a colon or a brace."
    )
