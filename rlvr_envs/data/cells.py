"""Read one value of a row, however its format has typed it."""

import ast
import json
import re
import warnings
from collections.abc import Mapping
from typing import Any

from rlvr_envs.files import DataError
from rlvr_verifiers.math.gold import with_backslashes
from rlvr_verifiers.math.verifier import gold_text

_MAX_LITERAL_CHARACTERS = 1_000_000
_STRING = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_NUMPY_PRINTING = re.compile(rf"(?P<item>{_STRING}|[}}0-9])(?P<gap>\s+(?=['\"{{0-9-]))?|array(?=\()|,\s*dtype=\w+")


def is_empty(value: object) -> bool:
    return (
        value is None or (isinstance(value, str) and not value.strip()) or (isinstance(value, float) and value != value)
    )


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


def question_text(value: Any) -> str:
    """Chat messages are joined, since an env's prompt is one text."""
    messages = as_nested(value)
    if not (isinstance(messages, list) and messages and all(isinstance(message, Mapping) for message in messages)):
        return as_text(value, "question")
    if any(message.get("role") not in ("system", "user") for message in messages):
        raise DataError("the prompt must hold only system and user messages")
    contents = [message.get("content") for message in messages]
    return as_text("\n\n".join(as_text(text, "message") for text in contents if not is_empty(text)), "question")
