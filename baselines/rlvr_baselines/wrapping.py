"""The wrappers that a run's settings put around each episode's env."""

from collections.abc import Callable, Mapping
from typing import Any

import gymnasium as gym

from rlvr_baselines.config import Config
from rlvr_envs.core.problem import Problem
from rlvr_envs.util.terminal import warn
from rlvr_envs.wrappers.base import Env, takes_one_turn
from rlvr_envs.wrappers.stack import wrap
from rlvr_generators.identity import derive_seed
from rlvr_verifiers.errors import UsageError

Wrappers = dict[str, dict[str, Any]]
_PART_OF_THE_TASK = ("self_verification", "calibration", "format", "length")
_SET_BY_THE_RUN = ("seed", "count_tokens", "training_step")


def for_validation(wrappers: Wrappers) -> Wrappers:
    """Validation gets no help and no false rewards."""
    return {name: settings for name, settings in wrappers.items() if name in _PART_OF_THE_TASK}


def wrapped(
    env: Env, wrappers: Wrappers, seed: int, episode: int, steps_done: int, count_tokens: Callable[[str], int]
) -> Env:
    """A group shares its attempt to verify, but each `episode` has its own noise."""
    coin = {"seed": derive_seed(seed, episode)}
    supplied: Mapping[str, dict[str, Any]] = {
        "self_verification": {"seed": seed},
        "noisy": coin,
        "random": coin,
        "length": {"count_tokens": count_tokens, "training_step": steps_done},
    }
    return wrap(env, {name: settings | supplied.get(name, {}) for name, settings in wrappers.items()})


def check_wrappers(config: Config, examples: list[Problem]) -> None:
    """So that a bad one fails before the model loads."""
    for name, settings in config.wrappers.items():
        if taken := [key for key in _SET_BY_THE_RUN if key in settings]:
            raise UsageError(f"the run itself sets {taken[0]} for the wrapper {name}")
    wrapped(gym.make(examples[0].env_id), config.wrappers, 0, 0, 0, len).close()
    if (config.hint_retries or "hints" in config.wrappers) and (
        bare := {each.env_id for each in examples} - {each.env_id for each in examples if each.worked_steps}
    ):
        warn(f"No hints can be given for {', '.join(sorted(bare))}: there are no worked steps.")
    for problem in examples if "self_verification" in config.wrappers else ():
        if not takes_one_turn(problem):
            raise UsageError(f"self_verification needs single-turn envs, but {problem.env_id} takes several turns")
