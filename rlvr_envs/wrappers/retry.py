"""Further attempts, each after the verifier's feedback."""

from typing import Any, SupportsFloat

from rlvr_envs.wrappers.base import (
    Env,
    Info,
    Step,
    Wrapper,
    followed_by,
    number,
    positive,
    takes_one_turn,
    without_parts,
)


class Retry(Wrapper):
    """Shows the verifier's feedback after a wrong answer, and allows up to `attempts` answers in all.

    A right answer pays `discount` times as much as it would have one attempt earlier. A `PythonTool` inside it gives
    each attempt its own turns and a new interpreter. Problems that take several turns anyway are played as they are.
    """

    layer = 2
    excludes = ("Retry", "SelfVerification")

    def __init__(self, env: Env, attempts: int = 3, discount: float = 0.5) -> None:
        self.attempts, self.discount = positive("attempts", attempts), number("discount", discount, 0.01, 1)
        super().__init__(env, attempts=attempts, discount=discount)
        self._failed: list[Step] = []

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        self._failed = []
        return self.env.reset(seed=seed, options=options)

    def step(self, action: Any) -> Step:
        step = observation, reward, terminated, truncated, info = self.env.step(action)
        if not takes_one_turn(self.problem):
            return observation, reward, terminated, truncated, info | {"attempts": 1}
        if not (terminated or truncated):  # As after a call to PythonTool.
            return step
        if info["correct"]:
            paid = self._discounted(reward, len(self._failed))
            info = without_parts(info) if self._failed else info
            return observation, paid, True, False, info | {"attempts": len(self._failed) + 1}
        self._failed.append(step)
        if not (left := self.attempts - len(self._failed)):
            return self._given_up()
        _, opening = self.env.reset(options={"problem": self.problem})
        request = followed_by(observation, f"Try again. Attempts left: {left}.")
        return request, 0.0, False, False, opening | {"valid": info["valid"], "attempts": len(self._failed)}

    def settle(self) -> Step:
        step = observation, reward, terminated, truncated, info = super().settle()
        if not takes_one_turn(self.problem):
            return observation, reward, terminated, truncated, info | {"attempts": 1}
        self._failed = self._failed or [step]
        return self._given_up()

    def _given_up(self) -> Step:
        """Partial credit is discounted as the latest right answer would be, so it stays below every one."""
        observation, reward, _, _, info = self._failed[-1]
        paid = self._discounted(reward, self.attempts - 1)
        return observation, paid, False, True, without_parts(info) | {"attempts": len(self._failed)}

    def _discounted(self, reward: SupportsFloat, attempts: int) -> float:
        """A gate's penalty stays whole, or failing again would pay."""
        return min(float(reward), float(reward) * self.discount**attempts)
