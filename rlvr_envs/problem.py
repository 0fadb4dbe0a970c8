"""A problem, and its stored form: one row of JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from typing import Any

import msgspec

from rlvr_envs.files import DataError, PathLike, write_records
from rlvr_verifiers.errors import SpecError, require_choice
from rlvr_verifiers.spec import SCORING_CHOICES, Spec

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Problem:
    """Plain data. `verifier` is the spec that scores replies, and `answer` is one right answer, unmarked."""

    id: str
    env_id: str
    difficulty: int
    split: str
    prompt: str
    answer: str
    verifier: dict[str, Any] = field(hash=False)
    worked_steps: tuple[str, ...] = ()

    def to_row(self) -> dict[str, Any]:
        """The spec becomes JSON text, so that rows of all tasks fit one table schema."""
        row = {"format_version": FORMAT_VERSION} | {item.name: getattr(self, item.name) for item in fields(self)}
        return row | {
            "verifier": json.dumps(self.verifier, separators=(",", ":")),
            "worked_steps": list(self.worked_steps),
        }

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Problem":
        """Extra keys are ignored."""
        # Rows that went through pandas hold NumPy values.
        values = {key: value.tolist() if hasattr(value, "tolist") else value for key, value in row.items()}
        if (version := values.get("format_version", FORMAT_VERSION)) not in (FORMAT_VERSION, str(FORMAT_VERSION)):
            raise DataError(f"this release reads format_version {FORMAT_VERSION}, not {version!r}; upgrade rlvr-envs")
        values["worked_steps"] = values.get("worked_steps") or ()
        if type(values.get("answer")) in (int, float):
            values["answer"] = str(values["answer"])
        try:
            if isinstance(values.get("verifier"), str):
                values["verifier"] = json.loads(values["verifier"])
        except (ValueError, RecursionError) as error:
            raise DataError(f"the verifier is not valid JSON: {error}") from None
        try:
            return msgspec.convert(values, cls, strict=False)
        except msgspec.ValidationError as error:
            raise DataError(f"not a problem row: {error}") from None


def as_problem(problem_or_row: Problem | Mapping[str, Any]) -> Problem:
    if isinstance(problem_or_row, Problem):
        return problem_or_row
    if not hasattr(problem_or_row, "items"):
        raise DataError(f"expected a Problem or a row, not {type(problem_or_row).__name__}")
    return Problem.from_row(problem_or_row)


def with_scoring(problem: Problem, **settings: object) -> Problem:
    """The problem with its spec's `answer_format`, `reward` or `thinking` replaced, unless given as None."""
    changes = {name: value for name, value in settings.items() if value is not None}
    for name, value in changes.items():
        require_choice(name, value, SCORING_CHOICES[name])
    return replace(problem, verifier=problem.verifier | changes) if changes else problem


def spec_of(problem: Problem) -> Spec:
    with naming(problem):
        return Spec.read(problem.verifier)


@contextmanager
def naming(problem: Problem) -> Iterator[None]:
    """Says whose spec is broken. A reference that does not run shows only when a reply is judged."""
    try:
        yield
    except SpecError as error:
        raise SpecError(f"problem {problem.id}: {error}") from error


def save_problems(problems: Iterable[Problem], path: PathLike, *, overwrite: bool = False) -> None:
    """Write JSON Lines. The file appears whole or not at all."""
    write_records(path, (problem.to_row() for problem in problems), overwrite)
