"""What the wrappers share: text in either form of observation, their order, and the end of an episode."""

from collections.abc import Callable, Mapping
from math import inf, isfinite
from numbers import Real
from typing import Any, ClassVar, SupportsFloat

import gymnasium as gym

from rlvr_envs.core.problem import Problem
from rlvr_envs.core.registry import installed
from rlvr_verifiers.errors import UsageError, whole_number

Env = gym.Env[Any, Any]
Info = dict[str, Any]
Step = tuple[Any, SupportsFloat, bool, bool, Info]


class Wrapper(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    layer: ClassVar[int | None] = None
    """Higher ones go outside, since a lower one would discard their reward. None goes anywhere."""
    excludes: ClassVar[tuple[str, ...]] = ()
    """The names of classes that may not be inside it."""
    goes_inside: ClassVar[tuple[str, ...]] = ()
    """The names of classes that must be outside it, whatever their layers."""

    def __init__(self, env: Env, **settings: Any) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, _disable_deepcopy=True, **settings)
        gym.Wrapper.__init__(self, env)
        name, inner = type(self).__name__, env
        while isinstance(inner, gym.Wrapper):
            inner_name = type(inner).__name__
            if inner_name in self.excludes:
                raise UsageError(f"{name} does not go with {inner_name}")
            is_higher = isinstance(inner, Wrapper) and self.layer is not None and (inner.layer or 0) > self.layer
            if is_higher or inner_name in self.goes_inside:
                raise UsageError(f"{name} must go inside {inner_name}, not around it")
            inner = inner.env

    @property
    def problem(self) -> Problem:
        problem: Problem = self.env.get_wrapper_attr("problem")
        return problem

    @property
    def thinking(self) -> bool:
        return bool(self.env.get_wrapper_attr("thinking"))

    def step(self, action: Any) -> Step:
        return self._paying(self.env.step(action))

    def settle(self) -> Step:
        """End a running episode as truncated, and pay for it as it stands."""
        return self._paying(self.env.get_wrapper_attr("settle")())

    def _paying(self, step: Step) -> Step:
        return step


class Replacing(Wrapper):
    """Pays a reward of its own at the end, and none of the env's."""

    _withheld = 0.0

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        self._withheld = 0.0
        return self.env.reset(seed=seed, options=options)

    def _reward(self, info: Info) -> tuple[float, Info]:
        raise NotImplementedError

    def _paying(self, step: Step) -> Step:
        observation, reward, terminated, truncated, info = step
        self._withheld += float(reward)
        if not (terminated or truncated):
            return observation, 0.0, False, False, info
        paid, notes = self._reward(info)
        return observation, paid, terminated, truncated, {"true_reward": self._withheld} | without_parts(info) | notes


def without_parts(info: Info) -> Info:
    """For a reward that is not paid as it was earned. A trainer would move credit that was never paid to its turns."""
    return {name: value for name, value in info.items() if name not in ("turn_credit", "reward_parts")}


def paid_as_right(info: Mapping[str, Any]) -> bool:
    """Under a control, the verdict that it made up. Anything that used the true one would leak it to the policy."""
    return bool(info.get("noisy_correct", info["correct"]))


def takes_one_turn(problem: Problem) -> bool:
    entry = installed(problem.env_id)
    return entry is not None and not entry.multi_turn


def rewritten(observation: Any, change: Callable[[str], str]) -> Any:
    """An observation is a text, or a dict that holds one beside an image."""
    if isinstance(observation, Mapping):
        return {**observation, "text": change(observation["text"])}
    return change(observation)


def followed_by(observation: Any, text: str) -> Any:
    return rewritten(observation, lambda before: f"{before}\n\n{text}")


def number(name: str, value: object, low: float = 0.0, high: float = inf) -> float:
    if isinstance(value, bool) or not (isinstance(value, Real) and isfinite(value) and low <= float(value) <= high):
        limits = f"from {low:g} up" if high == inf else f"from {low:g} to {high:g}"
        raise UsageError(f"{name} must be a number {limits}, not {value!r}")
    return float(value)


def positive(name: str, value: object) -> int:
    if not (count := whole_number(name, value)):
        raise UsageError(f"{name} must be at least 1")
    return count
