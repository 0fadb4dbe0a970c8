"""Knapsack: any choice is right that fits and reaches the best value."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.rules.planning.numbering import read_different_numbers
from rlvr_verifiers.verdict import Wrong


@dataclass(frozen=True)
class KnapsackChecker(TextVerifier):
    kind = "knapsack"

    items: Sequence[tuple[int, int]]
    """Weights and values."""
    capacity: int
    best: int

    def validate(self) -> None:
        if not self.items or self.best < 1:
            raise ValueError("there must be items, and a best value above 0")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, lambda word: word.isdigit() or word == "and")

    def check(self, answer: str) -> bool:
        chosen = [self.items[number - 1] for number in read_different_numbers(answer, len(self.items), "item")]
        if (weight := sum(weight for weight, _ in chosen)) > self.capacity:
            raise Wrong(f"The items weigh {weight}, which is over {self.capacity}.")
        if sum(value for _, value in chosen) < self.best:
            raise Wrong("Another choice is worth more.")
        return True
