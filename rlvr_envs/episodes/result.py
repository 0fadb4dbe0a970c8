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
    """They add up to the reward. Without gating, the outcome is 1 or 0, and dense credit is partial.

    A problem with wrappers also has the part "wrappers", which is all that they added or took away.
    """
    attempts: int = 1
    """More than one only under the wrapper `retry`."""

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.correct, self.reward, self.status, self.answer, self.feedback)

    @property
    def right_at_once(self) -> bool:
        """What a curriculum goes by, since an answer found after feedback says little about the level."""
        return self.correct and self.attempts == 1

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
        """The same keys for every env, with or without wrappers."""
        return {
            "acc": float(self.correct),
            "no_answer": float(self.status == "no_answer"),
            "limit": float(self.status == "limit"),
            "turns": float(self.turns),
            **{f"reward_{name}": self.reward_parts.get(name, 0.0) for name in (*PARTS, "wrappers")},
        }
