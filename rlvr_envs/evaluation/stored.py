"""Read the files of an evaluation."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from rlvr_envs.core.problem import Problem, runs_code
from rlvr_envs.data.loading import load_problems
from rlvr_envs.evaluation.guessing import Level, guessing_baselines
from rlvr_envs.evaluation.summary import Played, played_in
from rlvr_envs.rollout.policy import Sent
from rlvr_envs.util.files import DataError, read_records
from rlvr_envs.util.formats import require_version
from rlvr_envs.util.logs import read_log
from rlvr_verifiers.verdict import Status

FORMAT_VERSION = 1
PROBLEMS, TRANSCRIPTS, RESULTS, UNFINISHED = "problems.jsonl", "transcripts.jsonl", "results.json", "unfinished"
_INCIDENTAL = ("url", "batch_size", "device", "data")
"""Settings that say where a run took place, and not what it measured."""
Shape = TypeVar("Shape")


class Transcript(Struct, kw_only=True):
    id: str
    env_id: str
    difficulty: int
    sample: int
    correct: bool
    reward: Annotated[float, Meta(ge=-1e300, le=1e300)]
    status: Status
    answer: str | UnsetType | None = UNSET
    feedback: str
    cut_off: bool
    out_of_context: bool
    replies: list[str]
    messages: list[dict[str, Any]]
    file: str | UnsetType = UNSET

    def as_record(self) -> dict[str, Any]:
        return {name: value for name, value in msgspec.structs.asdict(self).items() if value is not UNSET}


class _Level(Struct):
    env_id: str
    difficulty: int
    guessing: Annotated[float, Meta(ge=0, le=1)] | None = None


class _File(Struct):
    file: str
    by_level: list[_Level]


class _Overall(Struct):
    episodes: int


class Header(Struct):
    rlvr_version: str
    settings: dict[str, Any]
    data_files: list[dict[str, Any]] | None = None
    """None in a run of release 0.1.0."""
    sent: Sent | None = None
    overall: _Overall | None = None
    by_level: list[_Level] = []
    by_file: list[_File] = []
    failed: list[dict[str, Any]] = []

    def __post_init__(self) -> None:
        self.settings.setdefault("wrappers", None)  # Older releases had none.


@dataclass(frozen=True)
class Evaluation:
    header: Header
    problems: dict[str, Problem]
    records: list[dict[str, Any]]

    @classmethod
    def read(cls, folder: Path) -> "Evaluation":
        if not (folder / RESULTS).is_file() and (folder / UNFINISHED).is_dir():
            raise DataError(f"{folder} is unfinished; run the same `rlvr eval` command with --resume")
        if not ((folder / RESULTS).is_file() and (folder / TRANSCRIPTS).is_file()):
            raise DataError(f"{folder} is not a folder from `rlvr eval`, with {RESULTS} and {TRANSCRIPTS}")
        header = read_object(folder / RESULTS, Header)
        problems = {problem.id: problem for problem in load_problems(folder / PROBLEMS)}
        records = [row.as_record() for row in read_rows(folder / TRANSCRIPTS, Transcript)]
        if not records:
            raise DataError(f"{folder / TRANSCRIPTS} holds no episodes")
        if unknown := next((record["id"] for record in records if record["id"] not in problems), None):
            raise DataError(f"{folder / PROBLEMS} lacks the problem {unknown[:60]!r}, which has a transcript")
        if header.overall and (episodes := header.overall.episodes) != len(records):
            raise DataError(f"{folder / TRANSCRIPTS} holds {len(records):,} episodes, but {RESULTS} has {episodes:,}")
        return cls(header, problems, records)

    def played(self) -> list[Played]:
        return played_in(self.records, self.problems.values(), self._baselines)

    def _baselines(self, file: str, problems: list[Problem]) -> dict[Level, float]:
        """Older results hold none. They are worked out, except where that would run a stored problem's code."""
        levels = next((each.by_level for each in self.header.by_file if each.file == file), self.header.by_level)
        guessing = {(each.env_id, each.difficulty): each.guessing for each in levels if each.guessing is not None}
        return guessing or guessing_baselines(each for each in problems if not runs_code(each))


def read_object(path: Path, shape: type[Shape]) -> Shape:
    if len(rows := list(read_rows(path, shape))) != 1:
        raise DataError(f"{path} must hold one JSON object")
    return rows[0]


def read_rows(path: Path, shape: type[Shape], is_log: bool = False) -> Iterator[Shape]:
    for place, row in read_log(path) if is_log else read_records(path):
        require_version(row.get("format_version"), FORMAT_VERSION, place)
        try:
            yield msgspec.convert(row, shape, strict=False)
        except msgspec.ValidationError as error:
            raise DataError(f"{place}: {error}") from None


def differences(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    """Among the settings that both runs have recorded."""
    names = (name for name in first if name in second and name not in _INCIDENTAL)
    return {name: (first[name], second[name]) for name in names if first[name] != second[name]}
