"""Gated rewards for any multi-turn env."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from rlvr_envs.core.gate import OUTCOMES, Gate, Ledger
from rlvr_envs.core.options import build
from rlvr_envs.wrappers.base import Env, Info, Step, Wrapper
from rlvr_verifiers.errors import UsageError, require_choice

Judge = Callable[[Any, float, Info], Any]
"""Takes a step's observation, reward and info."""


class GatedReward(Wrapper):
    """Replaces an env's rewards by its outcome's, plus credit for milestones if that reaches the threshold.

    Args:
        env: Any Gymnasium env.
        milestones: For each name, a function of a step's observation, reward and info that says whether the step has
            reached it. By default, the milestones are those in the env's last `info`.
        outcome: A function of the same three, for the last step, that gives "unsubmitted", "empty", "failing" or
            "passing". By default the outcome is read from `info`, and failing that, a last reward above 0 passes.
        **settings: `gating`, `outcome_rewards`, `threshold`, `step_credit` and `on_truncation`, as for the agent envs.
    """

    layer = 1

    def __init__(
        self, env: Env, milestones: Mapping[str, Judge] | None = None, outcome: Judge | None = None, **settings: Any
    ) -> None:
        if not (milestones is None or (isinstance(milestones, Mapping) and all(map(callable, milestones.values())))):
            raise UsageError(f"milestones must map each name to a function of a step, not {milestones!r:.80}")
        if not (outcome is None or callable(outcome)):
            raise UsageError(f"outcome must be a function of the last step, not {outcome!r:.80}")
        super().__init__(env, milestones=milestones, outcome=outcome, **settings)
        self._gate, self._milestones, self._outcome = build(Gate, settings), milestones, outcome or _usual_outcome
        self._ledger = Ledger(self._gate, list(milestones or ()))

    @property
    def lowest_reward(self) -> float:
        return self._gate.lowest_reward

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        self._ledger = Ledger(self._gate, list(self._milestones or ()))
        return self.env.reset(seed=seed, options=options)

    def step(self, action: Any) -> Step:
        step = observation, reward, _, _, info = self.env.step(action)
        reached = [name for name, test in (self._milestones or {}).items() if test(observation, float(reward), info)]
        valid_calls = info.get("valid_calls", info.get("valid", True))
        return self._paying(step, self._ledger.record_turn(valid_calls, reached))

    def _paying(self, step: Step, paid: float = 0.0) -> Step:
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


def _partial_credit(reward: float, info: Info) -> float:
    """What one of our envs pays for a wrong answer under dense reward."""
    return float(info.get("reward_parts", {}).get("partial", max(0.0, reward) if "status" in info else 0.0))


def _usual_outcome(_: Any, reward: float, info: Info) -> str:
    if info.get("outcome") in OUTCOMES:
        return str(info["outcome"])
    if info.get("correct", reward > 0):
        return "passing"
    return "unsubmitted" if info.get("status") == "no_answer" else "failing"
