"""How to read a dataset whose layout is not enough."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from rlvr_verifiers.errors import UsageError, require_choice
from rlvr_verifiers.spec import SCORING_CHOICES, AnswerFormat

WHOLE = "all"
"""The split of a user's row when none was asked for."""
VERIFIERS = ("math", "short_answer", "number", "text", "choice", "list", "set")


@dataclass(frozen=True)
class DataOptions:
    question_column: str | None = None
    answer_column: str | None = None
    choices_column: str | None = None
    verifier: str | None = None
    verifier_options: Mapping[str, Any] | None = None
    answer_format: AnswerFormat | None = None
    split: str | None = None
    skip_bad_rows: bool = False
    check_references: bool = False

    def __post_init__(self) -> None:
        require_choice("verifier", self.verifier, (*VERIFIERS, None))
        require_choice("answer_format", self.answer_format, (*SCORING_CHOICES["answer_format"], None))
        require_choice("split", self.split, ("train", "validation", "test", "held_out", None))
        require_choice("skip_bad_rows", self.skip_bad_rows, (True, False))
        require_choice("check_references", self.check_references, (True, False))
        if not isinstance(self.verifier_options or {}, Mapping):
            raise UsageError(f"verifier_options must be a mapping, not {self.verifier_options!r}")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        for name in given:
            require_choice("a dataset option", name, [field.name for field in fields(cls)])
        return cls(**given)
