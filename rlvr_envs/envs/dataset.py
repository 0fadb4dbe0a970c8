"""rlvr/Dataset-v0."""

from contextlib import suppress
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import gymnasium as gym
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from rlvr_envs.core.images import size_of
from rlvr_envs.core.needs import require_for
from rlvr_envs.core.options import checked
from rlvr_envs.core.play import Play, split_play
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.registry import DATASET
from rlvr_envs.data.options import DataOptions
from rlvr_envs.data.problem_set import ProblemSet
from rlvr_envs.data.tables import DataSource, is_path
from rlvr_envs.envs.base import ProblemEnv
from rlvr_envs.episodes.episode import with_play
from rlvr_envs.util.files import expanded
from rlvr_verifiers.errors import UsageError, require_choice, whole_number
from rlvr_verifiers.sandbox.settings import SANDBOXES, SandboxName, using
from rlvr_verifiers.spec import SCORING_CHOICES, RewardMode

_in_use: WeakValueDictionary[str, ProblemSet] = WeakValueDictionary()
"""So that the envs of a vector share one reading of their file."""


class DatasetEnv(ProblemEnv):
    """Plays the rows in order, and starts again after the last. A seed is the row to start from.

    With `shard=(i, n)`, it plays every n-th row from the i-th on.
    """

    def __init__(
        self,
        env_id: str = DATASET,
        *,
        path: DataSource | ProblemSet | None = None,
        difficulty: int | None = None,
        shard: tuple[int, int] = (0, 1),
        reward: RewardMode | None = None,
        thinking: bool | None = None,
        sandbox: SandboxName | None = None,
        render_mode: str | None = "ansi",
        **options: Any,
    ) -> None:
        require_choice("sandbox", sandbox, (*SANDBOXES, None))
        for name, value in (("reward", reward), ("thinking", thinking)):
            if value is not None:
                require_choice(name, value, SCORING_CHOICES[name])
        if not (
            isinstance(shard, tuple | list)
            and len(shard) == 2
            and whole_number("shard", shard[0]) < whole_number("shard", shard[1])
        ):
            raise UsageError(f"shard must be (i, n) with i below n, not {shard!r}")
        self._offset, self._stride = shard
        self._play, options = split_play(options)
        Play.of(self._play)
        for name in options:
            require_choice("a dataset option", name, DataOptions.__struct_fields__)
        reading = checked(options, DataOptions)
        with using(sandbox):
            self._shared = None if path is None else _shared(path, reading)
            self._loaded = self._shared.problems if self._shared else []
            require_for(self._loaded)
        self._problems = self._loaded if difficulty is None else self._at_level(difficulty)
        sizes = {size_of(problem.image) if problem.image else None for problem in self._problems}
        if len(sizes) > 1:
            raise UsageError(
                f"{DATASET} has one observation space, so all its rows need an image of one size, or none; "
                "generate the vision envs into a dataset of their own"
            )
        super().__init__(render_mode, sandbox, next(iter(sizes), None), reward=reward, thinking=thinking)

    @property
    def problems(self) -> list[Problem]:
        return list(self._problems)

    def _draw(self, seed: int, index: int, difficulty: int | None) -> Problem:
        if not self._loaded:
            raise UsageError(f"give {DATASET} a dataset: gym.make({DATASET!r}, path=...)")
        problems = self._problems if difficulty is None else self._at_level(difficulty)
        return self._stored(problems[(seed + self._offset + index * self._stride) % len(problems)])

    def _stored(self, problem: Problem) -> Problem:
        return super()._stored(with_play(problem, self._play))

    def _at_level(self, difficulty: int) -> list[Problem]:
        require_choice(
            "this dataset's difficulty", difficulty, sorted({problem.difficulty for problem in self._loaded})
        )
        return [problem for problem in self._loaded if problem.difficulty == difficulty]


class DatasetVectorEnv(SyncVectorEnv):
    """The envs share the rows out, so that each batch is the next rows of the dataset."""

    def __init__(self, num_envs: int, env_id: str, **settings: Any) -> None:
        makers = [partial(gym.make, env_id, shard=(index, num_envs), **settings) for index in range(num_envs)]
        super().__init__(makers, autoreset_mode=AutoresetMode.SAME_STEP)

    def reset(
        self, *, seed: int | list[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        return super().reset(seed=[seed] * self.num_envs if isinstance(seed, int) else seed, options=options)


def _shared(path: DataSource | ProblemSet, options: dict[str, Any]) -> ProblemSet:
    if is_path(path):
        with suppress(OSError):
            file = expanded(path).stat()
            key = repr((file.st_dev, file.st_ino, file.st_size, file.st_ctime_ns, options))
            problems = _in_use[key] = _in_use.get(key) or ProblemSet(data=path, **options)
            return problems
    return ProblemSet(data=path, **options)
