"""What a bare `gym.make_vec` builds."""

from functools import partial
from typing import Any

import gymnasium as gym
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from rlvr_generators.identity import derive_seed


class TaskVectorEnv(SyncVectorEnv):
    """Resets in the same step, since next-step autoreset would ignore every second reply."""

    def __init__(self, num_envs: int, env_id: str, **settings: Any) -> None:
        make = partial(gym.make, env_id, **settings)
        super().__init__([make] * num_envs, autoreset_mode=AutoresetMode.SAME_STEP)

    def reset(
        self, *, seed: int | list[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        # Gymnasium's own seed + index would give seeds 0 and 1 nearly the same problems.
        if isinstance(seed, int):
            seed = [derive_seed("vector", seed, index) for index in range(self.num_envs)]
        return super().reset(seed=seed, options=options)
