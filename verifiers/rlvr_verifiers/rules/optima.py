"""Knapsack and car painting: any choice is right that reaches the best score."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.verdict import Wrong, quoted


def _numbers(answer: str, count: int, noun: str) -> list[int]:
    """Different numbers from 1 to `count`."""
    known = {str(number) for number in range(1, count + 1)}
    words = [word for word in read_words(answer) if word not in (noun, f"{noun}s", "and")]
    for word in words:
        if word not in known:
            raise Wrong(f"{quoted(word)} is not a number from 1 to {count}.")
    if len(set(words)) < len(words):
        raise Wrong(f"No {noun} may be named twice.")
    return list(map(int, words))


@dataclass(frozen=True)
class BestLoad(TextVerifier):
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
        chosen = [self.items[number - 1] for number in _numbers(answer, len(self.items), "item")]
        if (weight := sum(weight for weight, _ in chosen)) > self.capacity:
            raise Wrong(f"The items weigh {weight}, which is over {self.capacity}.")
        if sum(value for _, value in chosen) < self.best:
            raise Wrong("Another choice is worth more.")
        return True


@dataclass(frozen=True)
class FewestChanges(TextVerifier):
    kind = "car_painting"

    colors: Sequence[int]
    reach: int
    best: int

    def validate(self) -> None:
        if not self.colors or min(self.reach, self.best) < 0:
            raise ValueError("there must be cars, and no negative setting")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, str.isdigit)

    def check(self, answer: str) -> bool:
        order = _numbers(answer, len(self.colors), "car")
        if len(order) != len(self.colors):
            raise Wrong(f"Name all {len(self.colors)} cars.")
        for place, car in enumerate(order, 1):
            if abs(place - car) > self.reach:
                raise Wrong(f"Car {car} moves by {abs(place - car)} places.")
        if sum(self.colors[one - 1] != self.colors[other - 1] for one, other in pairwise(order)) > self.best:
            raise Wrong("Another order has fewer color changes.")
        return True
