"""A verdict, with what a trainer logs beside it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rlvr_envs.episodes.episode import Episode, ungated_parts
from rlvr_verifiers.verdict import Status, Verdict

PARTS = ("outcome", "partial", "steps", "calls")


@dataclass(frozen=True)
class Result:
    correct: bool
    reward: float
    status: Status
    answer: str | None
    feedback: str
    turns: int
    reward_parts: dict[str, float]
    """They add up to the reward. Without gating, the outcome is 1 or 0, and dense credit is partial."""

    @classmethod
    def of_verdict(cls, verdict: Verdict, turns: int = 1, info: Mapping[str, Any] = {}) -> "Result":
        parts = info.get("reward_parts") or ungated_parts(verdict)
        return cls(**vars(verdict), turns=turns, reward_parts={name: float(parts.get(name, 0)) for name in PARTS})

    @classmethod
    def of_episode(cls, episode: Episode) -> "Result":
        """One that is still running ends here, as if out of turns."""
        ending = episode.settle()
        assert ending.verdict is not None
        return cls.of_verdict(ending.verdict, max(1, episode.turns), vars(ending.account) if ending.account else {})

    def metrics(self) -> dict[str, float]:
        """The same keys for every env."""
        return {
            "acc": float(self.correct),
            "no_answer": float(self.status == "no_answer"),
            "limit": float(self.status == "limit"),
            "turns": float(self.turns),
            **{f"reward_{name}": value for name, value in self.reward_parts.items()},
        }
