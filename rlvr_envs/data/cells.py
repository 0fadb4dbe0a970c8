"""Read one value of a row, however its format has typed it."""

import ast
import json
import re
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from rlvr_envs.data.layout import by_column_key
from rlvr_envs.util.files import DataError
from rlvr_verifiers.math.gold import with_backslashes
from rlvr_verifiers.math.verifier import gold_text

_MAX_LITERAL_CHARACTERS = 1_000_000
_STRING = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_NUMPY_PRINTING = re.compile(rf"(?P<item>{_STRING}|[}}0-9])(?P<gap>\s+(?=['\"{{0-9-]))?|array(?=\()|,\s*dtype=\w+")


def is_empty(value: object) -> bool:
    return (
        value is None or (isinstance(value, str) and not value.strip()) or (isinstance(value, float) and value != value)
    )


def is_blank(value: object) -> bool:
    """Empty, or a list or a mapping with nothing in it."""
    return is_empty(value) or (isinstance(value, list | tuple | dict) and not value)


def value_at(row: Mapping[str, Any], path: Sequence[str]) -> Any:
    """The value under a column key, and then under keys within it. None if there is none."""
    value = row.get(path[0]) if path else row
    for key in path[1:]:
        inner = as_nested(value)
        value = by_column_key(inner).get(key) if isinstance(inner, Mapping) else None
    return value


def as_text(value: object, what: str) -> str:
    if is_empty(value):
        raise DataError(f"the {what} is missing or empty")
    if isinstance(value, str):
        return with_backslashes(value).replace("\r\n", "\n").strip()
    if isinstance(value, bool):
        return str(value).lower()
    try:
        return gold_text(value)
    except ValueError:
        raise DataError(f"the {what} must be text or a number, not {type(value).__name__}") from None


def as_nested(value: Any) -> Any:
    """A table can only hold a list or a mapping as text: JSON, or what Python prints."""
    if not (isinstance(value, str) and value.strip()[:1] in ("[", "{")):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        if len(value) >= _MAX_LITERAL_CHARACTERS:
            return value
    # NumPy prints ['a' 'b'], which Python would read as ['ab'].
    literal = _NUMPY_PRINTING.sub(lambda found: (found["item"] or "") + "," * bool(found["gap"]), value.strip())
    try:
        with warnings.catch_warnings(action="ignore"):  # LaTeX is full of unknown escapes.
            return ast.literal_eval(literal)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return value


def without_arrays(value: Any) -> Any:
    """pandas holds the lists within a cell as NumPy arrays, at any depth."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, dict):
        return {key: without_arrays(each) for key, each in value.items()}
    return list(map(without_arrays, value)) if isinstance(value, list) else value


def question_text(value: Any) -> str:
    """Chat messages are joined, since an env's prompt is one text."""
    if not _are_messages(messages := as_nested(value)):
        return as_text(value, "question")
    if any(message.get("role") not in ("system", "developer", "user") for message in messages):
        raise DataError("the prompt must hold only system and user messages")
    return as_text(_joined(messages), "question")


def user_text(value: Any) -> str:
    """What the user's messages say, without the system's. Empty if the value is not a chat."""
    return _joined([each for each in value if each.get("role") == "user"]) if _are_messages(value) else ""


def _are_messages(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(message, Mapping) for message in value)


def _joined(messages: Sequence[Mapping[str, Any]]) -> str:
    texts = []
    for message in messages:
        content = message.get("content")
        parts = content if isinstance(content, list) else [content]
        texts += [part["text"] if isinstance(part, Mapping) and part.get("text") else part for part in parts]
    return "\n\n".join(as_text(text, "message") for text in texts if not is_empty(text))
