"""Rewards that are wrong on purpose, as experimental controls. `info["correct"]` stays the true verdict."""

import secrets
from typing import Any

from rlvr_envs.wrappers.base import Env, Info, Replacing, number, paid_as_right
from rlvr_generators.identity import derive_seed
from rlvr_generators.rng import Rng
from rlvr_verifiers.errors import whole_number


class _Control(Replacing):
    """Pays 1 or 0. `chances` are those of a 1, for a wrong episode and for a right one."""

    layer = 3
    lowest_reward = 0.0

    def __init__(self, env: Env, chances: tuple[float, float], **settings: Any) -> None:
        super().__init__(env, **settings)
        seed = settings.get("seed")
        self._chances, self._seed = chances, None if seed is None else whole_number("seed", seed)
        self._coin = self._coin_for(secrets.randbits(63) if seed is None else None)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        start = super().reset(seed=seed, options=options)
        if seed is not None:
            self._coin = self._coin_for(seed)
        return start

    def _coin_for(self, seed: int | None) -> Rng:
        return Rng(derive_seed(type(self).__name__, self._seed, seed))

    def _reward(self, info: Info) -> tuple[float, Info]:
        pays = self._coin.chance(self._chances[paid_as_right(info)])
        return float(pays), {"noisy_correct": pays}


class NoisyReward(_Control):
    """A control that pays a share `false_positives` of wrong episodes, and denies `false_negatives` of right ones."""

    def __init__(
        self, env: Env, false_positives: float = 0.1, false_negatives: float = 0.1, seed: int | None = None
    ) -> None:
        chances = number("false_positives", false_positives, 0, 1), 1 - number("false_negatives", false_negatives, 0, 1)
        super().__init__(env, chances, false_positives=false_positives, false_negatives=false_negatives, seed=seed)


class RandomReward(_Control):
    """A control that pays 1 with the given `chance`, whatever the reply."""

    def __init__(self, env: Env, chance: float = 0.5, seed: int | None = None) -> None:
        super().__init__(env, (number("chance", chance, 0, 1), chance), chance=chance, seed=seed)


class InvertedReward(_Control):
    """A control that pays 1 for every episode that is not right, and 0 for a right one."""

    def __init__(self, env: Env) -> None:
        super().__init__(env, (1.0, 0.0))
