"""The result of judging a reply."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["correct", "wrong", "no_answer", "limit"]


@dataclass(frozen=True)
class Verdict:
    """The result of judging a reply. It is true only if the reply is correct.

    Attributes:
        correct: Whether the problem was solved. Accuracy counts this.
        reward: What the reply earns, with any partial credit, gate or wrappers.
        status: "correct", "wrong", "no_answer", or "limit" if the reply or its code went past a limit.
        answer: The answer that was found in the reply, if there was one.
        feedback: One line that names the broken rule, and never gives the reference away.
    """

    correct: bool
    reward: float
    status: Status
    answer: str | None
    feedback: str

    def __bool__(self) -> bool:
        return self.correct


class Wrong(Exception):
    """Raised by a checker to name the broken rule. `credit`, from 0 to 1, counts under dense reward."""

    def __init__(self, feedback: str, credit: float = 0.0) -> None:
        super().__init__(feedback)
        self.credit = credit


class Exhausted(Wrong):
    """Code ran out of time, memory or the like. The status is `limit`, and the tests that it passed still count."""


def above_chance(right: int, total: int, chance: float) -> float:
    """The share of parts that are right, rescaled so that the share expected by luck gives 0."""
    return max(0.0, (right / total - chance) / (1 - chance)) if total and chance < 1 else 0.0


def quoted(text: str) -> str:
    """A piece of a reply, made short and printable for use in feedback."""
    return repr(text if len(text) <= 30 else text[:27] + "...")
