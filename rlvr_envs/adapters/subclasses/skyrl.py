"""An env for SkyRL."""

from collections.abc import Mapping
from typing import Any

from skyrl_gym.envs.base_text_env import BaseTextEnv

from rlvr_envs.adapters._rewards import with_unseen_prompts
from rlvr_envs.episodes.result import Result
from rlvr_envs.wrappers.playthrough import Playthrough


class Env(BaseTextEnv):
    """One episode of the problem in `extras`. It ends at SkyRL's `max_turns` too, and is judged as it stands.

    SkyRL never says that tokens ran out. So the lowest reward that any ending could get is paid at the first step, and
    taken back at the last.
    """

    def __init__(self, env_config: Any = None, extras: Mapping[str, Any] = {}) -> None:
        super().__init__()
        self._play = Playthrough(extras)
        self.max_turns = extras.get("max_turns")
        self._paid = 0.0

    def step(self, action: str) -> dict[str, Any]:
        [reply] = with_unseen_prompts([self._play.problem], [action])
        step = self._play.step(reply)
        self.turns += 1
        if not step.done and self.turns != self.max_turns:
            reward = step.reward + (self._play.lowest_reward if self.turns == 1 else 0.0)
            self._paid += reward
            messages = [{"role": "user", "content": step.observation}]
            return {"observations": messages, "reward": reward, "done": False, "metadata": {}}
        result = self._play.result()
        metadata = {"correct": result.correct, "status": result.status, "feedback": result.feedback} | result.metrics()
        return {"observations": [], "reward": result.reward - self._paid, "done": True, "metadata": metadata}

    def get_metrics(self) -> dict[str, float]:
        """SkyRL asks once the episode is over, or out of tokens."""
        if self._play.done:
            return self._play.result().metrics() | {"unfinished": 0.0}
        deposit = self._play.lowest_reward if self.turns else 0.0
        parts = {"outcome": deposit, "calls": self._paid - deposit}
        return Result(False, self._paid, "no_answer", None, "", self.turns, parts).metrics() | {"unfinished": 1.0}

    def close(self) -> None:
        self._play.close()
