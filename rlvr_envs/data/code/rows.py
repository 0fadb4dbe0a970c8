"""What the readers of code rows share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rlvr_envs.data.cells import as_nested, is_empty
from rlvr_envs.files import DataError
from rlvr_verifiers.code.base import CodeVerifier

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Exercise:
    question: str
    answer: str
    """Empty if the dataset has no solution."""
    verifier: type[CodeVerifier]
    args: dict[str, Any]
    idle_reply: str
    """Valid code that does nothing."""
    shows_every_test: bool = False


def text_of(row: Row, *columns: str, required: bool = True) -> str:
    """The first that is filled in, with its indentation."""
    for column in columns:
        if not is_empty(value := row.get(column)):
            if not isinstance(value, str):
                raise DataError(f"{column} must be text, not {type(value).__name__}")
            return value.replace("\r\n", "\n")
    if required:
        raise DataError(f"{next((column for column in columns if column in row), columns[0])} is empty")
    return ""


def texts_of(row: Row, column: str) -> list[str]:
    values = [] if is_empty(row.get(column)) else as_nested(row[column])
    if not (isinstance(values, list | tuple) and all(isinstance(value, str) for value in values)):
        raise DataError(f"{column} must be a list of texts")
    return [value.replace("\r\n", "\n").strip() for value in values]
