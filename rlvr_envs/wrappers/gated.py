"""Gated rewards for any multi-turn env."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any, SupportsFloat

import gymnasium as gym

from rlvr_envs.core.gate import OUTCOMES, Gate, Ledger
from rlvr_envs.core.play import GATE_SETTINGS
from rlvr_verifiers.errors import UsageError, require_choice

Step = tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]
Judge = Callable[[Any, float, dict[str, Any]], Any]
"""Takes a step's observation, reward and info."""


class GatedReward(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Replaces an env's rewards by its outcome's, plus credit for milestones if that reaches the threshold.

    Each of the `milestones` says whether a step has reached it. `outcome` names the last step's: "unsubmitted",
    "empty", "failing" or "passing". By default both are read from `info`; without that, a last reward above 0 passes.
    """

    def __init__(
        self,
        env: gym.Env[Any, Any],
        milestones: Mapping[str, Judge] | None = None,
        outcome: Judge | None = None,
        **settings: Any,
    ) -> None:
        for name in settings:
            require_choice("a setting of GatedReward", name, GATE_SETTINGS)
        if env.has_wrapper_attr("layer") and env.get_wrapper_attr("layer") is not None:
            raise UsageError("GatedReward must go inside the wrappers of rlvr_envs.wrappers, or their rewards are lost")
        gym.utils.RecordConstructorArgs.__init__(self, milestones=milestones, outcome=outcome, **settings)
        gym.Wrapper.__init__(self, env)
        self._gate, self._milestones, self._outcome = Gate(**settings), milestones, outcome or _usual_outcome
        self._ledger = Ledger(self._gate, list(milestones or ()))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        self._ledger = Ledger(self._gate, list(self._milestones or ()))
        return self.env.reset(seed=seed, options=options)

    def step(self, action: Any) -> Step:
        step = observation, reward, _, _, info = self.env.step(action)
        reached = [name for name, test in (self._milestones or {}).items() if test(observation, float(reward), info)]
        valid_calls = info.get("valid_calls", info.get("valid", True))
        return self._paying(step, self._ledger.record_turn(valid_calls, reached))

    def settle(self) -> Step:
        """End a running episode as truncated, if the env can."""
        return self._paying(self.env.get_wrapper_attr("settle")(), 0.0)

    def _paying(self, step: Step, paid: float) -> Step:
        observation, reward, terminated, truncated, info = step
        if terminated or truncated:
            if self._milestones is None:
                self._ledger.reached = {each["name"]: each["turn"] for each in info.get("milestones", ())}
            outcome = self._outcome(observation, float(reward), info)
            require_choice("the outcome", outcome, OUTCOMES)
            if not terminated and self._gate.on_truncation == "unsubmitted":
                outcome = "unsubmitted"
            account = self._ledger.close(outcome, _partial_credit(float(reward), info))
            paid, info = paid + account.held_back, info | asdict(account)
        return observation, paid, terminated, truncated, info


def _partial_credit(reward: float, info: dict[str, Any]) -> float:
    """What one of our envs pays for a wrong answer under dense reward."""
    return float(info.get("reward_parts", {}).get("partial", max(0.0, reward) if "status" in info else 0.0))


def _usual_outcome(_: Any, reward: float, info: dict[str, Any]) -> str:
    if info.get("outcome") in OUTCOMES:
        return str(info["outcome"])
    if info.get("correct", reward > 0):
        return "passing"
    return "unsubmitted" if info.get("status") == "no_answer" else "failing"
