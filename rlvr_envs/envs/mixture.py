"""rlvr/Mixture-v0."""

import multiprocessing
import secrets
from collections.abc import Iterable
from typing import Any

from rlvr_envs.core.needs import require
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.registry import MIXTURE
from rlvr_envs.curricula.curriculum import Curriculum
from rlvr_envs.envs.base import ProblemEnv, Step
from rlvr_envs.envs.vector import TaskVectorEnv
from rlvr_envs.episodes.episode import with_play
from rlvr_envs.episodes.step import StepResult
from rlvr_envs.util.terminal import warn
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.sandbox.settings import SandboxName, using


class MixtureEnv(ProblemEnv):
    """Plays what a curriculum draws, and tells it each verdict. `curriculum` is a rule's name or a `Curriculum`."""

    def __init__(
        self,
        env_id: str = MIXTURE,
        *,
        envs: str | Iterable[str] = (),
        curriculum: str | Curriculum = "fixed",
        sandbox: SandboxName | None = None,
        render_mode: str | None = "ansi",
        **settings: Any,
    ) -> None:
        scoring = {name: settings.get(name) for name in ("answer_format", "reward", "thinking")}
        super().__init__(render_mode, sandbox, **scoring)
        with using(sandbox):
            self.curriculum = _curriculum_for(envs, curriculum, settings)
            for name, source in self.curriculum.sources.items():
                if source.entry.family == "vision":
                    raise UsageError(f"{MIXTURE} shows only text, so it cannot play {name}")
            require(source.task for source in self.curriculum.sources.values())
        learns = self.curriculum.settings.rule != "fixed" or self.curriculum.settings.weights == "domain"
        if learns and not self.curriculum.shared_path and multiprocessing.current_process().daemon:
            warn("This worker has a curriculum of its own. To share one, pass Curriculum.load(path, shared=True).")
        self._counts = False

    def report(self, correct: bool) -> None:
        """Tell the curriculum how the episode ended, if it drew the problem. `step` does this by itself."""
        if self._counts:
            self._counts = False
            self.curriculum.update(self.problem, correct)

    def _first_seed(self) -> int:
        return secrets.randbits(63)

    def _draw(self, seed: int, index: int, difficulty: int | None) -> Problem:
        problem = self.curriculum.problem(index, seed=seed, difficulty=difficulty)
        self._counts = True
        return problem

    def _stored(self, problem: Problem) -> Problem:
        if (source := self.curriculum.sources.get(problem.env_id)) is None:
            raise UsageError(f"problem {problem.id} belongs to {problem.env_id}, which is not in this mixture")
        # A second go at a problem, as after feedback, says little about the level.
        self._counts = False
        return super()._stored(with_play(problem, source.play))

    def _outcome(self, result: StepResult) -> Step:
        if result.verdict is not None:
            self.report(result.verdict.correct)
        return super()._outcome(result)


class MixtureVectorEnv(TaskVectorEnv):
    """All of its envs follow one curriculum."""

    def __init__(
        self,
        num_envs: int,
        env_id: str,
        envs: str | Iterable[str] = (),
        curriculum: str | Curriculum = "fixed",
        **settings: Any,
    ) -> None:
        own = {name: settings.pop(name) for name in ("sandbox", "render_mode") if name in settings}
        with using(own.get("sandbox")):
            self.curriculum = _curriculum_for(envs, curriculum, settings)
        super().__init__(num_envs, env_id, curriculum=self.curriculum, **own)


def _curriculum_for(envs: str | Iterable[str], curriculum: str | Curriculum, settings: dict[str, Any]) -> Curriculum:
    if "seed" in settings:
        raise UsageError(f"{MIXTURE} takes its seed in reset(seed=...)")
    if not isinstance(curriculum, Curriculum):
        return Curriculum(envs, curriculum, **settings)
    if envs or settings:
        raise UsageError(f"a Curriculum has its own settings, so give {next(iter(settings), 'envs')} to it")
    return curriculum
