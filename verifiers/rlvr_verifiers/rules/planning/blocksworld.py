"""Blocksworld: any legal moves are right that end at the goal within the limit."""

import re
from dataclasses import dataclass

from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.rules.planning.plan import MOVE_FILLERS, Pair, Plan, in_pairs
from rlvr_verifiers.verdict import Wrong

TABLE = "table"


@dataclass(frozen=True)
class BlocksworldChecker(Plan[dict[str, str], Pair]):
    kind = "blocksworld"

    start: dict[str, str]
    """What each block rests on."""
    goal: dict[str, str]
    most_moves: int

    def validate(self) -> None:
        if self.start == self.goal or self.start.keys() != self.goal.keys() or self.most_moves < 1:
            raise ValueError("start and goal must differ and have the same blocks, and a move must be allowed")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, lambda word: word in MOVE_FILLERS or word in self.start or word == TABLE)

    def first_state(self) -> dict[str, str]:
        return dict(self.start)

    def read(self, answer: str) -> list[Pair]:
        words = re.sub(r"\bfrom (?:the |block )?\w++", "", " ".join(read_words(answer))).split()
        moves = in_pairs([word for word in words if word not in MOVE_FILLERS], "a block and where it goes")
        if len(moves) > self.most_moves:
            raise Wrong(f"The plan has more than {self.most_moves} moves.")
        return moves

    def after(self, state: dict[str, str], move: Pair) -> dict[str, str]:
        block, target = move
        if block not in state or block == target or (target not in state and target != TABLE):
            raise Wrong("must name a block, and then another block or the table.")
        if block in state.values():
            raise Wrong("takes a block from under another.")
        if target != TABLE and target in state.values():
            raise Wrong("puts a block on one that is covered.")
        state[block] = target
        return state

    def is_goal(self, state: dict[str, str]) -> bool:
        return state == self.goal
