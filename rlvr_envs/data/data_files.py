"""Several datasets in one run, each under a name of its own."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from os.path import abspath
from pathlib import Path
from typing import Any

from rlvr_envs.core.problem import Problem
from rlvr_envs.core.registry import DATASET
from rlvr_envs.data.loading import load_some
from rlvr_envs.data.options import DataOptions
from rlvr_envs.data.tables import DataSource, is_path, source_name
from rlvr_envs.sources.parts import Part
from rlvr_envs.sources.selection import select_levels
from rlvr_envs.util.files import DataError, PathLike, expanded
from rlvr_verifiers.errors import UsageError


@dataclass(frozen=True)
class DataFile:
    name: str
    path: str | None
    """None for rows in memory, and for a generated part of a mix."""
    problems: Sequence[Problem]
    rows_skipped: int

    @property
    def label(self) -> str:
        return self.path or self.name

    def describe(self) -> dict[str, Any]:
        return {"file": self.name, "path": self.path, "problems": len(self.problems), "rows_skipped": self.rows_skipped}


def load_files(data: Any, reading: DataOptions, wanted: Part) -> list[DataFile]:
    """`data` is a path, several, or rows in memory. Each file has its own layout, and no id occurs in two of them."""
    paths = [data] if is_path(data) else data
    if not (isinstance(paths, list | tuple) and paths and all(map(is_path, paths))):
        return [load_file(source_name(data), data, reading, wanted)]
    return with_ids_apart([load_file(name, path, reading, wanted) for name, path in named(paths).items()])


def load_file(name: str, source: DataSource, reading: DataOptions, wanted: Part) -> DataFile:
    """The rows of the wanted envs and levels, if any are named."""
    problems = load_some(source, reading)
    levels = select_levels(wanted.envs, wanted.levels)
    present = sorted({(problem.env_id, problem.difficulty) for problem in problems})
    if levels.keys() <= {DATASET}:
        levels = {env_id: levels.get(DATASET, wanted.levels) for env_id, _ in present}
    else:
        levels.pop(DATASET, None)
    kept = {(env_id, level) for env_id, level in present if env_id in levels and level in (levels[env_id] or [level])}
    if not kept:
        listed = ", ".join(f"{env_id} at level {level}" for env_id, level in present[:6])
        raise DataError(f"{source_name(source)} holds no problems that match; it has {listed}")
    rows = [problem for problem in problems if (problem.env_id, problem.difficulty) in kept]
    return DataFile(name, str(source) if is_path(source) else None, rows, len(problems.skipped))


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


def with_ids_apart(files: list[DataFile]) -> list[DataFile]:
    """If two files share an id, every id gets its file's name in front."""
    if len(files) < 2 or not _share_an_id(files):
        return files
    renamed = [
        replace(file, problems=[replace(problem, id=f"{file.name}:{problem.id}") for problem in file.problems])
        for file in files
    ]
    if _share_an_id(renamed):
        raise UsageError("two parts of the mix take the same rows of one file; give them other envs or levels")
    return renamed


def _share_an_id(files: Sequence[DataFile]) -> bool:
    ids = [{problem.id for problem in file.problems} for file in files]
    return len(set().union(*ids)) < sum(map(len, ids))
