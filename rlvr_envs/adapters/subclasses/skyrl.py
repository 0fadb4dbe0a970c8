"""An env for SkyRL."""

from collections.abc import Mapping
from typing import Any

from skyrl_gym.envs.base_text_env import BaseTextEnv

from rlvr_envs.adapters._rewards import problem_in
from rlvr_envs.adapters._templates import without_end_tokens
from rlvr_envs.episode import begin
from rlvr_envs.result import Result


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
        observation = episode.step(without_end_tokens(action))
        if episode.verdict is None and self.turns != self.max_turns:
            self._paid += episode.reward
            messages = [{"role": "user", "content": observation}]
            return {"observations": messages, "reward": episode.reward, "done": False, "metadata": {}}
        was_running, result = episode.verdict is None, Result.of_episode(episode)
        reward = result.reward - self._paid if was_running else episode.reward
        metadata = {"correct": result.correct, "status": result.status, "feedback": result.feedback}
        return {"observations": [], "reward": reward, "done": True, "metadata": metadata | result.metrics()}

    def get_metrics(self) -> dict[str, float]:
        """SkyRL asks once the episode is over, or out of tokens."""
        if self._episode.verdict is None:
            return {"acc": 0.0, "turns": float(self.turns), "unfinished": 1.0}
        return Result.of_episode(self._episode).metrics() | {"unfinished": 0.0}
