"""The env in which wrappers play one stored problem."""

from rlvr_envs.core.images import size_of
from rlvr_envs.core.play import play_of
from rlvr_envs.core.problem import Problem
from rlvr_envs.envs.base import ProblemEnv, Step
from rlvr_envs.episodes.step import StepResult


class SingleProblemEnv(ProblemEnv):
    def __init__(self, problem: Problem) -> None:
        super().__init__(None, None, size_of(problem.image) if problem.image else None)
        self._problem = problem
        self.partial_credit = 0.0
        """What the latest step paid for a wrong answer, before any wrapper."""

    @property
    def lowest_reward(self) -> float:
        return 0.0 if self._started().referee.tools is None else play_of(self._problem).lowest_reward

    def _draw(self, seed: int, index: int, difficulty: int | None) -> Problem:
        return self._problem

    def _outcome(self, result: StepResult) -> Step:
        self.partial_credit = result.reward_parts.get("partial", 0.0)
        return super()._outcome(result)
