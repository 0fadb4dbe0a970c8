"""rlvr/Dataset-v0."""

import os
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from rlvr_envs.data.loading import LoadedProblems, load_some
from rlvr_envs.data.options import DataOptions
from rlvr_envs.data.tables import DataSource
from rlvr_envs.env import ProblemEnv
from rlvr_envs.files import expanded
from rlvr_envs.problem import Problem, with_scoring
from rlvr_envs.registry import DATASET
from rlvr_verifiers.errors import UsageError, require_choice
from rlvr_verifiers.spec import SCORING_CHOICES, RewardMode

_in_use: WeakValueDictionary[str, LoadedProblems] = WeakValueDictionary()
"""So that the envs of a vector share one reading of their file."""


class DatasetEnv(ProblemEnv):
    """Plays the rows in order, and starts again after the last. A seed is the row to start from."""

    def __init__(
        self,
        env_id: str = DATASET,
        *,
        path: DataSource | None = None,
        difficulty: int | None = None,
        reward: RewardMode | None = None,
        thinking: bool | None = None,
        render_mode: str | None = "ansi",
        **options: Any,
    ) -> None:
        super().__init__(render_mode, reward=reward, thinking=thinking)
        for name, value in self._settings.items():
            require_choice(name, value, SCORING_CHOICES[name])
        reading = DataOptions.of(options)
        self._loaded: list[Problem] = [] if path is None else _shared(path, reading)
        self._problems = self._loaded if difficulty is None else self._at_level(difficulty)

    @property
    def problems(self) -> list[Problem]:
        return list(self._problems)

    def _first_seed(self) -> int:
        return 0

    def _draw(self, seed: int, index: int, difficulty: int | None) -> Problem:
        if not self._loaded:
            raise UsageError(f"give {DATASET} a dataset: gym.make({DATASET!r}, path=...)")
        problems = self._problems if difficulty is None else self._at_level(difficulty)
        return with_scoring(problems[(seed + index) % len(problems)], **self._settings)

    def _at_level(self, difficulty: int) -> list[Problem]:
        require_choice(
            "this dataset's difficulty", difficulty, sorted({problem.difficulty for problem in self._loaded})
        )
        return [problem for problem in self._loaded if problem.difficulty == difficulty]


def _shared(path: DataSource, options: DataOptions) -> LoadedProblems:
    if isinstance(path, str | os.PathLike):
        with suppress(FileNotFoundError):
            file = expanded(path).stat()
            key = repr((file.st_dev, file.st_ino, file.st_size, file.st_ctime_ns, options))
            problems = _in_use[key] = _in_use.get(key) or load_some(path, options)
            return problems
    return load_some(path, options)
