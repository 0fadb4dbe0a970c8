"""Hanoi, Blocksworld and stack permutations: any legal moves are right that end at the goal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.rules.plan import Plan, in_pairs
from rlvr_verifiers.verdict import Wrong

Pair = tuple[str, str]
Piles = tuple[list[int], list[int], list[int]]
PEGS, TABLE = "abc", "table"
_FILLERS = frozenset({"move", "put", "from", "to", "on", "onto", "the", "peg", "block", "then", "and"})


@dataclass(frozen=True)
class MovesDisks(Plan[list[str], Pair]):
    kind = "hanoi"

    start: str
    """Each disk's peg, from the smallest."""
    goal: str

    def validate(self) -> None:
        if self.start == self.goal or len(self.start) != len(self.goal) or set(self.start + self.goal) - set(PEGS):
            raise ValueError("start and goal must differ, and give a, b or c for each disk")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, lambda word: word in _FILLERS or not word.strip(PEGS + "-"))

    def first_state(self) -> list[str]:
        return list(self.start)

    def read(self, answer: str) -> list[Pair]:
        words = re.sub(r"\bdisk [0-9]++", "", " ".join(read_words(answer))).split()
        pegs = "".join(word for word in words if word not in _FILLERS).replace("-", "")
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


@dataclass(frozen=True)
class MovesBlocks(Plan[dict[str, str], Pair]):
    kind = "blocksworld"

    start: dict[str, str]
    """What each block rests on."""
    goal: dict[str, str]
    most_moves: int

    def validate(self) -> None:
        if self.start == self.goal or self.start.keys() != self.goal.keys() or self.most_moves < 1:
            raise ValueError("start and goal must differ and have the same blocks, and a move must be allowed")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, lambda word: word in _FILLERS or word in self.start or word == TABLE)

    def first_state(self) -> dict[str, str]:
        return dict(self.start)

    def read(self, answer: str) -> list[Pair]:
        words = re.sub(r"\bfrom (?:the |block )?\w++", "", " ".join(read_words(answer))).split()
        moves = in_pairs([word for word in words if word not in _FILLERS], "a block and where it goes")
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


@dataclass(frozen=True)
class StackOperations(Plan[Piles, str]):
    """The state is the queue, the stack and the output."""

    kind = "stack_permutation"

    queue: Sequence[int]
    output: Sequence[int]

    def validate(self) -> None:
        if not self.queue or sorted(self.queue) != sorted(self.output):
            raise ValueError("the output must reorder the queue")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, lambda word: word in ("push", "pop") or word.isdigit())

    def first_state(self) -> Piles:
        return list(self.queue), [], []

    def read(self, answer: str) -> list[str]:
        return [word for word in read_words(answer) if not word.isdigit()]  # As in "push 3".

    def after(self, state: Piles, move: str) -> Piles:
        queue, stack, output = state
        if move not in ("push", "pop"):
            raise Wrong("is neither push nor pop.")
        if not (queue if move == "push" else stack):
            raise Wrong(f"has nothing to {move}.")
        if move == "push":
            stack.append(queue.pop(0))
        else:
            output.append(stack.pop())
        return state

    def is_goal(self, state: Piles) -> bool:
        return state[2] == list(self.output)
