"""The `max_episode_steps` of `gym.make`."""

import inspect

import gymnasium as gym


def steps_allowed_by_make() -> int | None:
    """The limit in the call of `gym.make` that is building one of our envs, if there is one.

    Gymnasium hands it only to its `TimeLimit`, which ends an episode without telling the env, and so without a verdict.
    A wrapper of ours in the spec could tell the env, but `gym.make_vec` refuses specs that have wrappers.
    """
    frame = inspect.currentframe()
    while frame and frame.f_code is not gym.make.__code__:
        frame = frame.f_back
    if frame is None:
        return None
    given, spec = frame.f_locals["max_episode_steps"], frame.f_locals["env_spec"]
    if not str(spec.entry_point).startswith("rlvr_envs."):
        return None  # The steps of another env that holds ours need not be ours.
    limit: int | None = spec.max_episode_steps if given is None else given
    return None if limit == -1 else limit
