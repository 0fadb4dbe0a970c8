"""What puzzles have in common whose answer is a plan, to be replayed."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.verdict import Wrong

State = TypeVar("State")
Move = TypeVar("Move")
Pair = tuple[str, str]
MOVE_FILLERS = frozenset({"move", "put", "from", "to", "on", "onto", "the", "peg", "block", "then", "and"})


class Plan(TextVerifier, Generic[State, Move]):
    @abstractmethod
    def first_state(self) -> State: ...

    @abstractmethod
    def read(self, answer: str) -> list[Move]: ...

    @abstractmethod
    def after(self, state: State, move: Move) -> State:
        """It may change `state`. For an illegal move it raises `Wrong`, with a text that follows "Move 3"."""

    @abstractmethod
    def is_goal(self, state: State) -> bool: ...

    def check(self, answer: str) -> bool:
        state = self.first_state()
        for number, move in enumerate(self.read(answer), 1):
            try:
                state = self.after(state, move)
            except Wrong as reason:
                raise Wrong(f"Move {number} {reason}") from None
        if not self.is_goal(state):
            raise Wrong("The moves do not end at the goal.")
        return True


def in_pairs(words: Sequence[str], form: str) -> list[Pair]:
    if len(words) % 2:
        raise Wrong(f"Write each move as {form}.")
    return list(zip(words[::2], words[1::2], strict=True))
