"""The towers of Hanoi: any legal moves are right that end at the goal."""

import re
from dataclasses import dataclass

from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.rules.planning.plan import MOVE_FILLERS, Pair, Plan, in_pairs
from rlvr_verifiers.verdict import Wrong

PEGS = "abc"


@dataclass(frozen=True)
class HanoiChecker(Plan[list[str], Pair]):
    kind = "hanoi"

    start: str
    """Each disk's peg, from the smallest."""
    goal: str

    def validate(self) -> None:
        if self.start == self.goal or len(self.start) != len(self.goal) or set(self.start + self.goal) - set(PEGS):
            raise ValueError("start and goal must differ, and give a, b or c for each disk")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, lambda word: word in MOVE_FILLERS or not word.strip(PEGS + "-"))

    def first_state(self) -> list[str]:
        return list(self.start)

    def read(self, answer: str) -> list[Pair]:
        words = re.sub(r"\bdisk [0-9]++", "", " ".join(read_words(answer))).split()
        pegs = "".join(word for word in words if word not in MOVE_FILLERS).replace("-", "")
        if pegs.strip(PEGS):
            raise Wrong("The pegs are A, B and C.")
        return in_pairs(pegs, "two pegs")

    def after(self, state: list[str], move: Pair) -> list[str]:
        source, target = move
        if source not in state or source == target:
            raise Wrong("takes no disk to another peg.")
        disk = state.index(source)
        if target in state[:disk]:
            raise Wrong("puts a disk on a smaller one.")
        state[disk] = target
        return state

    def is_goal(self, state: list[str]) -> bool:
        return "".join(state) == self.goal
