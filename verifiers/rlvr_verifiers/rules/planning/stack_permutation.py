"""Stack permutations: any pushes and pops are right that give the output."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.rules.planning.plan import Plan
from rlvr_verifiers.verdict import Wrong

Piles = tuple[list[int], list[int], list[int]]


@dataclass(frozen=True)
class StackPermutationChecker(Plan[Piles, str]):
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
