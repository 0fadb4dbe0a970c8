"""An env for SkyRL."""

from collections.abc import Mapping
from typing import Any

from skyrl_gym.envs.base_text_env import BaseTextEnv

from rlvr_envs.adapters._rewards import problem_in, with_unseen_prompts
from rlvr_envs.core.play import Play
from rlvr_envs.episodes.episode import begin
from rlvr_envs.episodes.result import Result
from rlvr_verifiers.verdict import Verdict


class Env(BaseTextEnv):
    """One episode of the problem in `extras`. It ends at SkyRL's `max_turns` too, and is judged as it stands."""

    def __init__(self, env_config: Any = None, extras: Mapping[str, Any] = {}) -> None:
        super().__init__()
        self._episode = begin(problem_in(extras))
        self.max_turns = extras.get("max_turns")
        self._paid = 0.0

    def step(self, action: str) -> dict[str, Any]:
        episode = self._episode
        if episode.verdict is not None:
            raise RuntimeError("the episode has ended")
        self.turns += 1
        [reply] = with_unseen_prompts([episode.problem], [action])
        step = episode.step(reply)
        if episode.verdict is None and self.turns != self.max_turns:
            reward = step.reward + (self._deposit() if self.turns == 1 else 0.0)
            self._paid += reward
            messages = [{"role": "user", "content": step.observation}]
            return {"observations": messages, "reward": reward, "done": False, "metadata": {}}
        result = Result.of_episode(episode)
        metadata = {"correct": result.correct, "status": result.status, "feedback": result.feedback} | result.metrics()
        return {"observations": [], "reward": result.reward - self._paid, "done": True, "metadata": metadata}

    def get_metrics(self) -> dict[str, float]:
        """SkyRL asks once the episode is over, or out of tokens."""
        if self._episode.verdict is not None:
            return Result.of_episode(self._episode).metrics() | {"unfinished": 0.0}
        parts = {"outcome": self._deposit(), "calls": self._paid - self._deposit()}
        unfinished = Verdict(False, self._paid, "no_answer", None, "")
        return Result.of_verdict(unfinished, self.turns, {"reward_parts": parts}).metrics() | {"unfinished": 1.0}

    def _deposit(self) -> float:
        """SkyRL never says that tokens ran out. So the penalty for not finishing comes first, and is paid back."""
        has_gate = self._episode.referee.tools is not None
        return min(0.0, Play.of(self._episode.spec.play).outcome_rewards[0]) if has_gate else 0.0
