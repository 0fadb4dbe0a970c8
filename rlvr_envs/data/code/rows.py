"""What the readers of code rows share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rlvr_envs.data.cells import as_nested, is_empty
from rlvr_envs.data.code.databases import Databases
from rlvr_envs.data.code.packed import Unpacker
from rlvr_envs.util.files import DataError
from rlvr_verifiers.verifier import Verifier

Row = Mapping[str, Any]
Trial = Callable[[Verifier], None]
"""A quick run in the sandbox, which may raise `Unjudgeable`."""


@dataclass(frozen=True)
class Exercise:
    question: str
    answer: str
    """Empty if the dataset has no solution."""
    verifier: type[Verifier]
    args: dict[str, Any]
    trial: Trial | None = None
    runs_reference: bool = False
    """Whether only a run of the reference can show that a right reply passes."""


@dataclass(frozen=True)
class Reading:
    """What the rows of one file share."""

    settings: Mapping[str, Any]
    """The user's `verifier_options`."""
    databases: Databases
    unpacker: Unpacker = field(default_factory=Unpacker)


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
