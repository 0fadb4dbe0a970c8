"""The settings of a gated reward, and one episode's account."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isfinite
from typing import Annotated, Any, Literal

import msgspec

from rlvr_envs.core.options import section
from rlvr_verifiers.errors import UsageError

OUTCOMES = ("unsubmitted", "empty", "failing", "passing")
_MARGIN = 0.01
"""Of the gap between failing and passing, which partial and step credit together never close."""
_gate = section("Gated reward")


class Gate(msgspec.Struct, frozen=True, kw_only=True):
    gating: Annotated[Literal["gated", "outcome", "sum"], _gate("When step credit is paid.")] = "gated"
    outcome_rewards: Annotated[tuple[float, ...], _gate(f"For {', '.join(OUTCOMES)}.")] = (-0.5, -0.25, 0.0, 1.0)
    threshold: Annotated[float, _gate("The least outcome reward that opens the gate.")] = 0.0
    step_credit: Annotated[float, _gate("For all milestones together.", ge=0)] = 0.1
    on_truncation: Annotated[Literal["grade", "unsubmitted"], _gate("The outcome when turns run out.")] = "grade"

    def __post_init__(self) -> None:
        values = self.outcome_rewards
        if not (len(values) == 4 and all(map(isfinite, values))):
            raise UsageError(f"outcome_rewards must be four numbers, for {', '.join(OUTCOMES)}; not {values!r}")
        if not all(low < high for low, high in pairwise(values)):
            raise UsageError(f"outcome_rewards must rise, or they would reorder the outcomes: {values!r}")
        for (low, high), (worse, better) in zip(pairwise(values), pairwise(OUTCOMES), strict=True):
            if low + self.most_credit(low) >= high:
                raise UsageError(
                    f"a step_credit of {self.step_credit:g} could reorder outcomes, by lifting {worse} ({low:g}) "
                    f"to {better} ({high:g}); lower it, or raise the threshold"
                )

    @property
    def lowest_reward(self) -> float:
        return min(0.0, self.outcome_rewards[0])

    def most_credit(self, outcome_reward: float) -> float:
        return self.step_credit if self.gating == "gated" and outcome_reward >= self.threshold else 0.0


@dataclass(frozen=True)
class Account:
    """How a whole episode's gated reward came about."""

    outcome: str
    reward_parts: dict[str, float]
    turn_credit: list[float]
    """The step credit that each turn earned."""
    milestones: list[dict[str, Any]]
    """The name of each, and the turn in which it was reached or None."""

    @property
    def held_back(self) -> float:
        """What is paid at the end."""
        return self.reward_parts["outcome"] + self.reward_parts["partial"] + self.reward_parts["steps"]


class Ledger:
    def __init__(self, gate: Gate, milestones: Sequence[str]) -> None:
        self.gate = gate
        self.reached: dict[str, int | None] = dict.fromkeys(milestones)
        """The turn, from 0, in which each milestone was first reached."""
        self._paid: list[float] = []

    def record_turn(self, valid_calls: int, milestones: Sequence[str]) -> float:
        """Returns what is paid at once."""
        for name in milestones:
            if self.reached[name] is None:
                self.reached[name] = len(self._paid)
        self._paid.append(valid_calls * self.gate.step_credit if self.gate.gating == "sum" else 0.0)
        return self._paid[-1]

    def close(self, outcome: str, partial_credit: float = 0.0) -> Account:
        value = float(self.gate.outcome_rewards[OUTCOMES.index(outcome)])
        most, credits = self.gate.most_credit(value), [0.0] * len(self._paid)
        for turn in self.reached.values():
            if turn is not None:
                credits[turn] += most / len(self.reached)
        gap = self.gate.outcome_rewards[-1] - value
        partial = min(partial_credit * gap, (1 - _MARGIN) * (gap - most)) if outcome == "failing" else 0.0
        parts = {"outcome": value, "partial": partial, "steps": sum(credits), "calls": sum(self._paid)}
        milestones = [{"name": name, "turn": turn} for name, turn in self.reached.items()]
        return Account(outcome, parts, credits, milestones)
