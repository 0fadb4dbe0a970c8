"""What the specs of tool tasks share."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.verdict import Wrong

T = TypeVar("T")
PlannedCall = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class ToolRules(TextVerifier):
    data: dict[str, Any]
    """What the tools start from."""
    plan: Sequence[PlannedCall]
    """The oracle's calls, before it submits."""


def read_state(answer: str, shape: type[T]) -> T:
    try:
        return msgspec.convert(json.loads(answer), shape)
    except (ValueError, msgspec.ValidationError, RecursionError):
        raise Wrong("That is not a final state of this task.") from None
