"""Several datasets in one run, each under a name of its own."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from os.path import abspath
from pathlib import Path
from typing import Any

from rlvr_envs.core.problem import Problem
from rlvr_envs.data.loading import stored_problems
from rlvr_envs.data.options import DataOptions
from rlvr_envs.util.files import PathLike, expanded
from rlvr_verifiers.errors import UsageError


@dataclass(frozen=True)
class DataFile:
    name: str
    path: str
    problems: Sequence[Problem]
    rows_skipped: int

    def describe(self) -> dict[str, Any]:
        return {"file": self.name, "path": self.path, "problems": len(self.problems), "rows_skipped": self.rows_skipped}


def load_files(
    paths: Iterable[PathLike], reading: DataOptions, env_ids: Sequence[str] = (), levels: Sequence[int] | None = None
) -> list[DataFile]:
    """Each file has its own layout. No id occurs in two of them."""
    files = []
    for name, path in named(paths).items():
        problems = stored_problems(path, reading, env_ids, levels)
        files.append(DataFile(name, str(path), problems, len(problems.skipped)))
    return _with_ids_apart(files) if len(files) > 1 else files


def named(paths: Iterable[PathLike]) -> dict[str, PathLike]:
    """By the file's name, with as many folders before it as tell it from the others. A file given twice counts once."""
    distinct: dict[Path, PathLike] = {}
    for path in paths:
        distinct.setdefault(expanded(path).resolve(), path)
    # Links are not followed, since a cache's links have the names and their targets only hashes.
    parts = [Path(abspath(expanded(path))).parts for path in distinct.values()]  # noqa: PTH100
    names = [_shortest_name(own, parts) for own in parts]
    if len(set(names)) < len(names):
        names = list(map(str, distinct))
    return dict(zip(names, distinct.values(), strict=True))


def first_problems(files: Sequence[DataFile], count: int | None) -> list[DataFile]:
    """`count` in all, which the files give in turn."""
    if count is None or not files:
        return list(files)
    if count < len(files):
        raise UsageError(f"--count is for all files together, so {len(files)} files need at least {len(files)}")
    rounds = range(max(len(file.problems) for file in files))
    shares = Counter(islice((file.name for turn in rounds for file in files if turn < len(file.problems)), count))
    return [replace(file, problems=file.problems[: shares[file.name]]) for file in files]


def problems_of(files: Iterable[DataFile]) -> list[Problem]:
    return [problem for file in files for problem in file.problems]


def own_id(problem_id: str, file_name: str) -> str:
    """The id as the file has it."""
    return problem_id.removeprefix(f"{file_name}:") if file_name else problem_id


def _shortest_name(own: tuple[str, ...], everyone: Sequence[tuple[str, ...]]) -> str:
    depths = (depth for depth in range(1, len(own)) if sum(other[-depth:] == own[-depth:] for other in everyone) == 1)
    return Path(*own[-next(depths, len(own)) :]).as_posix()


def _with_ids_apart(files: list[DataFile]) -> list[DataFile]:
    """If two files share an id, every id gets its file's name in front."""
    ids = [{problem.id for problem in file.problems} for file in files]
    if len(set().union(*ids)) == sum(map(len, ids)):
        return files
    return [
        replace(file, problems=[replace(problem, id=f"{file.name}:{problem.id}") for problem in file.problems])
        for file in files
    ]
