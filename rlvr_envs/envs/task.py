"""The env behind every procedural id."""

import secrets
from dataclasses import replace
from typing import Any

from rlvr_envs.core.needs import require
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.registry import find
from rlvr_envs.envs.base import ProblemEnv
from rlvr_envs.episodes.episode import with_play
from rlvr_envs.sources.source import Source
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.sandbox.settings import SandboxName, using
from rlvr_verifiers.spec import AnswerFormat, RewardMode


class TaskEnv(ProblemEnv):
    def __init__(
        self,
        env_id: str,
        *,
        difficulty: int = 2,
        split: str = "train",
        answer_format: AnswerFormat | None = None,
        reward: RewardMode | None = None,
        thinking: bool | None = None,
        sandbox: SandboxName | None = None,
        render_mode: str | None = "ansi",
        **knobs: Any,
    ) -> None:
        entry = find(env_id)
        image_size = entry.task_class().image_size
        super().__init__(
            render_mode, sandbox, image_size, answer_format=answer_format, reward=reward, thinking=thinking
        )
        self._source = Source(entry, difficulty, split, knobs=knobs, **self._settings)
        with using(sandbox):
            require([self._source.task])

    def _first_seed(self) -> int:
        return secrets.randbits(63)

    def _draw(self, seed: int, index: int, difficulty: int | None) -> Problem:
        source = self._source if difficulty is None else replace(self._source, difficulty=difficulty)
        return source.problem(seed, index)

    def _stored(self, problem: Problem) -> Problem:
        if problem.env_id != self._source.entry.env_id:
            raise UsageError(f"problem {problem.id} belongs to {problem.env_id}, not {self._source.entry.env_id}")
        return super()._stored(with_play(problem, self._source.play))
